package strip

import (
	"bytes"
	"errors"
	"io"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/study"
)

// copyRunFile publishes a file of a run that is not JSON. Text is redacted. Anything else, such as
// a plot, cannot be, so it is copied only if all that it holds is clean.
func (r *run) copyRunFile(j *job) error {
	s := j.sources[0]
	var text []byte
	err := s.read(r.raw, func(content io.Reader) (err error) {
		text, err = study.ReadDocument(content, nil)
		return err
	})
	recompressible := record.Uncompressed(s.Path) == s.Path || compressor(s.Path) != nil
	if err != nil || !recompressible || record.FormatOf(s.Path) == record.Parquet || bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(text, []byte("%PDF-")) {
		return r.copyIfClean(j)
	}
	redacted, found := leak.Redact(text, leak.Options{File: j.path, EveryAmount: true})
	j.addRedacted(found)
	return r.write(j, func(out io.Writer) error {
		_, err := out.Write(redacted)
		return err
	})
}

func (r *run) copyIfClean(j *job) error {
	s := j.sources[0]
	file, err := r.rawRoot.Open(s.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	unwrap.Walk(s.Path, file, s.size, func(_ unwrap.Part, part io.Reader) error {
		content, err := study.ReadDocument(part, nil)
		switch {
		case leak.Contains(content, leak.Options{File: j.path}):
			return errors.New("it holds a key, an address, a home folder or a balance")
		case study.MayHoldPages(content):
			return errors.New("it seems to hold snapshots")
		}
		return err
	}, func(_, reason string) { j.warning = "left out: only plain text can be redacted, and " + reason })
	if j.warning != "" {
		return nil
	}
	j.file, err = r.out.create(j.path, func(out io.Writer) error {
		_, err := io.Copy(out, io.NewSectionReader(file, 0, s.size))
		return err
	})
	return err
}
