package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/output"
)

func allowCommand() command {
	return command{
		name: "allow", args: "[DIR]", summary: "add today's findings to the allow list, for a first adoption",
		help: `Runs the checks and appends the fingerprint of each error to allow in pubcheck.yaml,
so that later runs fail only on new ones. An allowed leak is still a leak: revoke
keys first.`,
		formats: []string{"text", "json"},
		flags: append(scopeFlags(),
			&cli.StringFlag{Name: "reason", Usage: "the `TEXT` that says why they may stay (required)"},
			switchFlag("strict", "add the warnings too"),
		),
		run: runAllow,
	}
}

func runAllow(in *invocation) (output.Exit, error) {
	reason := strings.TrimSpace(in.String("reason"))
	if reason == "" {
		return output.Unfinished, errors.New(`say why the findings may stay: --reason "present before adoption"`)
	}
	subject, err := in.openSubject()
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.close()
	if !subject.whole || subject.unpacked != nil {
		return output.Unfinished, fmt.Errorf("%s is not a folder", in.args[0])
	}
	subject.listAll = true
	result, err := in.inspect(subject, in.String("raw"), in.Bool("history"))
	if err != nil {
		return output.Unfinished, err
	}
	entries := allowEntries(result.Findings, reason, in.Bool("strict"))
	name := cmp.Or(in.String("config"), filepath.Join(subject.dir, config.FileName))
	if len(entries) > 0 {
		if err := appendAllow(name, entries); err != nil {
			return output.Unfinished, err
		}
	}
	if in.format() == "json" {
		err = output.WriteJSON(in.stdout, map[string]any{"config": mask(name), "added": len(entries)})
	} else if !in.Bool("quiet") {
		_, err = fmt.Fprintf(in.stdout, "Added %s to allow in %s.\n", output.Count(len(entries), "fingerprint"), safe(name))
	}
	if err == nil && len(result.Unread) > 0 {
		err = fmt.Errorf("%s could not be read in full; run pubcheck to see which", output.Count(len(result.Unread), "file"))
	}
	return output.Passed, err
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
