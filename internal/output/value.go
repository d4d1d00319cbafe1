package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The checks whose findings are shown by their value, and not by their place.
const (
	SecretCheck  = "secret"
	PathCheck    = "path"
	EmailCheck   = "email"
	AccountCheck = "account"
	// AnonymousCheck finds what identifies an author.
	AnonymousCheck = "anonymous"
)

// AuthorField is the rule of AnonymousCheck for the places where programs record who made a file.
const AuthorField = "author-field"

// Index stands in the place of a commit for what git has staged, and no commit or file on the disk holds.
const Index = "index"

// InHistory reports whether the finding is in a commit or a stash.
func (f Finding) InHistory() bool { return f.Commit != "" && f.Commit != Index }

// HasPublicValue reports whether the finding is of an address or a login, which an allow entry may spell out.
func (f Finding) HasPublicValue() bool {
	return f.Value != "" && (f.Check == EmailCheck || f.Check == PathCheck)
}

// Subject is what like leaks share: the secret, the login, or the domain of the address. Other findings have none.
func (f Finding) Subject() string {
	switch f.Check {
	case SecretCheck:
		return f.Value
	case PathCheck, AnonymousCheck:
		return strings.ToLower(f.Value)
	case EmailCheck:
		return strings.ToLower(f.Value[strings.LastIndex(f.Value, "@")+1:])
	}
	return ""
}

// entry is a finding that stands for all of its subject. One without a subject stands for itself.
type entry struct {
	Finding
	others []Finding
}

func (e entry) count() int {
	count := 1 + e.More
	for _, f := range e.others {
		count += 1 + f.More
	}
	return count
}

// bySubject gathers findings under the first of each subject, which is one in today's files if there is any.
func bySubject(findings []Finding) []entry {
	type key struct {
		check, subject string
		isField        bool // an author field is cleared in its own way, whatever name it holds
		severity       Severity
	}
	var entries []entry
	firsts := map[key]int{}
	for _, past := range []bool{false, true} {
		for _, f := range findings {
			if (f.Commit != "") != past {
				continue
			}
			subject := key{f.Check, f.Subject(), f.Rule == AuthorField, f.Severity}
			if i, seen := firsts[subject]; seen {
				entries[i].others = append(entries[i].others, f)
				continue
			}
			if subject.subject != "" {
				firsts[subject] = len(entries)
			}
			entries = append(entries, entry{Finding: f})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return comparePlaces(a.Finding, b.Finding) })
	return entries
}

func comparePlaces(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.Line, b.Line))
}

// elsewhere says how often the entry's subject appears, and where next. It is empty if there is one place.
func (e entry) elsewhere() string {
	if len(e.others) == 0 {
		return ""
	}
	files, values, inHistory := map[string]bool{e.Path: true}, map[string]bool{strings.ToLower(e.Value): true}, 0
	for _, f := range e.others {
		files[f.Path], values[strings.ToLower(f.Value)] = true, true
		if f.InHistory() {
			inHistory += 1 + f.More
		}
	}
	what := map[string]string{SecretCheck: "this secret appears", PathCheck: "this name appears"}[e.Check]
	what = cmp.Or(what, "it appears")
	if e.Check == EmailCheck && len(values) == 1 {
		what = "this address appears"
	} else if e.Check == EmailCheck {
		what = "addresses at " + e.Subject() + " appear"
	}
	past := ""
	if inHistory > 0 && !e.InHistory() {
		past = " (" + Grouped(inHistory) + " in history)"
	}
	return fmt.Sprintf("%s %s%s in %s; also %s",
		what, Count(e.count(), "time"), past, Count(len(files), "file"), strings.Join(e.nextPlaces(), ", "))
}

// nextPlaces lists a few of the other places, those in further files first.
func (e entry) nextPlaces() []string {
	const shown = 3
	seen := map[string]bool{e.Path: true}
	var inOtherFiles, inSameFiles []string
	for _, f := range e.others {
		if !seen[f.Path] && len(inOtherFiles) < shown {
			inOtherFiles = append(inOtherFiles, f.Place())
		} else if len(inSameFiles) < shown {
			inSameFiles = append(inSameFiles, f.Place())
		}
		seen[f.Path] = true
	}
	places := slices.Compact(append(inOtherFiles, inSameFiles...))
	if len(e.others) > shown {
		return append(places[:min(len(places), shown)], "…")
	}
	return places
}

// Place is a finding's file and line in few characters.
func (f Finding) Place() string {
	place := f.Path
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	if f.Commit == Index {
		place += " (staged)"
	} else if f.Commit != "" {
		place += fmt.Sprintf(" (commit %.12s)", f.Commit)
	}
	return place
}

// byUrgency orders problems for a format that shows only some of them: each different secret, the
// first error of each other subject, their repeats, then warnings and notes in the same way.
func byUrgency(problems []Finding) []Finding {
	var secrets, firsts, repeats []Finding
	for _, e := range bySubject(problems) {
		if e.Check == SecretCheck {
			secrets = append(secrets, e.Finding)
		} else {
			firsts = append(firsts, e.Finding)
		}
		repeats = append(repeats, e.others...)
	}
	rank := map[Severity]int{Error: 0, Warning: 1, note: 2}
	problems = slices.Concat(secrets, firsts, repeats)
	slices.SortStableFunc(problems, func(a, b Finding) int { return rank[a.Severity] - rank[b.Severity] })
	return problems
}

// AllowedSecret is the first place in a file of a secret that the allow list let pass.
type AllowedSecret struct {
	Finding `json:",inline"`
	Reason  string `json:"reason"`
}

func (r *Result) notes() []string { return slices.Concat(r.Notes, r.AllowedSecretNotes()) }

// notesAndAdvice is for the formats that have no place of their own for advice.
func (r *Result) notesAndAdvice() []string {
	if advice := r.pastAdvice(); len(advice) > 0 {
		return append(r.notes(), strings.Join(advice, " "))
	}
	return r.notes()
}

// AllowedSecretNotes names each different secret that was allowed, so that no list can hide one.
func (r *Result) AllowedSecretNotes() []string {
	findings, reasons := make([]Finding, len(r.AllowedSecrets)), map[string]string{}
	for i, secret := range r.AllowedSecrets {
		findings[i], reasons[secret.Fingerprint] = secret.Finding, secret.Reason
	}
	var notes []string
	for _, e := range bySubject(findings) {
		place := e.Place()
		if len(e.others) > 0 {
			place += " and " + Count(len(e.others), "other file")
		}
		notes = append(notes, fmt.Sprintf("A secret is allowed in %s (%s): %s", place, e.Message, reasons[e.Fingerprint]))
	}
	return notes
}

// IsLeak reports whether the finding is of a secret, a path, an address or account data.
func (f Finding) IsLeak() bool { return slices.Contains(LeakChecks(), f.Check) }

// LeakChecks names the checks for those.
func LeakChecks() []string { return []string{SecretCheck, PathCheck, EmailCheck, AccountCheck} }

// mayBeFixed reports whether the finding is a leak in the text of one of today's files, outside archives.
func (f Finding) mayBeFixed() bool {
	inText := f.Line > 0 && !strings.Contains(f.Path, "!") && !strings.HasSuffix(strings.ToLower(f.Path), ".pdf")
	return f.IsLeak() && f.Severity == Error && f.Commit == "" && f.Value != "" && inText
}

// pastAdvice gives the choices if a run fails only for what is in git's history or index, which no edit of a file fixes.
func (r *Result) pastAdvice() []string {
	if r.Exit() != Failure || !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Commit != "" }) {
		return nil
	}
	today := *r
	today.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Commit != "" })
	if today.Exit() == Failure {
		return nil
	}
	var staged, committed bool
	for _, f := range r.Findings {
		if f.Severity == Error || r.Strict {
			staged, committed = staged || f.Commit == Index, committed || f.InHistory()
		}
	}
	var advice []string
	if staged {
		advice = append(advice, "The failure is not in the files on the disk: git has an earlier version staged, "+
			"which the next commit would publish; git add the file again.")
	}
	if committed {
		advice = append(advice, "The failure is only in git's history, which a push publishes too. "+
			"Revoke any key, then choose one:",
			"- publish the files without their history: a new repository, or pubcheck release --no-history -o ARCHIVE",
			"- rewrite the history with git filter-repo, or git stash drop if the commit is a stash",
			"- let it stay public: pubcheck allow --reason TEXT, with --fingerprint for a secret")
	}
	return advice
}
