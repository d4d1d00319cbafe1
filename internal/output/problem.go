package output

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// note is the level of what is listed but never fails a run.
const note Severity = "note"

var (
	unreadRule = Rule{"unread", "file", "Something could not be read in full, so it may hide a fault.",
		"Fix what the message names, or leave the file out of the release."}
	unverifiableRule = Rule{"verify", "unverifiable", "A run whose figures cannot be recomputed from the release.",
		"Publish its rows, or back its figures with claims."}
	figureRules = map[Status]Rule{
		Mismatch: {"verify", "mismatch", "A published figure is not what the data gives.",
			"Correct the figure or the data, or record the difference under accept in pubcheck.yaml."},
		Failed: {"verify", "error", "A figure could not be compared with the data.",
			"Fix what the message names; until then the figure is not verified."},
		Uncovered: {"verify", "uncovered", "No claim backs a number in the document.",
			"Write a claim for it, or record it under accept in pubcheck.yaml."},
		Accepted: {"verify", "accepted", "A figure differs for a recorded reason.", ""},
	}
)

// problems returns all that a person should look at, as findings, so that each format renders one type.
func (r *Result) problems() []Finding {
	problems := slices.Clone(r.Findings)
	for _, figure := range r.Figures {
		if figure.Status == OK {
			continue
		}
		severity := cmp.Or(map[Status]Severity{Uncovered: Warning, Accepted: note}[figure.Status], Error)
		identity := figure.Pointer + figure.Message + Show(figure.Published)
		problem := figureRules[figure.Status].Finding(severity, figure.Path, identity, figure.Describe())
		problems = append(problems, problem.At(figure.Line, figure.Column, figure.Pointer))
	}
	for _, gap := range r.Unverifiable {
		problems = append(problems, unverifiableRule.Finding(Warning, gap.Path, gap.Reason, gap.Reason))
	}
	for _, gap := range r.Unread {
		problems = append(problems, unreadRule.Finding(Error, gap.Path, gap.Reason, gap.Reason))
	}
	slices.SortStableFunc(problems, comparePlaces)
	return problems
}

// Describe gives both values, then the figure's own message.
func (f Figure) Describe() string {
	var values []string
	if f.Published != nil {
		values = append(values, "published "+cmp.Or(f.Printed, Show(f.Published)))
	}
	if f.Computed != nil {
		values = append(values, "computed "+cmp.Or(f.Shown, Show(f.Computed)))
	}
	parts := []string{strings.Join(values, ", "), f.Message}
	if f.UsedAt != nil {
		parts = append(parts, fmt.Sprintf("used at %s:%d", f.UsedAt.Path, f.UsedAt.Line))
	}
	if f.Status == Uncovered && f.Section != "" {
		parts = append(parts, "under "+f.Section)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Show prints a published or computed value.
func Show(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'g', 12, 64)
	case string:
		return `"` + value + `"`
	}
	return fmt.Sprint(value)
}

func (f Finding) ruleID() string { return f.Check + "/" + f.Rule }

// detail is the message with the parts of the place that a path and a line cannot say.
func (f Finding) detail() string {
	text := f.Message
	if f.Pointer != "" {
		text += " (at " + f.Pointer + ")"
	}
	if f.More > 0 {
		text += ", and " + Grouped(f.More) + " more like it"
	}
	return text
}

// source names the file, and the commit if it is from history.
func (f Finding) source() string {
	if f.Commit == "" {
		return cmp.Or(f.Path, ".")
	}
	if f.Commit == Index {
		return f.Path + " (as staged in git's index)"
	}
	return fmt.Sprintf("%s (in history, commit %.12s)", f.Path, f.Commit)
}

// annotation returns the place in the checkout that a CI service can mark, and a message that needs no other.
// Lines of an archive member or of an old commit are not lines of that file, so they go in the message.
func (r *Result) annotation(f Finding) (file string, line, column int, message string) {
	file, _, inArchive := strings.Cut(cmp.Or(f.Path, "."), "!")
	for _, name := range r.NotMembers {
		if inArchive && strings.HasPrefix(f.Path+"!", name+"!") {
			file, inArchive = name, name != f.Path
		}
	}
	message = strings.TrimSuffix(f.detail(), ".") + ". " + f.Remedy
	if !inArchive && f.Commit == "" {
		return file, f.Line, f.Column, message
	}
	return file, 0, 0, fmt.Sprintf("%s%s: %s", f.source(), strings.TrimSuffix(":"+f.position(), ":"), message)
}

func (f Finding) position() string {
	switch {
	case f.Line == 0:
		return ""
	case f.Column == 0:
		return strconv.Itoa(f.Line)
	}
	return fmt.Sprintf("%d:%d", f.Line, f.Column)
}
