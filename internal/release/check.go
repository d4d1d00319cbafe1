package release

import (
	"context"
	"fmt"
	"slices"

	"pubcheck/internal/check"
	"pubcheck/internal/check/file"
	"pubcheck/internal/output"
)

// History says whether git's history is examined.
type History int

// The choices for history.
const (
	NoHistory      History = iota
	IndexOnly              // what the next commit would publish
	HistoryIfInGit         // a folder outside git has none
	HistoryRequired
)

// CheckOptions say what the checks look at, and for what.
type CheckOptions struct {
	Only, Skip   []string // names of checks, which may be joined by commas
	Raw          string   // the private harvest whose passages are searched for, or ""
	KnownSecrets []string // files that list secrets
	History      History
	Strict       bool
	// Anonymous makes whatever identifies an author an error. Names are files that list more of them, and
	// ArchiveName is that of the archive to be written, without its folder.
	Anonymous   bool
	Names       []string
	ArchiveName string
	// ListAll asks for a finding for each value, however many there are.
	ListAll bool

	complete bool // the caller reports the tracked files that the disk lacks
}

// Check runs the checks.
func (s Session) Check(ctx context.Context, subject *Subject, options CheckOptions) (*output.Result, error) {
	if err := options.settleAnonymous(); err != nil {
		return nil, err
	}
	inputs, err := s.inputs(ctx, subject, options)
	if err != nil {
		return nil, err
	}
	inputs.Authors, err = authors(subject, options)
	if err != nil {
		return nil, err
	}
	return s.run(ctx, subject, options, Checks(inputs))
}

func (s Session) run(ctx context.Context, subject *Subject, options CheckOptions, checks []check.Check,
) (*output.Result, error) {
	selection, err := check.Select(Checks(Inputs{}), options.Only, options.Skip)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, file := range subject.Files {
		size += file.Size
	}
	progress := s.Progress("checking", size)
	defer progress.Done()
	result, err := check.Run(ctx, checks, subject.Tree, check.Options{
		Config: subject.Config, Selection: selection, Whole: subject.Whole,
		History: options.History > IndexOnly, Index: options.History == IndexOnly,
		ListAll: options.ListAll, Progress: progress,
	})
	switch {
	case err != nil:
		return nil, err
	case subject.InGit && options.History <= IndexOnly && options.Anonymous:
		result.Notes = append(result.Notes, "Git history was left out. It names its authors, so submit an archive: "+
			"pubcheck release --anonymous -o ARCHIVE.")
	case subject.InGit && options.History <= IndexOnly:
		result.Notes = append(result.Notes, "Git history was not examined; pubcheck --history does that.")
	case !subject.InGit && options.History == HistoryRequired:
		const reason = "--history was given, but this is not in a git repository"
		result.Unread = append(result.Unread, output.Gap{Path: ".", Reason: reason})
	}
	if deleted := subject.Deleted(); len(deleted) > 0 && !options.complete {
		result.Notes = append(result.Notes, fmt.Sprintf("Checked only for leaks, since git tracks them and the disk "+
			"lacks them: %s, such as %s.", output.Count(len(deleted), "file"), deleted[0]))
	}
	if options.Anonymous { // a citation would name the authors
		result.Findings = slices.DeleteFunc(result.Findings, func(f output.Finding) bool {
			return f.Rule == file.CitationRule.Name
		})
	}
	subject.Finish(result, options.Strict)
	return result, nil
}

// inputs reads what the checks need besides the release.
func (s Session) inputs(ctx context.Context, subject *Subject, options CheckOptions) (Inputs, error) {
	known, err := knownSecrets(subject, options.Raw, options.KnownSecrets)
	if err != nil {
		return Inputs{}, err
	}
	s.Masker.remember(known)
	inputs := Inputs{Known: known, Logins: knownLogins(subject), Sums: subject.sums}
	if options.Raw == "" {
		return inputs, nil
	}
	inputs.Private, err = s.privateTexts(ctx, options.Raw, subject.Dir)
	return inputs, err
}
