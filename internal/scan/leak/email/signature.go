package email

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file has the addresses with which authors sign. They are warnings.

var (
	commentMarks  = lists.List("starts of comments")
	jobDirectives = lists.List("directives of job schedulers")
	titleCommands = lists.List("commands of title blocks")
	bylines       = lists.List("parts of bylines")
	invitations   = lists.List("parts of invitations")
	labels        = lists.List("parts of labels")
)

type signersKey struct{}

func (a *address) isSignature() bool {
	g := genreOf(a.Text)
	if g == record {
		return !dataFiles.In(a.FileName()) && a.inHeader() && (a.inBlockComment() || a.inHeaderComment())
	}
	a.Done[signersKey{}]++
	if a.Done[signersKey{}] > mostSigners {
		return false
	}
	switch g {
	case unknown:
		return a.signsUnknown()
	case code:
		return a.signsCode()
	case settings:
		return a.inHeaderComment() || a.signsSettings()
	}
	p := a.passage()
	if a.inTitleBlock(g, p) || (strings.Contains(a.FileName(), ".htm") && a.inBlockComment()) {
		return true
	}
	isValue := g != paper && a.isValue() // Typst takes its authors as values
	return g != collected && !isValue && !a.isPasted() && a.signsProse(g, p)
}

// signsProse takes an address in a document for its author's, unless it is about the people who were
// studied or is one of a list that nothing gives to the authors.
func (a *address) signsProse(g genre, p passage) bool {
	switch {
	case p.namesSubjects():
		return false
	case invitations.In(p.before), bylines.In(p.before), a.inHeader() && strings.HasPrefix(a.FileName(), "slide1."):
		return true
	case p.isList():
		return (g == paper && a.inHeader()) || contactLabel().MatchString(p.before)
	case g == frontPage, g == paper:
		return true
	}
	// A note may be about anyone, so there the address needs a label, or a place in the heading.
	inHeading := a.inHeader() && words.Extension(a.FileName()) != "pdf" // whose form fields are lines of their own
	return labels.In(p.before) || (inHeading && (a.standsAlone() || a.inAngleBrackets()))
}

// inTitleBlock knows LaTeX's commands, and the abstract that follows. A PDF need not store its first page first.
func (a *address) inTitleBlock(g genre, p passage) bool {
	inFrontMatter := g != collected && a.inHeader() && a.Follows(0, "---") && !bytes.Contains(a.Bytes[:a.From], []byte("\n---"))
	opensPaper := titleCommands.In(p.before) || abstractHeading().Match(a.Slice(a.To, a.To+abstractReach))
	return (opensPaper || (inFrontMatter && bylines.In(p.before))) && !p.namesSubjectsOnLine()
}

var contactLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[-*_ ]*contacts?\b`) })

var abstractHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\n>{][#* ]*(?:Abstract|ABSTRACT|abstract\})|\\maketitle`)
})

// machineLine matches the text before an address in a log, a mail's header, a dialogue, git's log, a table,
// JSON or a command.
var machineLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\d:\d\d:\d\d|\b(?:INFO|DEBUG|WARN|WARNING|ERROR)\b).*$` +
		`|(?:^|\n)[^\w\n]*(?:\d{4}-\d\d-\d\d[^<\n]*|(?i:from|to|b?cc|user|assistant|human)\**:.*|\$ .*)$` +
		`|commit [0-9a-f]{7,}.*\n.*$|\w[,;\t]$|":\s*"$| --?[A-Za-z][\w-]* $`)
})

// isPasted reports whether a document only shows the address, as part of a program's input or output.
func (a *address) isPasted() bool {
	if machineLine().Match(a.Slice(a.From-detect.LongestLine, a.From)) {
		return true
	}
	switch words.Extension(a.FileName()) {
	case "pdf", "xml", "ipynb":
		return false
	case "md", "markdown", "rst":
		line := a.LineBefore(a.From, detect.LongestLine)
		isIndented := bytes.HasPrefix(line, []byte("    ")) || bytes.HasPrefix(line, []byte("\t"))
		if isIndented && strings.IndexAny(a.line(), "-*+<:") != 0 && !a.standsAlone() {
			return true
		}
	}
	return a.Head != nil || a.inBlock() // a later piece of a file may start inside a block
}

// inBlock reports whether a fenced, preformatted or verbatim block is open.
func (a *address) inBlock() bool {
	count := func(mark string) int { return bytes.Count(a.Bytes[:a.From], []byte(mark)) }
	isOpen := func(mark string) bool { return count(mark)%2 == 1 }
	return count("<pre") > count("</pre") || slices.ContainsFunc([]string{"```", "{verbatim}", "{lstlisting}"}, isOpen)
}

// signsCode leaves out where a scheduler sends its notices, which is a setting.
func (a *address) signsCode() bool {
	line, p := a.line(), a.passage()
	switch {
	case jobDirectives.Starts(line):
		return false
	case a.Precedes(a.From, "mailto:"), a.Precedes(a.From, "mailto://"), titleCommands.In(line): // the program shows these
		return true
	case a.inHeader() && commentMarks.Starts(line) && a.Precedes(a.From, " email="):
		return true
	case a.isValue(), machineLine().Match(a.LineBefore(a.From, detect.LongestLine)):
		return false
	case commentMarks.Starts(line), a.inBlockComment():
		return !p.namesSubjectsOnLine() && (a.inHeader() || !p.isList() || bylines.In(p.before))
	}
	inDocstring := a.inHeader() && !strings.ContainsAny(strings.TrimLeft(line, `"'`), `="'`)
	return (inDocstring && a.signsProse(note, p)) || (invitations.In(p.before) && !p.isList())
}

// signsUnknown knows a header, a credit in a comment, and the title block of a paper that was saved as text.
// Within a string of a record, these are data.
func (a *address) signsUnknown() bool {
	line := a.LineBefore(a.From, detect.LongestLine)
	if start := a.From - len(line); start > 0 && a.Decoded.Escaped(start-1) {
		return false
	}
	if a.inHeader() && (a.inBlockComment() || a.inHeaderComment()) {
		return true
	}
	if words.Extension(a.FileName()) == "txt" {
		return a.inHeader() && a.inTitleBlock(unknown, a.passage())
	}
	inComment := commentMarks.Starts(a.line()) || bytes.Contains(line, []byte("/* ")) || a.inBlockComment()
	return inComment && a.inAngleBrackets() && !a.passage().namesSubjectsOnLine()
}

// signsSettings knows the authors of a paper or a model, and the organisers that a site lists.
func (a *address) signsSettings() bool {
	p := a.passage()
	p.before = "\n" + a.FileName() + "\n" + p.before
	isWholeValue := a.OneOf(a.SkipBack(a.From, detect.SpaceOrQuote)-1, ":=-<")
	return isWholeValue && bylines.In(p.before) && !p.namesSubjects()
}

func (a *address) inHeader() bool { return a.Head == nil && a.From < longestHeader }

func (a *address) line() string {
	return strings.TrimSpace(ascii.Folded(a.LineBefore(a.From, detect.LongestLine)))
}

func (a *address) isValue() bool { return a.OneOf(a.From-1, `"'=`) }

func (a *address) inAngleBrackets() bool { return a.At(a.From-1) == '<' }

func (a *address) standsAlone() bool { return strings.Trim(a.line(), "`*_[") == "" }

// inHeaderComment knows a byline in a script that has no extension.
func (a *address) inHeaderComment() bool {
	line := a.line()
	return a.inHeader() && commentMarks.Starts(line) && bylines.In(line)
}

// inBlockComment knows a comment of C and its like that starts a line.
func (a *address) inBlockComment() bool {
	from := max(0, a.From-longestHeader)
	opening := bytes.LastIndex(a.Bytes[from:a.From], []byte("/*"))
	if opening < 0 {
		return false
	}
	from += opening
	return ascii.Blank.All(a.LineBefore(from, detect.LongestName)) && !bytes.Contains(a.Bytes[from:a.From], []byte("*/"))
}
