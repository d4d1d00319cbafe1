package store

import (
	"fmt"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
)

// field is a column while it is filled from files. It stores numbers until a cell is none, and then cells as written.
// The values that it is given carry their text, if they had one, whatever their kind.
type field struct {
	*Column
	origin     string
	wanted     source.Type
	isName     bool // its values are parts of paths, or keys
	isConstant bool // within a file

	asText    bool
	converted bool  // a cell was stored as a number or as NULL
	ambiguous error // about the first number that can be read in two ways
}

func (f *field) put(row int, value Value) error {
	switch {
	case f.wanted == source.Number || f.wanted == source.Boolean:
		return f.putDeclared(row, value)
	case f.asText || value.notes&keepsText != 0:
		f.putAsText(row, value)
	default:
		f.converted = f.converted || value.Kind != Text && (value.Kind != Null || value.Text != "")
		f.set(row, value)
	}
	return nil
}

func (f *field) putAsText(row int, value Value) {
	const bytesPerRegional = 100
	f.asText, f.ambiguous = true, nil
	text := value.Text
	if text == "" && value.Kind == Null {
		return
	} else if text == "" {
		text = value.String()
	}
	if _, known := f.regional[text]; value.notes&regional != 0 && !known {
		if f.regional == nil {
			f.regional = map[string]Value{}
		}
		number := Value{Kind: value.Kind, bits: value.bits}
		if !number.IsNumber() {
			number = TextValue(strings.Clone(text))
		}
		f.regional[strings.Clone(text)] = number
		f.bytes += bytesPerRegional
	}
	f.set(row, TextValue(text))
}

var answers = map[string]bool{"yes": true, "y": true, "t": true, "no": false, "n": false, "f": false}

func (f *field) putDeclared(row int, value Value) error {
	written, wanted := value.Text, "a number"
	if value.Kind == Text {
		value, _ = Read(written)
	}
	fits := value.Kind != Text
	if f.wanted == source.Boolean {
		if answer, known := answers[strings.ToLower(strings.TrimSpace(written))]; known {
			value = TruthValue(answer)
		}
		wanted, fits = "true or false", value.Kind == Null || value.Number() == 0 || value.Number() == 1
	}
	if !fits {
		return fmt.Errorf("types says that %s is %s, but a row has %s; correct the cell, or take the column out of types",
			record.Quote(f.Name), wanted, record.Quote(value.String()))
	}
	f.set(row, value)
	return nil
}

// settleTypes gives each column its type. It is false if the files must be read again for one of them.
func (l *loader) settleTypes() (settled bool) {
	settled = true
	for _, f := range l.kept {
		f.declared = f.wanted != source.Untyped
		versions := !f.declared && !f.asText && !f.Holds(Text) && f.holdsVersions()
		if f.asText || versions {
			l.asText[f.Name] = true
			settled = settled && !f.converted
		}
	}
	for _, f := range l.kept {
		switch {
		case !settled:
		case f.wanted == source.Text:
			f.Type = Words
		default:
			f.Classify()
		}
		if f.isName && f.Type == NumberText {
			f.Type = Mixed // which a result shows as written
		}
	}
	return settled
}

// numberValue reads a JSON number, which a file wrote as some text. NaN is NULL.
func numberValue(number, written string) Value {
	value, spelling := readDigits(number)
	switch spelling {
	case Word:
		value, _ = Read(number)
	case Code: // too long for an integer
		value.notes = keepsText
	}
	value.Text = written
	return value
}
