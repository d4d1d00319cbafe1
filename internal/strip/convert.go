package strip

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak"
)

// Job is the making of one output file, for one goroutine. The errors of its methods name their file.
type Job struct {
	Work
	job *job
}

// convert writes a job's file, and adds its tally to the run's.
func (r *run) convert(j *job) error {
	work := &Job{Work: Work{Source: j.origin(), Path: j.path, run: r, how: j.how}, job: j}
	if err := work.convert(); err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.total.add(&work.tally, j.origin())
	return nil
}

func (j *Job) convert() error {
	name, how := j.job.sources[0].path, j.job.how
	if how.Decline != nil {
		j.job.leftOut = how.Decline(j.run.raw, name)
	}
	switch {
	case j.job.leftOut != "":
		return nil
	case how.Combine != nil:
		return j.write(func(out io.Writer) error { return how.Combine(j, out) })
	case j.run.rules.Enters(name) && !j.job.known:
		return j.editArchive(name)
	case !edit.IsJSON(name) && j.run.rulesFor(name) == nil:
		return j.copy()
	}
	return j.write(func(out io.Writer) error { return j.Edit(name, out) })
}

// Sources lists the files of RAW that the job is to combine, in order.
func (j *Job) Sources() []string {
	paths := make([]string, len(j.job.sources))
	for i, s := range j.job.sources {
		paths[i] = s.path
	}
	return paths
}

// Read gives use the content of a source, decompressed and as UTF-8.
func (j *Job) Read(name string, use func(io.Reader) error) error {
	file, err := j.run.raw.Open(name)
	content, err := unwrap.OpenNamed(name, file, err)
	if err != nil {
		return j.inFile(name, ospath.Cause(err))
	}
	defer func() { _ = content.Close() }()
	return j.inFile(name, use(content))
}

// Edit writes a source as the filter, the rules and redaction leave it.
func (j *Job) Edit(name string, out io.Writer) error { return j.editIn(j.run.raw, name, out) }

func (j *Job) editIn(fsys fs.FS, name string, out io.Writer) error {
	rules := j.run.rulesFor(name)
	j.coverage.Rows, j.coverage.Reached = false, false
	err := edit.File(fsys, name, &keyWatch{Writer: out, scanner: j.run.scanner}, edit.Options{
		NewEditor:    func() edit.Editor { return newEditor(j, name, rules) },
		Parallel:     true,
		ElementLines: true,
		OneValue:     j.job.how.Closed,
		Binary:       func(pattern string, value []byte) error { return j.checkBinary(name, pattern, value) },
		Warn:         func(message string) { j.Notice("", message) },
	})
	if isMissed := j.coverage.Rows && !j.coverage.Reached && rules.Removal() != nil; isMissed && !j.job.known {
		j.missedFiles = append(j.missedFiles, name)
	}
	return j.inFile(name, err)
}

// checkBinary refuses a value of Parquet that would need redaction, which only text can have.
func (j *Job) checkBinary(name, pattern string, value []byte) error {
	if j.Contains(value, leak.Options{File: j.Path}) {
		return fmt.Errorf("a binary value holds a key, an address or a home folder; add drop: [%s]", pattern)
	}
	return j.run.quotes.add(j.job, name, pattern, value)
}

func (j *Job) inFile(name string, err error) error {
	if err := cmp.Or(j.run.ctx.Err(), err); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// write makes the job's file from what fill writes, compressed as its name says. It refuses one
// that the other commands could not read.
func (j *Job) write(fill func(io.Writer) error) (err error) {
	var stored, content counter
	j.job.file, err = j.run.out.create(j.Path, func(out io.Writer) error {
		stored.Writer = out
		return edit.Compress(j.Path, &stored, func(out io.Writer) error {
			content.Writer = out
			return fill(&content)
		})
	})
	switch limit := j.job.how.MaxSize; {
	case err != nil:
		return err
	case limit > 0 && content.size > limit:
		return j.inFile(j.Source, fmt.Errorf("it would be larger than the limit of %d MiB; split it", limit>>20))
	case unwrap.ExpandsTooFar(stored.size, content.size):
		return j.inFile(j.Source, errors.New("it would compress so well that it looks like a bomb; split it"))
	}
	return nil
}

type counter struct {
	io.Writer
	size int64
}

func (c *counter) Write(data []byte) (int, error) {
	c.size += int64(len(data))
	return c.Writer.Write(data)
}
