package release

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"

	"pubcheck/internal/data/document"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/output"
	"pubcheck/internal/study/report"
	"pubcheck/internal/study/tables"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/view"
)

// VerifyOptions say how figures are verified.
type VerifyOptions struct {
	Tolerance float64 // the difference allowed in a study's report.json
	Update    bool    // rewrite the numbers that disagree
	Coverage  bool    // list the numbers that no claim backs
	Pages     bool    // the report will be written as html
	Strict    bool
	// CoverageUnder limits Coverage to some sections and tables.
	CoverageUnder []string
}

func (o VerifyOptions) validate() error {
	if !(o.Tolerance >= 0) || math.IsInf(o.Tolerance, 0) {
		return errors.New("--tolerance must be a number from 0 up, such as 1e-6")
	}
	return nil
}

// Verified is a result with the documents that it is about, so that it can also be written as html.
type Verified struct {
	*output.Result
	Report view.Report // all but its Result and Mask
}

// Mask masks the result, and the pages when they are written.
func (v *Verified) Mask(mask func(string) string) {
	v.Result.Mask(mask)
	v.Report.Result, v.Report.Mask = v.Result, v.Masker(mask)
}

// Write adds the format html to those of a result.
func (v *Verified) Write(w io.Writer, style output.Style) error {
	if style.Format == "html" {
		return view.Write(w, v.Report)
	}
	return v.Result.Write(w, style)
}

// Verify recomputes the figures of a folder or an archive, and holds its files against its manifest.
func (s Session) Verify(ctx context.Context, target string, options VerifyOptions) (*Verified, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	if options.Update && pack.IsArchive(target) {
		return nil, errors.New("--update cannot change an archive; run it on the folder")
	}
	subject, err := s.OpenWhole(ctx, target)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	result, pages, err := s.figures(ctx, subject, options)
	if err != nil {
		return nil, err
	}
	// The manifest comes last, so that it is held against the updated files.
	result.Add(pack.Verify(subject.Tree))
	result.Unread = append(result.Unread, subject.Unread...)
	if len(result.Figures) == result.Tally(output.Uncovered) && len(result.Unread) == 0 {
		result.Notes = append(result.Notes, "verify needs claims in pubcheck.yaml, or a study's run with its rows and "+
			"report.json; pubcheck verify trace finds the data behind your tables, and with --write saves the claims")
	}
	subject.Finish(result, options.Strict)
	return &Verified{Result: result, Report: view.Report{Folder: lastName(target), Pages: pages}}, nil
}

// lastName gives the name of a folder or an archive, also where it is called ".".
func lastName(target string) string {
	if full, err := filepath.Abs(target); err == nil {
		target = full
	}
	return filepath.Base(target)
}

// figures is also a step of Release. With nothing to verify, the result has no figures.
func (s Session) figures(ctx context.Context, subject *Subject, options VerifyOptions) (*output.Result, []*claim.Page, error) {
	result := &output.Result{Verified: true}
	result.Figures, result.Unverifiable, result.Unread = report.Verify(ctx, subject.FS(), subject.Files, options.Tolerance)
	accepts := claim.NewAccepts(subject.Config)
	accepts.Apply(result.Figures)

	checker := claim.Open(ctx, subject.FS(), subject.Config, tables.Plugin(subject.FS()))
	defer checker.Close()
	// The page always shows what is unbacked, but only --coverage makes that count.
	coverage := options.Coverage || options.Pages
	if _, err := fs.Stat(subject.FS(), "README.md"); err == nil && coverage && len(subject.Config.Claims)+len(result.Figures) == 0 {
		checker.AddPage("README.md", false)
	}
	checker.Check(ctx, accepts, coverage)
	if options.Update && ctx.Err() == nil {
		changes, err := checker.Update(func(files []document.File) error { return s.store(subject, files) })
		if err != nil {
			return nil, nil, err
		}
		result.Notes = changes
		checker.Check(ctx, accepts, coverage)
	}
	if err := checker.LimitCoverage(options.CoverageUnder); err != nil {
		return nil, nil, err
	}
	result.Add(&output.Result{
		Figures: checker.Figures(options.Coverage), Findings: checker.Findings, Unread: checker.Unread, Notes: checker.Notes,
	})
	if options.Coverage {
		result.Notes = append(result.Notes, checker.CoverageBySection()...)
	}
	if len(checker.Unread) == 0 {
		result.Findings = append(result.Findings, accepts.Unused()...)
	}
	return result, checker.Pages, ctx.Err()
}

// store writes updated documents. It writes none if one has been edited since it was read.
func (s Session) store(subject *Subject, files []document.File) error {
	for _, file := range files {
		// Replacing a link would leave the file behind it as it was.
		if target, err := subject.Root.Readlink(file.Path); err == nil {
			return fmt.Errorf("%s is a link; name its target, %s, under claims", file.Path, target)
		}
		if now, err := subject.Root.ReadFile(file.Path); err != nil || !bytes.Equal(now, file.Before) {
			return fmt.Errorf("%s has changed since it was read, so nothing was updated; run the command again", file.Path)
		}
	}
	for i, file := range files {
		atomicfile.Sweep(subject.Root, path.Dir(file.Path))
		if err := atomicfile.Write(subject.Root, file.Path, file.Data); err != nil {
			for _, written := range files[:i] {
				s.Warn("updated " + written.Path)
			}
			return err
		}
	}
	return nil
}
