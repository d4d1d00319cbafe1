package release

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/output"
)

// Options say how a folder is released.
type Options struct {
	From    string // the private folder to strip first, or ""
	Archive string // the file to pack into, or ""
	Check   CheckOptions
	Verify  VerifyOptions
	// Stripped takes the report of the strip step, before the checks start.
	Stripped func(output.Report) error
}

// validate finds mistakes in the options before any work is done.
func (o Options) validate() error {
	if o.From != "" && o.Check.Raw != "" {
		return errors.New("--from already searches for the passages of RAW; leave out --raw")
	}
	if o.Archive != "" {
		if err := pack.CheckName(o.Archive); err != nil {
			return err
		}
	}
	return o.Verify.validate()
}

// Release strips, checks and verifies a folder, and packs it if all pass.
func (s Session) Release(ctx context.Context, dir string, options Options) (*output.Result, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	if options.From != "" {
		options.Check.Raw = options.From
		stripped, err := s.Strip(ctx, options.From, dir, false)
		if err != nil {
			return nil, err
		}
		if err := options.Stripped(stripped); err != nil {
			return nil, err
		}
	}
	archive := options.Archive
	subject, err := s.OpenFolder(dir, archiveWithin(dir, archive)...)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	// The hashes are taken first, so that a file which changes during any later step is not packed.
	var sums map[string]pack.Sum
	if archive != "" {
		sums = pack.Sums(subject.Files)
	}
	result, err := s.checkAndVerify(ctx, subject, options)
	switch {
	case err != nil:
		return nil, err
	case archive == "":
	case result.Exit() != output.Passed:
		result.Notes = append(result.Notes, archive+" was not written.")
	default:
		packed, err := pack.Write(ctx, archive, subject.Files, sums)
		if err != nil {
			return nil, err
		}
		result.Archive = &output.Archive{
			Path: archive, Files: packed.Files, Bytes: packed.Bytes, BLAKE3: fmt.Sprintf("%x", packed.BLAKE3),
		}
	}
	return result, nil
}

func (s Session) checkAndVerify(ctx context.Context, subject *Subject, options Options) (*output.Result, error) {
	result, err := s.Check(ctx, subject, options.Check)
	if err != nil {
		return nil, err
	}
	verified, _, err := s.figures(ctx, subject, options.Verify)
	if err != nil {
		return nil, err
	}
	result.Add(verified)
	result.FiguresOptional = true
	if len(verified.Figures)+len(verified.Unread) == 0 {
		result.Notes = append(result.Notes, "There was nothing to verify: no claims in pubcheck.yaml, and no run with rows.")
	}
	result.Sort()
	return result, nil
}

// archiveWithin returns the archive's path in the folder, if it lies there: an earlier one is not part of the next.
func archiveWithin(dir, archive string) []string {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		return ospath.Resolve(path)
	}
	below, within := ospath.Below(resolve(dir), filepath.Join(resolve(filepath.Dir(archive)), filepath.Base(archive)))
	if archive == "" || !within {
		return nil
	}
	return []string{filepath.ToSlash(below)}
}
