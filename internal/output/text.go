package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
)

// Like findings past these counts are folded. Figures are each worth a line for longer, and secrets always.
const (
	findingsShownInFile  = 5
	figuresShownInFile   = 200
	filesShownForRule    = 20
	subjectsShownForRule = 20
)

// Paint colours text if the style allows it.
func (s Style) Paint(text string, attributes ...color.Attribute) string {
	if !s.Color {
		return text
	}
	paint := color.New(attributes...)
	paint.EnableColor()
	return paint.Sprint(text)
}

// Text writes the result for a person: secrets, the other problems by file, what to do, and the verdict.
func (r *Result) Text(w io.Writer, style Style) error {
	if style.Quiet && r.Exit() == Passed {
		return nil
	}
	problems := r.problems()
	if style.Quiet {
		problems = slices.DeleteFunc(problems, func(f Finding) bool {
			return f.Severity == note || f.Severity == Warning && !r.Strict
		})
	}
	page := textPage{Style: style, rules: map[string]*ruleTotals{}}
	var secrets, others []entry
	for _, e := range bySubject(problems) {
		if e.Check == SecretCheck {
			secrets = append(secrets, e)
		} else {
			others = append(others, e)
		}
	}
	page.files(secrets)
	page.files(page.commonestSubjects(others))
	page.folded()
	page.remedies(len(r.Findings) > 0 && r.Scan != nil, slices.ContainsFunc(r.Findings, Finding.mayBeFixed))
	if advice := r.pastAdvice(); len(advice) > 0 {
		page.linef("%s\n", strings.Join(advice, "\n"))
	}
	for _, text := range r.notes() {
		if !style.Quiet {
			page.linef("%s %s", style.Paint("note:", color.Faint), Plain(text))
		}
	}
	for _, text := range r.totals() {
		page.linef("%s", Plain(text))
	}
	tint := map[Exit]color.Attribute{Passed: color.FgGreen, Failure: color.FgRed, Unfinished: color.FgYellow}[r.Exit()]
	page.linef("%s", style.Paint(r.verdict(), tint, color.Bold))
	_, err := io.WriteString(w, page.out.String())
	return err
}

type textPage struct {
	Style
	out   strings.Builder
	rules map[string]*ruleTotals
	order []*ruleTotals
}

// ruleTotals follows the problems of one rule and severity across files.
type ruleTotals struct {
	first Finding
	files int
	// What is not shown: findings in further files, and further subjects with their findings.
	hidden, hiddenSubjects, ofHiddenSubjects int
}

func (p *textPage) linef(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

func (p *textPage) totalsOf(f Finding) *ruleTotals {
	key := f.ruleID() + string(f.Severity)
	if p.rules[key] == nil {
		p.rules[key] = &ruleTotals{first: f}
		p.order = append(p.order, p.rules[key])
	}
	return p.rules[key]
}

// commonestSubjects keeps the logins and domains of each rule that have the most findings.
func (p *textPage) commonestSubjects(entries []entry) []entry {
	var subjects, kept []entry
	for _, e := range entries {
		if e.Subject() == "" || e.Check == AnonymousCheck { // each name has to go
			kept = append(kept, e)
		} else {
			subjects = append(subjects, e)
		}
	}
	slices.SortStableFunc(subjects, func(a, b entry) int { return len(b.others) - len(a.others) })
	shown := map[*ruleTotals]int{}
	for _, e := range subjects {
		rule := p.totalsOf(e.Finding)
		if shown[rule] < subjectsShownForRule {
			shown[rule]++
			kept = append(kept, e)
		} else {
			rule.hiddenSubjects++
			rule.ofHiddenSubjects += e.count()
		}
	}
	slices.SortStableFunc(kept, func(a, b entry) int {
		return cmp.Or(comparePlaces(a.Finding, b.Finding), a.Column-b.Column)
	})
	return kept
}

// files writes entries that are sorted by their place.
func (p *textPage) files(entries []entry) {
	for len(entries) > 0 {
		first := entries[0]
		end := slices.IndexFunc(entries, func(e entry) bool { return e.Path != first.Path || e.Commit != first.Commit })
		if end < 0 {
			end = len(entries)
		}
		p.file(entries[:end])
		entries = entries[end:]
	}
}

func (p *textPage) file(entries []entry) {
	shown, hidden := p.firstOfEachRule(entries)
	if len(shown) == 0 {
		return
	}
	width := 0
	for _, e := range shown {
		width = max(width, len(e.position()))
	}
	p.linef("%s", p.Paint(Plain(shown[0].source()), color.Bold))
	for _, e := range shown {
		p.entry(e, width)
	}
	for _, rule := range p.order {
		if hidden[rule] > 0 {
			p.linef("  … and %s more of %s", Grouped(hidden[rule]), rule.first.ruleID())
		}
	}
	p.linef("")
}

// firstOfEachRule chooses which entries of a file are shown, and counts the findings of the others.
func (p *textPage) firstOfEachRule(entries []entry) (shown []entry, hidden map[*ruleTotals]int) {
	seen, hidden := map[*ruleTotals]int{}, map[*ruleTotals]int{}
	for _, e := range entries {
		rule, limit := p.totalsOf(e.Finding), findingsShownInFile
		if e.Check == "verify" {
			limit = figuresShownInFile
		}
		if e.Subject() != "" {
			shown = append(shown, e)
			continue
		}
		seen[rule]++
		if seen[rule] == 1 {
			rule.files++
		}
		switch {
		case rule.files > filesShownForRule:
			rule.hidden += e.count()
		case seen[rule] > limit:
			hidden[rule] += e.count()
		default:
			shown = append(shown, e)
		}
	}
	return shown, hidden
}

// entry writes a finding after its position, which is padded to a width.
func (p *textPage) entry(e entry, width int) {
	margin := "  "
	if width > 0 {
		margin = fmt.Sprintf("  %-*s  ", width, e.position())
	}
	line := fmt.Sprintf("%s%s  %s  %s", margin, p.severity(e.Finding), e.ruleID(), Plain(e.detail()))
	if e.Check != "verify" && e.Check != unreadRule.Check {
		line += p.Paint("  ["+e.Fingerprint+"]", color.Faint)
	}
	p.linef("%s", line)
	if elsewhere := e.elsewhere(); elsewhere != "" {
		p.linef("%*s  %s", len(margin), "", Plain(elsewhere))
	}
}

func (p *textPage) severity(f Finding) string {
	tint := map[Severity]color.Attribute{Error: color.FgRed, Warning: color.FgYellow, note: color.Faint}[f.Severity]
	return p.Paint(string(f.Severity), tint)
}

func (p *textPage) folded() {
	before := p.out.Len()
	for _, rule := range p.order {
		if rule.hiddenSubjects > 0 {
			noun := map[string]string{EmailCheck: "other domain", PathCheck: "other name"}[rule.first.Check]
			p.linef("… and %s more of %s (%s) with %s; --format json lists them", Grouped(rule.ofHiddenSubjects),
				rule.first.ruleID(), p.severity(rule.first), Count(rule.hiddenSubjects, noun))
		}
		if rule.hidden > 0 {
			p.linef("… and %s more of %s (%s) in %s; --format json lists them", Grouped(rule.hidden),
				rule.first.ruleID(), p.severity(rule.first), Count(rule.files-filesShownForRule, "other file"))
		}
	}
	if p.out.Len() > before {
		p.linef("")
	}
}

// remedies says what to do, once for all the rules that share a remedy.
func (p *textPage) remedies(allowable, fixable bool) {
	var remedies []string
	rules := map[string][]string{}
	for _, rule := range p.order {
		remedy, id := rule.first.Remedy, rule.first.ruleID()
		if remedy == "" || slices.Contains(rules[remedy], id) {
			continue
		}
		if rules[remedy] == nil {
			remedies = append(remedies, remedy)
		}
		rules[remedy] = append(rules[remedy], id)
	}
	if len(remedies) == 0 {
		return
	}
	p.linef("%s", p.Paint("What to do", color.Bold))
	for _, remedy := range remedies {
		name := rules[remedy][0]
		if len(rules[remedy]) > 1 {
			name, _, _ = strings.Cut(name, "/")
		}
		p.linef("  %s: %s", name, Plain(remedy))
	}
	if fixable {
		p.linef("  pubcheck fix replaces the keys, paths, addresses and amounts in text files; --dry-run shows how.")
	}
	if allowable {
		p.linef("  If findings may stay, pubcheck allow --reason TEXT records all but secrets; " +
			"--fingerprint with a line's [digits] records one.")
	}
	p.linef("")
}

// totals gives a line for each step that ran.
func (r *Result) totals() []string {
	optional := func(count int, label string) string {
		if count == 0 {
			return ""
		}
		return ", " + Grouped(count) + " " + label
	}
	var lines []string
	findings := Count(r.Count(Error), "error") + ", " + Count(r.Count(Warning), "warning")
	if r.Scan != nil {
		history := ""
		if r.Scan.History > 0 {
			history = " and " + Count(r.Scan.History, "item") + " of history"
		}
		lines = append(lines, fmt.Sprintf("Checked %s (%s)%s: %s%s.",
			Count(r.Scan.Files, "file"), Size(r.Scan.Bytes), history, findings, optional(r.Scan.Allowed, "allowed")))
	} else if len(r.Findings) > 0 {
		lines = append(lines, "Findings: "+findings+".")
	}
	if r.Verified && (len(r.Figures)+len(r.Unverifiable) > 0 || !r.FiguresOptional) {
		lines = append(lines, fmt.Sprintf("Compared %s: %s ok, %s, %s%s%s%s.",
			Count(len(r.Figures)-r.Tally(Uncovered), "figure"), Grouped(r.Tally(OK)), Count(r.Tally(Mismatch), "mismatch"),
			Count(r.Tally(Failed), "error"), optional(r.Tally(Accepted), "accepted"),
			optional(r.Tally(Uncovered), "uncovered"),
			optional(len(r.Unverifiable), "unverifiable")))
	}
	if len(r.Unread) > 0 {
		lines = append(lines, "Not read in full: "+Grouped(len(r.Unread))+".")
	}
	if a := r.Archive; a != nil {
		lines = append(lines, fmt.Sprintf("Packed %s into %s (%s).", Count(a.Files, "file"), a.Path, Size(a.Bytes)))
	}
	return lines
}

func (r *Result) verdict() string {
	switch exit := r.Exit(); {
	case exit == Passed:
		return "Passed."
	case exit == Failure:
		return "Failed."
	case len(r.Unread) > 0:
		return "Not finished: what could not be read may hide a fault."
	case r.Verified && (r.Scan == nil || r.Scan.Files > 0):
		return "Not finished: there was no figure to verify."
	}
	return "Not finished: there was nothing to examine."
}
