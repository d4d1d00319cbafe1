package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/output"
)

// Allowed reports what Allow added.
type Allowed struct {
	Config string `json:"config"`
	Added  int    `json:"added"`
	Unread int    `json:"-"`
}

// Allow adds today's findings to the allow list.
func (s Session) Allow(ctx context.Context, subject *Subject, options CheckOptions, reason string) (*Allowed, error) {
	options.ListAll = true
	result, err := s.Check(ctx, subject, options)
	if err != nil {
		return nil, err
	}
	entries := allowEntries(result.Findings, reason, options.Strict)
	name := cmp.Or(s.ConfigFile, filepath.Join(subject.Dir, config.FileName))
	if len(entries) > 0 {
		if err := appendAllow(name, entries); err != nil {
			return nil, err
		}
	}
	return &Allowed{Config: name, Added: len(entries), Unread: len(result.Unread)}, nil
}

// Mask masks the name of the file.
func (a *Allowed) Mask(mask func(string) string) { a.Config = mask(a.Config) }

// Exit is Passed.
func (*Allowed) Exit() output.Exit { return output.Passed }

// Write renders the report as text or json.
func (a *Allowed) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, a)
	}
	var lines output.Lines
	if !style.Quiet {
		lines.Addf("Added %s to allow in %s.", output.Count(a.Added, "fingerprint"), a.Config)
	}
	return lines.Write(w)
}

// allowEntries leaves out paths, since a file's name may itself be the leak.
func allowEntries(findings []output.Finding, reason string, warnings bool) []config.Allow {
	// A finding in today's files needs an entry that is not tied to a commit, so those go first.
	slices.SortStableFunc(findings, func(a, b output.Finding) int { return cmp.Compare(len(a.Commit), len(b.Commit)) })
	var entries []config.Allow
	listed := map[[2]string]bool{}
	for _, f := range findings {
		commit := fmt.Sprintf("%.12s", f.Commit)
		if listed[[2]string{f.Fingerprint}] || listed[[2]string{f.Fingerprint, commit}] ||
			f.Rule == check.UnusedAllow.Name || f.Severity != output.Error && !warnings {
			continue
		}
		listed[[2]string{f.Fingerprint, commit}] = true
		entries = append(entries, config.Allow{Fingerprint: f.Fingerprint, Check: f.Check, Rule: f.Rule, Commit: commit, Reason: reason})
	}
	return entries
}

func appendAllow(name string, entries []config.Allow) error {
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	text, err := root.ReadFile(filepath.Base(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text, err = config.AppendAllow(text, entries); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	atomicfile.Sweep(root, ".")
	return atomicfile.Write(root, filepath.Base(name), text)
}
