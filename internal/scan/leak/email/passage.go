package email

import (
	"bytes"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var subjects = lists.List("parts of the names of subjects")

// longestPassage bounds the work for one address. Office files have far more markup than text.
const longestPassage = 8 << 10

// passage is the part of a section around an address, in lower case and without markup: the run of
// addresses that it belongs to, and the words that lead up to them.
type passage struct {
	before, after string // the second starts with the address
}

func (a *address) passage() passage {
	before, after := a.Folded(a.From-longestPassage, a.From), a.Folded(a.From, a.From+longestPassage)
	if extension := words.Extension(a.FileName()); extension == "xml" || strings.HasPrefix(extension, "htm") || templates.Has(extension) {
		before, after = withoutTags(before), withoutTags(after)
	}
	before = "\n" + before
	before = before[max(0, strings.LastIndex(before, "\n## ")):]
	after, _, _ = strings.Cut(after, "\n## ")

	start := len(before)
	for at := strings.LastIndexByte(before, '@'); at >= max(0, start-passageGap); at = strings.LastIndexByte(before[:at], '@') {
		start = at
	}
	end := 0
	for i := 0; i < min(len(after), end+passageGap); i++ {
		if after[i] == '@' {
			end = i
		}
	}
	return passage{before[max(0, start-passageGap):], after[:min(len(after), end+detect.LongestName)]}
}

// withoutTags keeps the tags that hold an address, and writes paragraphs and headings as Markdown does.
func withoutTags(markup string) string {
	var text strings.Builder
	for markup != "" {
		plain, rest, _ := strings.Cut(markup, "<")
		tag, rest, closed := strings.Cut(rest, ">")
		text.WriteString(plain)
		switch name, _, _ := strings.Cut(tag, " "); {
		case !closed, strings.Contains(tag, "@"):
			text.WriteString(tag)
		case name == "h1", name == "h2":
			text.WriteString("\n## ")
		case name == "/p", strings.HasSuffix(name, ":p"):
			text.WriteByte('\n')
		}
		markup = strings.TrimLeft(rest, "\t\r\n")
	}
	return text.String()
}

// isList reports whether the passage has several different addresses, or has this one in a row of a table.
func (p passage) isList() bool {
	locals := map[string]bool{}
	text := []byte(p.before + p.after)
	for before, after, found := bytes.Cut(text, []byte("@")); found; before, after, found = bytes.Cut(after, []byte("@")) {
		start := len(before)
		for start > 0 && inLocal[before[start-1]] {
			start--
		}
		if start < len(before) && anyDomain(after[:ascii.Domain.Prefix(after)]) > 0 {
			locals[string(before[start:])] = true
		}
	}
	return len(locals) >= shortestList || strings.HasPrefix(p.lineBefore(), "|")
}

func (p passage) lineBefore() string { return p.before[strings.LastIndexByte(p.before, '\n')+1:] }

// namesSubjects reports whether the people last spoken of are those whom a study is about, and not its authors.
func (p passage) namesSubjects() bool {
	last := -1
	for _, subject := range subjects.Entries() {
		last = max(last, strings.LastIndex(p.before, subject))
	}
	since := p.before[max(last, 0):]
	rest, _, _ := strings.Cut(p.after, "\n")
	return (last >= 0 || subjects.In(rest)) && !invitations.In(since) && !bylines.In(since)
}

func (p passage) namesSubjectsOnLine() bool { return passage{p.lineBefore(), p.after}.namesSubjects() }
