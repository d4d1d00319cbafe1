package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/config"
	"pubcheck/internal/files/glob"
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

// allowList applies the allow entries of one run. It is safe for concurrent use.
//
// A list may have tens of thousands of entries, so each is looked up by its most telling key: its
// fingerprints, else its values, else its files.
type allowList struct {
	Options
	byFingerprint map[string][]int
	byValue       valueIndex
	files         *glob.Set
	fileEntries   []int // the entry of each pattern of files
	general       []int // the entries with none of those keys

	mu      sync.Mutex
	used    []bool
	passed  int
	secrets map[string]output.AllowedSecret // the first place of each that passed, by its fingerprint
	// covering holds the entries whose files cover a path, in order.
	covering map[string][]int
	ownFiles map[int]*glob.Set // of the entries that are looked up by another key
}

func newAllowList(options Options) (*allowList, error) {
	entries := options.Config.Allow
	l := &allowList{
		Options: options, used: make([]bool, len(entries)), byFingerprint: map[string][]int{},
		secrets: map[string]output.AllowedSecret{}, covering: map[string][]int{}, ownFiles: map[int]*glob.Set{},
	}
	var patterns []string
	for i, entry := range entries {
		if entry.Check != "" && entry.Check != allowUnread {
			if err := options.Selection.knows(entry.Check); err != nil {
				return nil, options.Config.Errorf(entry.Line, "%w", err)
			}
		}
		for _, fingerprint := range entry.Fingerprints {
			fingerprint = strings.ToLower(fingerprint)
			l.byFingerprint[fingerprint] = append(l.byFingerprint[fingerprint], i)
		}
		for _, pattern := range entry.Values {
			l.byValue.add(pattern, i)
		}
		switch {
		case len(entry.Fingerprints)+len(entry.Values) > 0:
		case len(entry.Files) == 0:
			l.general = append(l.general, i)
		default:
			for _, pattern := range entry.Files {
				patterns, l.fileEntries = append(patterns, pattern), append(l.fileEntries, i)
			}
		}
	}
	l.files = glob.NewSet(patterns)
	return l, nil
}

// passes reports whether an entry lets the finding pass, and counts it if so.
func (l *allowList) passes(f output.Finding) bool {
	if len(l.used) == 0 {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := l.match(f)
	if entry == nil {
		return false
	}
	l.passed += 1 + f.More
	if f.Check == output.SecretCheck {
		if first, seen := l.secrets[f.Fingerprint]; !seen || compare(&f, &first.Finding) < 0 {
			l.secrets[f.Fingerprint] = output.AllowedSecret{Finding: f, Reason: entry.Reason}
		}
	}
	return true
}

// match marks every entry that lets the finding pass, and returns one of them.
func (l *allowList) match(f output.Finding) (matched *config.Allow) {
	listed, valued, covering := l.byFingerprint[f.Fingerprint], l.byValue.matching(f), l.entriesCovering(f.Path)
	for _, candidates := range [][]int{l.general, covering, valued, listed} {
		for _, i := range candidates {
			entry := &l.Config.Allow[i]
			switch {
			case !isOfKind(f, entry):
			case len(entry.Fingerprints) > 0 && !contains(listed, i):
			case len(entry.Values) > 0 && !contains(valued, i):
			case len(entry.Files) > 0 && !contains(covering, i) && !l.filesOf(i).Covers(f.Path):
			default:
				l.used[i], matched = true, entry
			}
		}
	}
	if matched == nil && f.Path == l.Config.Name {
		return l.spelling(f, valued)
	}
	return matched
}

func contains(sorted []int, i int) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}

// isOfKind compares a finding's check, rule and commit with an entry's.
func isOfKind(f output.Finding, entry *config.Allow) bool {
	// What was not read, and an author's name, pass only where an entry says so.
	mustBeNamed := f.Check == allowUnread || f.Check == output.AnonymousCheck && len(entry.Fingerprints) == 0
	sameCheck := entry.Check == f.Check || entry.Check == "" && !mustBeNamed
	sameRule := entry.Rule == "" || entry.Rule == f.Rule
	sameTime := strings.HasPrefix(f.Commit, entry.Commit) && (f.InHistory() || !entry.History)
	return sameCheck && sameRule && sameTime
}

// spelling returns an entry that writes out the finding's value, which is then no leak in the configuration itself.
func (l *allowList) spelling(f output.Finding, candidates []int) *config.Allow {
	value := strings.ToLower(f.Value)
	for _, i := range candidates {
		for _, pattern := range l.Config.Allow[i].Values {
			if strings.Contains(strings.ToLower(pattern), value) {
				return &l.Config.Allow[i]
			}
		}
	}
	return nil
}

func (l *allowList) filesOf(entry int) *glob.Set {
	if l.ownFiles[entry] == nil {
		l.ownFiles[entry] = glob.NewSet(l.Config.Allow[entry].Files)
	}
	return l.ownFiles[entry]
}

func (l *allowList) entriesCovering(path string) []int {
	entries, known := l.covering[path]
	if !known {
		for _, pattern := range l.files.Covering(path) {
			entries = append(entries, l.fileEntries[pattern])
		}
		l.covering[path] = entries
	}
	return entries
}

// finish lets unread files pass, and adds to a result what the list passed and which entries passed nothing.
func (l *allowList) finish(result *output.Result, checks []Check) {
	result.Unread = slices.DeleteFunc(result.Unread, func(gap output.Gap) bool {
		entry := l.match(output.Finding{Check: allowUnread, Path: gap.Path})
		if entry != nil {
			l.passed++
			note := fmt.Sprintf("%s was not read in full (%s); allowed: %s", gap.Path, gap.Reason, entry.Reason)
			result.Notes = append(result.Notes, note)
		}
		return entry != nil
	})
	result.Scan.Allowed = l.passed
	result.AllowedSecrets = slices.SortedFunc(maps.Values(l.secrets), func(a, b output.AllowedSecret) int {
		return compare(&a.Finding, &b.Finding)
	})
	for i, entry := range l.Config.Allow {
		if !l.used[i] && l.couldMatch(entry, checks) {
			keys := strings.Join(slices.Concat(entry.Fingerprints, entry.Values), " ")
			identity := fmt.Sprint(entry.Check, entry.Rule, entry.Files, keys)
			unused := UnusedAllow.Finding(output.Warning, l.Config.Name, identity, "this entry of allow matches nothing")
			result.Findings = append(result.Findings, unused.At(entry.Line, 0, ""))
		}
	}
}

// couldMatch reports whether this run looked everywhere that an entry may be meant for.
func (l *allowList) couldMatch(entry config.Allow, checks []Check) bool {
	needsHistory := entry.Commit != "" || entry.History
	if !l.Whole || needsHistory && !l.History {
		return false
	}
	for _, check := range checks {
		isNamed := func(rule output.Rule) bool {
			return rule.Name == entry.Rule || rule.Check == entry.Check && rule.Check == output.AnonymousCheck
		}
		if check.LacksInput && slices.ContainsFunc(check.Rules, isNamed) {
			return false
		}
	}
	if entry.Check == "" || entry.Check == allowUnread {
		return len(l.Selection.names(false)) == 0
	}
	return l.Selection[entry.Check]
}
