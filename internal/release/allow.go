package release

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/check/file"
	"pubcheck/internal/config"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/output"
)

// AllowOptions say which findings may stay, and why.
type AllowOptions struct {
	Check  CheckOptions // with Strict, warnings are allowed too
	Reason string
	// Fingerprints name the findings outright. Without any, all are allowed but secrets.
	Fingerprints []string
}

// Allowed reports what Allow added.
type Allowed struct {
	Config   string `json:"config"`
	Added    int    `json:"added"`    // entries
	Findings int    `json:"findings"` // that they pass
	// Secrets were left out: the first place of each.
	Secrets []output.Finding `json:"secrets"`
	Unread  []output.Gap     `json:"unread"`

	result *output.Result // of the same findings and gaps, which it masks
}

// Allow adds today's findings to the allow list.
func (s Session) Allow(ctx context.Context, subject *Subject, options AllowOptions) (*Allowed, error) {
	options.Check.ListAll = true
	if err := options.Check.settleAnonymous(); err != nil {
		return nil, err
	}
	result, err := s.Check(ctx, subject, options.Check)
	if err != nil {
		return nil, err
	}
	chosen, secrets := allButSecrets(result)
	outright := len(options.Fingerprints) > 0
	if outright {
		secrets = nil
		chosen, err = named(result, options.Fingerprints)
		if err != nil {
			return nil, err
		}
	}
	allowed := &Allowed{
		Config: cmp.Or(s.ConfigFile, filepath.Join(subject.Dir, config.FileName)), Secrets: secrets, Unread: result.Unread,
		result: &output.Result{
			Findings: secrets, Unread: result.Unread, Secrets: result.Secrets, AllowedSecrets: result.AllowedSecrets,
		},
	}
	for _, f := range chosen {
		allowed.Findings += 1 + f.More
	}
	// A pattern would write a login or a domain into the release.
	withPatterns := !outright && !options.Check.Anonymous
	entries := allowEntries(chosen, withPatterns, result.Masker(s.Masker.Mask))
	for i := range entries {
		entries[i].Reason = options.Reason
	}
	allowed.Added = len(entries)
	if len(entries) == 0 {
		return allowed, nil
	}
	return allowed, appendAllow(allowed.Config, entries)
}

// allButSecrets returns the findings that fail a run, and apart from them the first place of each secret.
func allButSecrets(result *output.Result) (chosen, secrets []output.Finding) {
	seen := map[string]bool{}
	for _, f := range result.Findings {
		key := cmp.Or(f.Subject(), f.Fingerprint)
		switch {
		case f.Rule == check.UnusedAllow.Name || f.Severity != output.Error && !result.Strict:
		case f.Check != output.SecretCheck && f.Rule != file.EnvRule.Name:
			chosen = append(chosen, f)
		case !seen[key]:
			seen[key], secrets = true, append(secrets, f)
		}
	}
	return chosen, secrets
}

// named returns the findings with these fingerprints, and the other places of the same secret, address or login.
func named(result *output.Result, fingerprints []string) ([]output.Finding, error) {
	wanted, values := map[string]bool{}, map[[2]string]bool{}
	for _, typed := range fingerprints {
		for fingerprint := range strings.FieldsFuncSeq(strings.ToLower(typed), isSeparator) {
			i := slices.IndexFunc(result.Findings, func(f output.Finding) bool { return f.Fingerprint == fingerprint })
			isAllowed := slices.ContainsFunc(result.AllowedSecrets, func(secret output.AllowedSecret) bool {
				return secret.Fingerprint == fingerprint
			})
			if i < 0 && isAllowed {
				continue
			} else if i < 0 {
				return nil, fmt.Errorf("no finding has the fingerprint %s, or it is allowed already\n"+
					"copy the 16 digits that end its line, and give the flags of that run", fingerprint)
			}
			f := result.Findings[i]
			wanted[fingerprint], values[[2]string{f.Check, f.Value}] = true, f.Subject() != ""
		}
	}
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f output.Finding) bool {
		return !wanted[f.Fingerprint] && !values[[2]string{f.Check, f.Value}]
	}), nil
}

func isSeparator(r rune) bool { return strings.ContainsRune(", []", r) }

func appendAllow(name string, entries []config.Allow) error {
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return atomicfile.Update(root, filepath.Base(name), func(text []byte) ([]byte, error) {
		text, err := config.AppendAllow(text, entries)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return text, nil
	})
}

// Mask masks the name of the file, and what was left out.
func (a *Allowed) Mask(mask func(string) string) {
	a.Config = mask(a.Config)
	a.result.Mask(mask)
}

// Exit is Passed only if the same run would now pass.
func (a *Allowed) Exit() output.Exit {
	switch {
	case len(a.Secrets) > 0:
		return output.Failure
	case len(a.Unread) > 0:
		return output.Unfinished
	}
	return output.Passed
}

// Write renders the report as text or json.
func (a *Allowed) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, a)
	}
	var lines output.Lines
	if !style.Quiet {
		lines.Addf("Added %s to allow in %s, for %s.",
			output.Count(a.Added, "entry"), a.Config, output.Count(a.Findings, "finding"))
	}
	for _, note := range a.result.AllowedSecretNotes() {
		lines.Addf("note: %s", note)
	}
	for _, f := range a.Secrets {
		lines.Addf("Not allowed: %s  %s/%s  %s  [%s]", f.Place(), f.Check, f.Rule, f.Message, f.Fingerprint)
	}
	if len(a.Secrets) > 0 {
		lines.Addf("Revoke each secret and remove it. If one is made up or revoked, allow it with --fingerprint.")
	}
	for _, gap := range a.Unread {
		lines.Addf("Not read in full: %s: %s", gap.Path, gap.Reason)
	}
	return lines.Write(w)
}
