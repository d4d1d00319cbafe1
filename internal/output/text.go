package output

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
)

// Like findings past these counts are folded. Figures are each worth a line for longer.
const (
	findingsShownInFile = 5
	figuresShownInFile  = 200
	filesShownForRule   = 20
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

// Text writes the result for a person: problems by file, what to do, and the verdict.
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
	for len(problems) > 0 {
		end := 1
		for end < len(problems) && problems[end].Path == problems[0].Path && problems[end].Commit == problems[0].Commit {
			end++
		}
		page.file(problems[:end])
		problems = problems[end:]
	}
	page.folded()
	page.remedies(len(r.Findings) > 0 && r.Scan != nil)
	for _, text := range r.Notes {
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
	first         Finding
	files, hidden int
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

func (p *textPage) file(problems []Finding) {
	var shown []Finding
	seen, hidden := map[*ruleTotals]int{}, map[*ruleTotals]int{}
	width := 0
	for _, f := range problems {
		rule, most := p.totalsOf(f), findingsShownInFile
		if f.Check == "verify" {
			most = figuresShownInFile
		}
		if seen[rule]++; seen[rule] == 1 {
			rule.files++
		}
		switch {
		case rule.files > filesShownForRule:
			rule.hidden += 1 + f.More
		case seen[rule] > most:
			hidden[rule] += 1 + f.More
		default:
			shown, width = append(shown, f), max(width, len(f.position()))
		}
	}
	if len(shown) == 0 {
		return
	}
	p.linef("%s", p.Paint(Plain(shown[0].source()), color.Bold))
	for _, f := range shown {
		line := fmt.Sprintf("%-*s  %s  %s  %s", width, f.position(), p.severity(f), f.ruleID(), Plain(f.detail()))
		if f.Check != "verify" && f.Check != unreadRule.Check {
			line += p.Paint("  ["+f.Fingerprint+"]", color.Faint)
		}
		if width > 0 {
			line = "  " + line
		}
		p.linef("%s", line)
	}
	for _, rule := range p.order {
		if hidden[rule] > 0 {
			p.linef("  … and %s more of %s", Grouped(hidden[rule]), rule.first.ruleID())
		}
	}
	p.linef("")
}

func (p *textPage) severity(f Finding) string {
	tint := map[Severity]color.Attribute{Error: color.FgRed, Warning: color.FgYellow, note: color.Faint}[f.Severity]
	return p.Paint(string(f.Severity), tint)
}

func (p *textPage) folded() {
	before := p.out.Len()
	for _, rule := range p.order {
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
func (p *textPage) remedies(allowable bool) {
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
	if allowable {
		p.linef("  If a finding is meant to be public, list its [fingerprint] and the reason under allow in pubcheck.yaml.")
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
			Count(r.Tally(Failed), "error"), optional(r.Tally(Accepted), "accepted"), optional(r.Tally(Uncovered), "uncovered"),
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
