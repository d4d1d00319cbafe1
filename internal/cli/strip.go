package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/strip"
)

func stripCommand() command {
	return command{
		name: "strip", args: "RAW OUT", summary: "make the publishable form of a private folder",
		help: `Reads the private study in RAW and writes its public form to OUT: snapshots with hashes in place
of page text, ledgers without money, and keys, addresses and home folders redacted everywhere.
Other JSON and JSON Lines files are published under the strip rules of --config, else of OUT's
pubcheck.yaml, else of RAW's. Whatever is not known to be publishable is left out, with a warning.

RAW is never changed, and may lie inside OUT. A later run removes the files whose source is gone,
and refuses to replace one that was edited. A run that fails leaves OUT as it was.`,
		formats:  []string{"text", "json"},
		flags:    []cli.Flag{switchFlag("dry-run", "check RAW and list what would change, but write nothing")},
		mistaken: strip.RefuseProgram,
		run: func(in *invocation) (output.Exit, error) {
			dryRun := in.Bool("dry-run")
			result, exit, err := in.strip(in.args[0], in.args[1], dryRun)
			switch {
			case err != nil:
				return exit, err
			case in.format() == "json":
				return exit, output.WriteJSON(in.stdout, stripJSON(result, dryRun))
			case in.Bool("quiet"):
				return exit, nil
			}
			return exit, writeStripped(in.stdout, result, dryRun)
		},
	}
}

// strip makes out from raw, and prints its warnings to standard error. The exit code goes with the error.
func (in *invocation) strip(raw, out string, dryRun bool) (*strip.Result, output.Exit, error) {
	cfg, err := in.stripConfig(raw, out)
	if err != nil {
		return nil, output.Unfinished, err
	}
	result, err := strip.Run(in.ctx(), strip.Options{
		Raw: raw, Out: out, Config: cfg, DryRun: dryRun,
		Progress: func(total int64) *output.Progress { return in.progress("stripping", total) },
	})
	if errors.Is(err, strip.ErrWrongBlock) {
		return nil, output.Failure, err
	} else if err != nil {
		return nil, output.Unfinished, err
	}
	if !in.Bool("quiet") {
		for _, w := range result.Warnings {
			_, _ = fmt.Fprintln(in.stderr, safe(fmt.Sprintf("warning: %s: %s", strings.TrimSpace(w.Path+" "+w.Pointer), w.Message)))
		}
	}
	return result, output.Passed, nil
}

// stripConfig returns --config, or else the first configuration with strip rules: out's, then raw's.
func (in *invocation) stripConfig(raw, out string) (*config.Config, error) {
	if in.IsSet("config") {
		return in.config(out)
	}
	for _, dir := range []string{out, raw} {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			continue
		}
		if cfg, err := in.config(dir); err != nil || len(cfg.Strip) > 0 {
			return cfg, err
		}
	}
	return &config.Config{}, nil
}

// writeStripped says what was removed and what changed. Only a dry run lists the files to be written.
func writeStripped(w io.Writer, result *strip.Result, dryRun bool) error {
	var text strings.Builder
	summary := result.Summary
	wrote, removed := "wrote", "removed"
	if dryRun {
		wrote, removed = "would write", "would remove"
		for _, name := range result.Written {
			fmt.Fprintln(&text, wrote, safe(name))
		}
	}
	for _, name := range result.Removed {
		fmt.Fprintln(&text, removed, safe(name))
	}
	for _, set := range slices.Sorted(maps.Keys(summary.Sets)) {
		c := summary.Sets[set]
		fmt.Fprintf(&text, "%s: %s, %s, %s; took out %s of page text and %s, cut %s\n", safe(set),
			output.Count(c.Snapshots, "snapshot"), output.Count(c.Blocks, "block"), output.Count(c.Labels, "label"),
			output.Count(c.PageCharsRemoved, "character"), output.Count(c.NotesDropped, "long note"), output.Count(c.StringsTruncated, "long string"))
	}
	if rules := summary.Rules; rules != (strip.RuleCounts{}) {
		fmt.Fprintf(&text, "rules: hashed %s, dropped %s\n", output.Count(rules.Hashed, "string"), output.Count(rules.Dropped, "value"))
	}
	if r := summary.Redacted; r != (strip.Redactions{}) {
		fmt.Fprintf(&text, "redacted: %s, %s, %s, %s\n", output.Count(r.Email, "e-mail"), output.Count(r.Secret, "secret"),
			output.Count(r.Path, "path"), output.Count(r.Account, "account value"))
	}
	fmt.Fprintf(&text, "%s %s, %s %s, left %s unchanged\n", wrote, output.Count(len(result.Written), "file"),
		removed, output.Grouped(len(result.Removed)), output.Grouped(result.Unchanged))
	_, err := io.WriteString(w, text.String())
	return err
}

func stripJSON(result *strip.Result, dryRun bool) any {
	warnings := make([]strip.Warning, len(result.Warnings))
	for i, w := range result.Warnings {
		warnings[i] = strip.Warning{Path: mask(w.Path), Pointer: mask(w.Pointer), Message: mask(w.Message)}
	}
	removed := make([]string, len(result.Removed))
	for i, name := range result.Removed {
		removed[i] = mask(name)
	}
	return struct {
		DryRun    bool                    `json:"dryRun"`
		Written   []string                `json:"written"`
		Removed   []string                `json:"removed"`
		Unchanged int                     `json:"unchanged"`
		Warnings  []strip.Warning         `json:"warnings"`
		Sets      map[string]strip.Counts `json:"sets"`
		Rules     strip.RuleCounts        `json:"rules"`
		Redacted  strip.Redactions        `json:"redacted"`
	}{dryRun, result.Written, removed, result.Unchanged, warnings, result.Summary.Sets, result.Summary.Rules, result.Summary.Redacted}
}
