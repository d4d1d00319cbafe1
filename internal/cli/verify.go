package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/output"
	"pubcheck/internal/study/report"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/view"
)

const defaultTolerance = 1e-6

func verifyCommand() command {
	return command{
		name: "verify", args: "[DIR|ARCHIVE]", summary: "recompute the published numbers from the published data",
		help: `Compares the figures in your documents with the claims of pubcheck.yaml, recomputes each
run's report.json, and holds the files against the manifest if there is one. It reads only
what would be published, and never passes without having compared a figure.`,
		formats: append(slices.Clone(resultFormats), "html"),
		flags: []cli.Flag{
			toleranceFlag(),
			switchFlag("update", "rewrite the numbers of claims that disagree, and no other byte"),
			switchFlag("coverage", "also list the numbers in the documents that no claim backs"),
			switchFlag("strict", "also fail on warnings, on unverifiable runs and on what --coverage lists"),
		},
		subcommands: []command{
			driftCommand(),
			probeCommand(),
			queryCommand(),
		},
		run: runVerify,
	}
}

func toleranceFlag() cli.Flag {
	return &cli.Float64Flag{Name: "tolerance", Value: defaultTolerance, Usage: "the `DIFFERENCE` allowed in report.json; claims go by their printed digits"}
}

func runVerify(in *invocation) (output.Exit, error) {
	target := in.folder(0)
	if in.Bool("update") && pack.IsArchive(target) {
		return output.Unfinished, errors.New("--update cannot change an archive; run it on the folder")
	}
	in.args = []string{target}
	subject, err := in.openSubject()
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.close()
	if !subject.whole {
		return output.Unfinished, fmt.Errorf("%s is neither a folder nor an archive; name the folder that holds pubcheck.yaml", target)
	}
	result, pages, err := in.verify(subject)
	if err != nil {
		return output.Unfinished, err
	}
	result.Unread = append(result.Unread, subject.Unread...)
	if len(result.Figures) == result.Tally(output.Uncovered) && len(result.Unread) == 0 {
		result.Notes = append(result.Notes, "verify needs claims in pubcheck.yaml, or a study's run with its rows and report.json; pubcheck init starts the first")
	}
	if in.format() != "html" {
		return in.print(result, subject.dir)
	}
	result.Strict = in.Bool("strict")
	result.Sort()
	result.Mask(mask)
	return result.Exit(), view.Write(in.stdout, result, pages, mask)
}

// verify is also a step of release. With nothing to verify, the result has no figures.
func (in *invocation) verify(s *subject) (*output.Result, []*claim.Page, error) {
	tolerance := in.Float64("tolerance")
	if !(tolerance >= 0) || math.IsInf(tolerance, 0) {
		return nil, nil, errors.New("--tolerance must be a number from 0 up, such as 1e-6")
	}
	result := &output.Result{Verified: true}
	result.Figures, result.Unverifiable, result.Unread = report.Verify(in.ctx(), s.FS(), s.Files, tolerance)
	accepts := claim.NewAccepts(s.config)
	accepts.Apply(result.Figures)

	checker := claim.Open(in.ctx(), s.FS(), s.config)
	defer checker.Close()
	// The page always shows what is unbacked, but only --coverage makes that count.
	coverage := in.Bool("coverage") || in.format() == "html"
	if _, err := fs.Stat(s.FS(), "README.md"); err == nil && coverage && len(s.config.Claims)+len(result.Figures) == 0 {
		checker.AddPage("README.md", false)
	}
	checker.Check(in.ctx(), accepts, coverage)
	if in.Bool("update") && in.ctx().Err() == nil {
		var err error
		if result.Notes, err = updatePages(s, checker.Pages); err != nil {
			for _, change := range result.Notes {
				_, _ = fmt.Fprintln(in.stderr, safe(change))
			}
			return nil, nil, err
		}
		checker.Check(in.ctx(), accepts, coverage)
	}
	result.Figures = append(result.Figures, checker.Figures(in.Bool("coverage"))...)

	// The manifest comes last, so that it is held against the updated files.
	result.Add(pack.Verify(s.Tree))
	result.Unread = append(result.Unread, checker.Unread...)
	for _, page := range checker.Pages {
		result.Findings = append(result.Findings, page.Findings...)
	}
	if len(checker.Unread) == 0 {
		result.Findings = append(result.Findings, accepts.Unused()...)
	}
	return result, checker.Pages, in.ctx().Err()
}

// updatePages rewrites the documents, and returns a line for each figure that it changed, also after an error.
func updatePages(s *subject, pages []*claim.Page) (notes []string, err error) {
	for _, page := range pages {
		changes, err := page.Update(func(data []byte) error {
			// Replacing a link would leave the file behind it as it was.
			if target, err := s.Root.Readlink(page.Path); err == nil {
				return fmt.Errorf("%s is a link; name its target, %s, under claims", page.Path, target)
			}
			atomicfile.Sweep(s.Root, path.Dir(page.Path))
			return atomicfile.Write(s.Root, page.Path, data)
		})
		if err != nil {
			return notes, err
		}
		notes = append(notes, changes...)
	}
	return notes, nil
}
