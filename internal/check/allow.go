package check

import (
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
)

// allowUnread in the place of a check's name lets files pass that cannot be read.
const allowUnread = "unread"

// UnusedAllow is the driver's own rule.
var UnusedAllow = output.Rule{
	Check: "file", Name: "unused-allow",
	About:  "An entry under allow in pubcheck.yaml matches no finding.",
	Remedy: "Remove the entry, or correct it, so that it cannot hide a later finding.",
}

// allowList applies the allow entries of one run.
type allowList struct {
	Options
	checks []Check
	used   []bool
	// A first adoption may list thousands of fingerprints, so those entries are looked up.
	byFingerprint map[string][]int
}

func newAllowList(options Options, checks []Check) (*allowList, error) {
	list := &allowList{options, checks, make([]bool, len(options.Config.Allow)), map[string][]int{}}
	for i, entry := range options.Config.Allow {
		if entry.Check != "" && entry.Check != allowUnread {
			if err := options.Selection.knows(entry.Check); err != nil {
				return nil, options.Config.Errorf(entry.Line, "%w", err)
			}
		}
		fingerprint := strings.ToLower(entry.Fingerprint)
		list.byFingerprint[fingerprint] = append(list.byFingerprint[fingerprint], i)
	}
	return list, nil
}

func (l *allowList) apply(result *output.Result) {
	result.Findings = slices.DeleteFunc(result.Findings, func(f output.Finding) bool {
		if l.match(f) == nil {
			return false
		}
		result.Scan.Allowed += 1 + f.More
		return true
	})
	result.Unread = slices.DeleteFunc(result.Unread, func(gap output.Gap) bool {
		entry := l.match(output.Finding{Check: allowUnread, Path: gap.Path})
		if entry != nil {
			result.Scan.Allowed++
			result.Notes = append(result.Notes, fmt.Sprintf("%s was not read in full (%s); allowed: %s", gap.Path, gap.Reason, entry.Reason))
		}
		return entry != nil
	})
	for i, entry := range l.Config.Allow {
		if !l.used[i] && l.couldMatch(entry) {
			identity := fmt.Sprint(entry.Check, entry.Rule, entry.Files, entry.Fingerprint)
			unused := UnusedAllow.Finding(output.Warning, l.Config.Name, identity, "this entry of allow matches nothing")
			result.Findings = append(result.Findings, unused.At(entry.Line, 0, ""))
		}
	}
}

// match marks every entry that lets the finding pass, and returns one of them.
func (l *allowList) match(f output.Finding) (matched *config.Allow) {
	for _, fingerprint := range []string{"", f.Fingerprint} {
		for _, i := range l.byFingerprint[fingerprint] {
			entry := &l.Config.Allow[i]
			// What was not read passes only where an entry says so.
			if (entry.Check == f.Check || entry.Check == "" && f.Check != allowUnread) &&
				(entry.Rule == "" || entry.Rule == f.Rule) && strings.HasPrefix(f.Commit, entry.Commit) &&
				(len(entry.Files) == 0 || entry.Files.Match(f.Path)) {
				l.used[i], matched = true, entry
			}
		}
	}
	return matched
}

// couldMatch reports whether this run looked everywhere that an entry may be meant for.
func (l *allowList) couldMatch(entry config.Allow) bool {
	if !l.Whole || entry.Commit != "" && !l.History {
		return false
	}
	for _, check := range l.checks {
		if check.Idle && slices.ContainsFunc(check.Rules, func(rule output.Rule) bool { return rule.Name == entry.Rule }) {
			return false
		}
	}
	if entry.Check == "" || entry.Check == allowUnread {
		return len(l.Selection.names(false)) == 0
	}
	return l.Selection[entry.Check]
}
