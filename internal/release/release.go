package release

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pubcheck/internal/config"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/strip"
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
// If it does not pass, what strip changed is taken back.
func (s Session) Release(ctx context.Context, dir string, options Options) (*output.Result, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	if options.From == "" {
		return s.publish(ctx, dir, options, nil)
	}
	options.Check.Raw = options.From
	stripping, err := s.stripOptions(options.From, dir)
	if err != nil {
		return nil, err
	}
	var result *output.Result
	stripping.Confirm = func(stripped *strip.Result) (passed bool, err error) {
		result, err = s.publishStripped(ctx, dir, options, stripped)
		return err == nil && result.Exit() == output.Passed, err
	}
	if _, err := strip.Run(ctx, stripping); err != nil {
		return nil, err
	}
	return result, nil
}

func (s Session) publishStripped(ctx context.Context, dir string, options Options, stripped *strip.Result,
) (*output.Result, error) {
	removed := slices.Clone(stripped.Removed) // printing masks them
	if err := options.Stripped(s.stripped(stripped, false)); err != nil {
		return nil, err
	}
	result, err := s.publish(ctx, dir, options, removed)
	if err == nil && result.Exit() != output.Passed && len(stripped.Written)+len(removed) > 0 {
		result.Notes = append(result.Notes, "What strip changed was taken back, since the release did not pass; "+
			"pubcheck strip writes those files for you to look at.")
	}
	return result, err
}

// publish checks and verifies a folder, and packs it if both pass. removed are the files that strip just took away.
func (s Session) publish(ctx context.Context, dir string, options Options, removed []string) (*output.Result, error) {
	archive := options.Archive
	subject, err := s.OpenFolder(dir, archiveWithin(dir, archive)...)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	subject.RequireAll(slices.Sorted(slices.Values(removed)))
	options.Check.complete = true
	if archive != "" {
		s.requireClaims(subject)
		// The hashes are taken first, so that a file which changes during any later step is not packed.
		subject.sums = pack.Sums(subject.Files)
	}
	result, err := s.checkAndVerify(ctx, subject, options)
	switch {
	case err != nil:
		return nil, err
	case archive == "":
	case result.Exit() != output.Passed:
		result.Notes = append(result.Notes, archive+" was not written.")
	default:
		packed, err := pack.Write(ctx, archive, subject.Files, subject.sums)
		if err != nil {
			return nil, err
		}
		result.Archive = &output.Archive{
			Path: archive, Files: packed.Files, Bytes: packed.Bytes, BLAKE3: fmt.Sprintf("%x", packed.BLAKE3),
		}
	}
	return result, nil
}

// requireClaims keeps a folder from being packed without the claims by which its archive is verified.
func (s Session) requireClaims(subject *Subject) {
	if len(subject.Config.Claims)+len(subject.Config.Accept) == 0 {
		return
	}
	own, _ := subject.Root.Stat(config.FileName)
	if named, _ := os.Stat(s.ConfigFile); s.ConfigFile != "" && !os.SameFile(own, named) {
		subject.Notes = append(subject.Notes, "The claims are not in the folder's "+config.FileName+
			", so verifying the archive needs the same --config.")
	} else if file, err := tree.Resolve(subject.Files, config.FileName); err != nil || file.Excluded {
		subject.Unread = append(subject.Unread, output.Gap{Path: config.FileName, Reason: "it would not be packed, " +
			"so the archive's figures could not be verified; take it out of exclude or .gitignore"})
	}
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
		result.Notes = append(result.Notes,
			"There was nothing to verify: no claims in pubcheck.yaml, and no run with rows.")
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
	return []string{glob.Quote(filepath.ToSlash(below))}
}
