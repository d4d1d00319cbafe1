package strip

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak"
)

// A file that is copied is held whole, so large ones wait until those in work weigh no more than this.
const bytesInCopying = 32 << 20

// copy publishes a file that is no data under a rule. Text is redacted. Anything else, such as a
// plot, cannot be, so it is copied only if all that it holds is clean.
func (j *Job) copy() error {
	s := j.job.sources[0]
	weight := min(s.size, bytesInCopying)
	if err := j.run.copying.Acquire(j.run.ctx, weight); err != nil {
		return err
	}
	defer j.run.copying.Release(weight)
	var text []byte
	err := j.Read(s.path, func(content io.Reader) (err error) {
		text, err = unwrap.ReadAll(content, record.MaxSize)
		return err
	})
	if err != nil || !isPlainText(s.path, text) {
		return j.copyIfClean(s)
	}
	text = j.Redact(text, leak.Options{File: j.Path, EveryAmount: j.how.EveryAmount})
	if err := j.run.quotes.add(j.job, s.path, "", text); err != nil {
		return err
	}
	return j.write(func(out io.Writer) error {
		_, err := out.Write(text)
		return err
	})
}

// isPlainText reports whether writing a file's content under its name gives the same kind of file.
func isPlainText(name string, content []byte) bool {
	if !isWritable(name) || source.FormatOf(name) == source.Parquet {
		return false
	}
	return bytes.IndexByte(content, 0) < 0 && !bytes.HasPrefix(content, []byte("%PDF-"))
}

func (j *Job) copyIfClean(s input) error {
	file, err := j.run.raw.Open(s.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	random, ok := file.(io.ReaderAt)
	if !ok {
		return fmt.Errorf("%s is not a regular file", s.path)
	}
	walk := func(visit func(name string, content []byte) error) {
		unwrap.Walk(s.path, io.NewSectionReader(random, 0, s.size), s.size, func(part unwrap.Part, r io.Reader) error {
			content, err := unwrap.ReadAll(r, record.MaxSize)
			if err != nil {
				return err
			}
			return visit(part.Path, content)
		}, func(_, reason string) { j.job.leftOut = "only plain text can be redacted, and " + reason })
	}
	walk(j.refuseUnclean)
	if j.job.leftOut != "" {
		return nil
	}
	// Only a file that will be published may stop the run for what it quotes.
	walk(func(name string, content []byte) error {
		err = errors.Join(err, j.run.quotes.add(j.job, name, "", content))
		return nil
	})
	if err != nil {
		return err
	}
	j.job.file, err = j.run.out.create(j.Path, func(out io.Writer) error {
		_, err := io.Copy(out, io.NewSectionReader(random, 0, s.size))
		return err
	})
	return err
}

func (j *Job) refuseUnclean(_ string, content []byte) error {
	if j.Contains(content, leak.Options{File: j.Path}) {
		return errors.New("it holds a key, an address, a home folder or a balance")
	}
	if j.how.Suspect == nil {
		return nil
	}
	if reason := j.how.Suspect(content); reason != "" {
		return errors.New(reason)
	}
	return nil
}
