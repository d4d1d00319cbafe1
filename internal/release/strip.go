package release

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/private"
	"pubcheck/internal/strip"
	"pubcheck/internal/study/studystrip"
)

// Strip makes the folder out from the private folder raw.
func (s Session) Strip(ctx context.Context, raw, out string, dryRun bool) (*Stripped, error) {
	options, err := s.stripOptions(raw, out)
	if err != nil {
		return nil, err
	}
	options.DryRun = dryRun
	result, err := strip.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	return s.stripped(result, dryRun), nil
}

func (s Session) stripOptions(raw, out string) (strip.Options, error) {
	cfg, err := s.stripConfig(raw, out)
	if err != nil {
		return strip.Options{}, err
	}
	known, err := s.envSecrets(raw, out)
	return strip.Options{
		Raw: raw, Out: out, Config: cfg, Layout: studystrip.Layout{}, Known: known,
		Progress: func(total int64) *output.Progress { return s.Progress("stripping", total) },
	}, err
}

// stripped gives the warnings of a run, and returns its report.
func (s Session) stripped(result *strip.Result, dryRun bool) *Stripped {
	for _, w := range result.Warnings {
		s.Warn(fmt.Sprintf("warning: %s: %s", strings.TrimSpace(w.Path+" "+w.Pointer), w.Message))
	}
	return &Stripped{Result: result, dryRun: dryRun}
}

// ExitOf returns the exit code that goes with the error of a step.
func ExitOf(err error) output.Exit {
	if errors.Is(err, studystrip.ErrWrongBlock) {
		return output.Failure
	}
	return output.Unfinished
}

// stripConfig returns the session's configuration file, or else the first one with strip rules: out's, then raw's.
func (s Session) stripConfig(raw, out string) (*config.Config, error) {
	if s.ConfigFile != "" {
		return s.Config(out)
	}
	for _, dir := range []string{out, raw} {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			continue
		}
		if cfg, err := s.Config(dir); err != nil || len(cfg.Strip) > 0 {
			return cfg, err
		}
	}
	return &config.Config{}, nil
}

// privateTexts reads the texts of raw that its public form, out, must not quote.
func (s Session) privateTexts(ctx context.Context, raw, out string) (*private.Texts, error) {
	rules, err := s.stripConfig(raw, out)
	if err != nil {
		return nil, err
	}
	texts, err := private.Load(ctx, raw, rules, studystrip.Layout{})
	if err != nil {
		return nil, fmt.Errorf("cannot search for the private texts of %s: %w", raw, err)
	}
	return texts, nil
}

// Stripped reports what strip took out and which files changed.
type Stripped struct {
	*strip.Result
	dryRun bool
}

// Exit is Passed, since strip fails with an error.
func (*Stripped) Exit() output.Exit { return output.Passed }

// Mask masks the names of files and the warnings.
func (s *Stripped) Mask(mask func(string) string) {
	output.MaskAll(mask, s.Written)
	output.MaskAll(mask, s.Removed)
	for i, w := range s.Warnings {
		s.Warnings[i] = strip.Warning{Path: mask(w.Path), Pointer: mask(w.Pointer), Message: mask(w.Message)}
	}
	sets := map[string]fmt.Stringer{}
	for name, counts := range s.Summary.Sets {
		sets[mask(name)] = counts
	}
	s.Summary.Sets = sets
}

// Write renders the report as text or json.
func (s *Stripped) Write(w io.Writer, style output.Style) error {
	switch {
	case style.Format == "json":
		return output.WriteJSON(w, struct {
			DryRun    bool                    `json:"dryRun"`
			Written   []string                `json:"written"`
			Removed   []string                `json:"removed"`
			Unchanged int                     `json:"unchanged"`
			Warnings  []strip.Warning         `json:"warnings"`
			Sets      map[string]fmt.Stringer `json:"sets"`
			Rules     strip.RuleCounts        `json:"rules"`
			Redacted  strip.Redactions        `json:"redacted"`
		}{s.dryRun, s.Written, s.Removed, s.Unchanged, s.Warnings, s.Summary.Sets, s.Summary.Rules, s.Summary.Redacted})
	case style.Quiet:
		return nil
	}
	return s.lines().Write(w)
}

// lines says what was removed and what changed. Only a dry run lists the files to be written.
func (s *Stripped) lines() output.Lines {
	var lines output.Lines
	wrote, removed := "wrote", "removed"
	if s.dryRun {
		wrote, removed = "would write", "would remove"
		for _, name := range s.Written {
			lines.Addf("%s %s", wrote, name)
		}
	}
	for _, name := range s.Removed {
		lines.Addf("%s %s", removed, name)
	}
	for _, set := range slices.Sorted(maps.Keys(s.Summary.Sets)) {
		lines.Addf("%s: %s", set, s.Summary.Sets[set])
	}
	rules := s.Summary.Rules
	if rules.Hashed+rules.Dropped > 0 {
		lines.Addf("rules: hashed %s, dropped %s", output.Count(rules.Hashed, "string"), output.Count(rules.Dropped, "value"))
	}
	if rules.Sealed > 0 {
		lines.Addf("rules: sealed %s, of which %s short enough to be guessed", output.Count(rules.Sealed, "text"),
			output.Grouped(rules.Guessable))
	}
	if r := s.Summary.Redacted; r != (strip.Redactions{}) {
		lines.Addf("redacted: %s, %s, %s, %s", output.Count(r.Email, "e-mail"), output.Count(r.Secret, "secret"),
			output.Count(r.Path, "path"), output.Count(r.Account, "account value"))
	}
	lines.Addf("%s %s, %s %s, left %s unchanged", wrote, output.Count(len(s.Written), "file"),
		removed, output.Grouped(len(s.Removed)), output.Grouped(s.Unchanged))
	return lines
}
