package release

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"pubcheck/internal/check"
	"pubcheck/internal/check/anonymous"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak/email"
	"pubcheck/internal/scan/names"
)

// settleAnonymous makes the other options agree with Anonymous, which --only anonymous and --names imply.
func (o *CheckOptions) settleAnonymous() error {
	selection, err := check.Select(Checks(Inputs{}), o.Only, o.Skip)
	if err != nil {
		return err
	}
	o.Anonymous = o.Anonymous || len(o.Names) > 0 || len(o.Only) > 0 && selection[output.AnonymousCheck]
	switch {
	case !o.Anonymous:
		return nil
	case len(o.Only) > 0:
		o.Only = append(slices.Clone(o.Only), output.AnonymousCheck)
	case !selection[output.AnonymousCheck]:
		return errors.New("--skip anonymous undoes --anonymous; leave out one of them")
	}
	if o.History != HistoryRequired {
		o.History = NoHistory // an archive has none
	}
	return nil
}

// authors learns who made the subject, or returns nil if the run is not anonymous.
// Whatever may hide an author is added to what the subject left unread.
func authors(subject *Subject, options CheckOptions) (*anonymous.Options, error) {
	if !options.Anonymous {
		return nil, nil
	}
	roster := &names.Roster{IsPublicMail: email.IsPublicProvider}
	for _, name := range options.Names {
		text, err := readSecrets(os.Open(name))
		if err != nil {
			return nil, fmt.Errorf("--names: %w", err)
		}
		if anonymous.ReadList(roster, text) == 0 {
			return nil, fmt.Errorf("--names %s has no names; write one name, login, address or affiliation a line", name)
		}
	}
	unread := func(path, reason string) {
		subject.Unread = append(subject.Unread, output.Gap{Path: path, Reason: reason})
	}
	for _, name := range anonymous.SourceFiles {
		if info, err := subject.Root.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, err := readSecrets(subject.Root.Open(name))
		if err == nil {
			err = anonymous.ReadSource(roster, name, text)
		}
		if err != nil {
			unread(name, "its authors could not be read: "+err.Error())
		}
	}
	git, err := subject.Identities(anonymous.SourceFiles)
	anonymous.ReadGit(roster, git)
	switch {
	case err != nil:
		unread(".git", "git's authors could not be read: "+err.Error())
	case git.Shallow && len(options.Names) == 0:
		unread(".git", "the clone is shallow, so earlier authors are unknown; run git fetch --unshallow, or give --names FILE")
	case !roster.KnowsAnyone() && len(options.Names) == 0:
		unread(".", "no author is known from git or a citation file, so no name was searched for; "+
			"list them with --names FILE")
	}
	withHistory := options.History == HistoryRequired && len(git.Authors) > 0
	return &anonymous.Options{Terms: roster.Terms(), History: withHistory, Archive: options.ArchiveName}, nil
}
