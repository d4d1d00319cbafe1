package record

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// FaultKind classifies a Fault.
type FaultKind int

// The kinds of fault.
const (
	Syntax  FaultKind = iota
	Relaxed           // a comment or a trailing comma, as some tools allow in their configuration
	CutOff
	NonFinite
	DuplicateKey
	SeveralValues // a JSON document goes on after its value, as JSON Lines do
	Ragged        // a table's row does not have a cell for each column
	Limit         // past MaxSize or MaxDepth
	Absent        // Options.At leads nowhere
	Header        // a table has no header, or one that cannot be told from its rows
	Encoding      // a table's text is not UTF-8
)

// Readable reports whether a record can be read in spite of such a fault.
func (k FaultKind) Readable() bool { return k == NonFinite || k == DuplicateKey }

// Fault is a place where a file breaks its format. Its message never quotes the file's values.
type Fault struct {
	Kind         FaultKind
	Line, Column int // from 1, in characters; Column is 0 for a whole row
	Pointer      string
	Message      string
}

// Error gives the place and the cause; the caller adds the file's name.
func (f *Fault) Error() string {
	if f.Column == 0 {
		return fmt.Sprintf("line %d: %s", f.Line, f.Message)
	}
	return fmt.Sprintf("line %d, column %d: %s", f.Line, f.Column, f.Message)
}

func tooLarge(line int) *Fault {
	message := fmt.Sprintf("a record is larger than the limit of %d MiB; split it into rows", MaxSize>>20)
	return &Fault{Kind: Limit, Line: line, Message: message}
}

// ErrTooDeep refuses JSON past MaxDepth.
var ErrTooDeep = errors.New("values are nested deeper than the limit of 1000 levels")

func duplicateMessage(key []byte) string {
	return fmt.Sprintf("duplicate key %s: readers disagree about which value counts", Quote(string(key)))
}

// Quote quotes a key or a short value for a message. A long one is left out, not cut: a part of a
// secret would no longer be recognised and masked.
func Quote(text string) string {
	if length := utf8.RuneCountInString(text); length > 40 {
		return fmt.Sprintf("(a string of %d characters)", length)
	}
	return fmt.Sprintf("%q", text)
}

// unexpected explains why rest cannot stand where something else was expected, naming the usual accidents.
func unexpected(rest []byte, expected string) (FaultKind, string) {
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if bytes.HasPrefix(rest, []byte(prefix)) {
				return true
			}
		}
		return false
	}
	cause := ""
	switch {
	case len(rest) == 0:
		return CutOff, "the record is cut off: it ends where " + expected + " should follow"
	case starts("//", "/*", "#"):
		return Relaxed, "expected " + expected + ": JSON has no comments"
	case starts("'", "“", "”"):
		cause = `JSON strings take straight double quotes (")`
	case starts("True", "False", "None"):
		cause = "this is Python's spelling; JSON has true, false and null"
	case starts("nan", "inf", "undefined", "NA"):
		cause = "JSON has null for a missing value"
	case starts("\ufeff"):
		cause = "a byte order mark appears here, as when files are joined"
	case starts("\u00a0"):
		cause = "a no-break space appears here"
	case starts("\x00"):
		cause = "NUL bytes appear here, as after an interrupted write"
	case starts("```"):
		cause = "a Markdown code fence appears here"
	case starts("<<<<<<<", "=======", ">>>>>>>"):
		cause = "a merge conflict marker appears here"
	default:
		return Syntax, "expected " + expected
	}
	return Syntax, "expected " + expected + ": " + cause
}
