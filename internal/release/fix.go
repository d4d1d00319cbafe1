package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pubcheck/internal/check"
	"pubcheck/internal/check/leaks"
	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/fix"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/words"
)

// FixOptions say which findings are fixed, and where.
type FixOptions struct {
	Check  CheckOptions
	Copy   string // the new folder to write, or "" to change the files in place
	DryRun bool
	Verify VerifyOptions
}

// mostRounds is far more than real files need: one that changes them, and seldom a second.
const mostRounds = 6

// Fix replaces the leaks that the checks report as errors. It checks and verifies the result first,
// and writes nothing if that is worse in any other way.
func (s Session) Fix(ctx context.Context, dir string, options FixOptions) (*fix.Report, error) {
	skipped, err := unwantedLeaks(options.Check)
	if err := cmp.Or(err, options.Verify.validate()); err != nil {
		return nil, err
	}
	options.Check.Only, options.Check.Skip = nil, skipped
	subject, err := s.openToFix(dir, options)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	inPlace := options.Copy == "" && subject.InGit
	inputs, err := s.inputs(ctx, subject, options.Check)
	if err != nil {
		return nil, err
	}
	if options.Copy != "" {
		subject.RequireAll(nil)
		subject.Files = slices.DeleteFunc(subject.Files, func(file tree.File) bool { return file.Excluded })
	}
	fixer, err := fix.New(subject.Tree, fix.Options{InPlace: inPlace, Diff: options.DryRun})
	if err != nil {
		return nil, err
	}
	defer fixer.Close()
	run := fixRun{Session: s, options: options, fixer: fixer, original: subject, inputs: inputs}
	if err := run.draft(ctx); err != nil {
		return nil, err
	}
	s.Masker.remember(run.inputs.Known, run.inputs.Logins...)
	report, err := run.report(ctx)
	if err != nil || options.DryRun || len(report.Broken) > 0 {
		return report, err
	}
	report.Written = !inPlace || len(report.Files) > 0
	if inPlace {
		return report, fixer.WriteInPlace(ctx)
	}
	return report, fixer.WriteCopy(ctx, options.Copy)
}

// unwantedLeaks names the leak checks that --only and --skip leave out. The others always run, to guard the data.
func unwantedLeaks(options CheckOptions) ([]string, error) {
	selection, err := check.Select(Checks(Inputs{}), options.Only, options.Skip)
	if err != nil {
		return nil, err
	}
	skipped := slices.DeleteFunc(output.LeakChecks(), func(name string) bool { return selection[name] })
	if len(skipped) == len(output.LeakChecks()) {
		return nil, errors.New("--only and --skip leave nothing that can be fixed: secret, path, email or account")
	}
	return skipped, nil
}

func (s Session) openToFix(dir string, options FixOptions) (*Subject, error) {
	if options.Copy != "" {
		if err := fix.CheckCopy(options.Copy); err != nil {
			return nil, err
		}
	}
	subject, err := s.OpenFolder(dir)
	switch {
	case err != nil:
		return nil, err
	case len(subject.Files) == 0:
		err = fmt.Errorf("%s has no files to examine", dir)
	case !subject.InGit && options.Copy == "" && !options.DryRun:
		err = errors.New("the folder is not in a git repository, so a change could not be undone\n" +
			"-o COPY writes a fixed copy, and --dry-run shows the changes")
	default:
		return subject, nil
	}
	subject.Close()
	return nil, err
}

// fixRun is one call of Fix.
type fixRun struct {
	Session
	options         FixOptions
	fixer           *fix.Fixer
	inputs          Inputs
	original, fixed *Subject
	before, after   *output.Result
}

// draft fixes and checks in turn, until nothing changes.
func (r *fixRun) draft(ctx context.Context) (err error) {
	var review *leaks.Review
	r.inputs.Reviewed = func(finished *leaks.Review) { review = finished }
	r.before, err = r.run(ctx, r.original, r.options.Check, append(Checks(r.inputs), r.fixer.Reserver()))
	if err != nil {
		return err
	}
	// What showed a value to be a secret or a login is about to go, and the value must go everywhere.
	r.inputs.Known = distinctSecrets(slices.Concat(r.inputs.Known, foundSecrets(r.before)))
	r.fixed, r.after = r.original, r.before
	for range mostRounds {
		r.inputs.Logins = append(r.inputs.Logins, review.Learned...)
		changed, err := r.fixer.Round(ctx, review, r.after.Findings)
		if err != nil || !changed {
			return err
		}
		if err := r.checkDrafts(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *fixRun) checkDrafts(ctx context.Context) (err error) {
	r.fixed = &Subject{Tree: r.fixer.Tree(), Dir: r.original.Dir, Config: r.original.Config, Whole: true}
	isChanged := slices.ContainsFunc(r.fixer.Files(), func(file fix.File) bool { return file.Path == config.FileName })
	file, _ := tree.Resolve(r.fixed.Files, config.FileName) // a changed file is there
	if isChanged && !file.Excluded && r.ConfigFile == "" {
		r.fixed.Config, err = config.Load(r.fixed.FS())
		if err != nil {
			return fmt.Errorf("nothing was written, since the changes would break the configuration: %w", err)
		}
	}
	r.after, err = r.run(ctx, r.fixed, r.options.Check, Checks(r.inputs))
	return err
}

// foundSecrets gives the secrets that are errors, allowed nowhere, and too random to appear by chance.
func foundSecrets(result *output.Result) (known []leak.Known) {
	distinctive := map[string]bool{}
	for _, value := range result.Secrets {
		distinctive[value] = words.Opaque([]byte(value))
	}
	for _, allowed := range result.AllowedSecrets {
		delete(distinctive, allowed.Value)
	}
	for _, f := range secretsOf(result) {
		if distinctive[f.Value] {
			known = append(known, leak.Known{Name: "a secret that was found elsewhere", Value: f.Value})
		}
	}
	return known
}

// secretsOf gives the first place of each secret that is an error.
func secretsOf(result *output.Result) []output.Finding {
	_, secrets := allButSecrets(result)
	return slices.DeleteFunc(secrets, func(f output.Finding) bool { return !f.IsLeak() })
}

func (r *fixRun) report(ctx context.Context) (*fix.Report, error) {
	report := &fix.Report{
		DryRun: r.options.DryRun, Copy: r.options.Copy, Files: r.fixer.Files(), Revoke: secretsOf(r.before),
		Unread: r.after.Unread, Secrets: slices.Concat(r.before.Secrets, r.after.Secrets),
	}
	report.Sum()
	// Later checks know the secrets of the first, and so describe them otherwise than the user's next run will.
	secrets := map[[2]string]output.Finding{}
	for _, f := range r.before.Findings {
		if f.Check == output.SecretCheck {
			secrets[[2]string{f.Path, f.Value}] = f
		}
	}
	others := 0
	for _, f := range r.after.Findings {
		if f.Severity == output.Error && f.IsLeak() {
			if first, found := secrets[[2]string{f.Path, f.Value}]; found {
				f.Rule, f.Message, f.Fingerprint = first.Rule, first.Message, first.Fingerprint
			}
			report.Left = append(report.Left, fix.Left{Finding: f, Reason: r.fixer.Reason(f)})
		} else if f.Severity == output.Error {
			others += 1 + f.More
		}
	}
	if len(report.Files) > 0 {
		figures, err := r.brokenFigures(ctx)
		if err != nil {
			return nil, err
		}
		report.Broken = append(newFaults(r.before, r.after), figures...)
	}
	if len(report.Broken) == 0 {
		report.Notes = r.notes(report, others)
	}
	return report, nil
}

func (r *fixRun) notes(report *fix.Report, otherErrors int) (notes []string) {
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	inPlace, changed := r.fixer.InPlace, len(report.Files) > 0
	add(report.Summary.Relative > 0, "Outside links, the paths that became relative start at the top of the release.")
	add(changed && len(report.Left) > 0, "If a value that is left was replaced in other files, they no longer match.")
	add(otherErrors > 0, "Errors of other kinds are not fixed; pubcheck lists them: "+output.Grouped(otherErrors)+".")
	add(inPlace && changed && !report.DryRun, "git diff shows the changes, git restore undoes them, and git add keeps them.")
	add(inPlace && changed, "Git's history is not changed, and holds the earlier files: publish a new repository or "+
		"only the archive (release --no-history), or rewrite the history with git filter-repo.")
	add(inPlace && !changed, "Git's history was not examined, and is never changed; pubcheck --history examines it.")
	add(!inPlace && r.original.InGit, "The copy has no git history. The original's keeps any leak that it has.")
	add(!r.original.InGit && report.Copy == "", "Outside git, the changes can only be written with -o COPY.")
	add(archiveWithin(r.original.Dir, report.Copy) != nil, "The copy lies in the folder, so move it or have git ignore it.")
	return append(notes, r.after.AllowedSecretNotes()...)
}

// newFaults gives the errors and unread files that the changes caused. Links are left out, since one that
// led nowhere may now be reported otherwise, and so is a manifest, which any change outdates.
func newFaults(before, after *output.Result) (faults []output.Gap) {
	counts := map[[3]string]int{}
	isFault := func(f output.Finding) bool {
		return f.Severity == output.Error && !f.IsLeak() && f.Check != "link" && f.Check != "manifest"
	}
	for _, f := range before.Findings {
		if isFault(f) {
			counts[[3]string{f.Path, f.Check, f.Rule}] += 1 + f.More
		}
	}
	for _, f := range after.Findings {
		if key := [3]string{f.Path, f.Check, f.Rule}; isFault(f) {
			counts[key] -= 1 + f.More
			if counts[key] < 0 {
				faults = append(faults, output.Gap{Path: f.Place(), Reason: f.Check + "/" + f.Rule + ": " + f.Message})
			}
		}
	}
	for _, gap := range after.Unread {
		if !slices.ContainsFunc(before.Unread, func(old output.Gap) bool { return old.Path == gap.Path }) {
			faults = append(faults, gap)
		}
	}
	return faults
}

// brokenFigures names the figures that verify in the original and not in the drafts.
func (r *fixRun) brokenFigures(ctx context.Context) (broken []output.Gap, err error) {
	before, _, err := r.figures(ctx, r.original, r.options.Verify)
	if err != nil || before.Tally(output.OK) == 0 {
		return nil, err
	}
	after, _, err := r.figures(ctx, r.fixed, r.options.Verify)
	if err != nil {
		return nil, err
	}
	// Lines and keys may have changed, so a figure is known by its document and its value.
	identity := func(f output.Figure) [2]string {
		if _, isText := f.Published.(string); isText {
			return [2]string{f.Path, ""}
		}
		return [2]string{f.Path, output.Show(f.Published)}
	}
	verified := map[[2]string]int{}
	for _, f := range after.Figures {
		if f.Status == output.OK {
			verified[identity(f)]++
		}
	}
	for _, f := range before.Figures {
		if f.Status != output.OK {
			continue
		}
		verified[identity(f)]--
		if verified[identity(f)] < 0 {
			place := output.Finding{Path: f.Path, Line: f.Line, Column: f.Column}.Place()
			broken = append(broken, output.Gap{
				Path: place, Reason: "the figure " + cmp.Or(f.Printed, output.Show(f.Published)) + " would no longer verify",
			})
		}
	}
	return broken, nil
}
