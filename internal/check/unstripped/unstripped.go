// Package unstripped finds text in the fields that the strip rules say to remove.
package unstripped

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// The remedy is the same for all, and a raw file has thousands.
const listedPerPointer = 1

var rule = output.Rule{
	Check: "page-text", Name: "unstripped-field",
	About:  "A field that a seal, hash or drop rule of pubcheck.yaml names still holds text.",
	Remedy: "Publish what strip makes of the file, and keep the raw one out of the release and its history.",
}

// New returns the check. names gives all the paths by which a rule may name a file.
func New(names func(path string) []string) check.Check {
	return check.Check{
		Rules: []output.Rule{rule}, Leaks: true,
		Start: func(release *check.Release) (check.Examiner, error) {
			rules, err := field.Compile(release.Config)
			if err != nil || len(rules.Pointers) == 0 {
				return check.Examiner{}, err
			}
			return check.Examiner{Want: func(file tree.File, part unwrap.Part) func(io.Reader) error {
				if part.Kind != unwrap.Content || !edit.Editable(part.Path) {
					return nil
				}
				member := part.Path[strings.LastIndexByte(part.Path, '!')+1:]
				cursor := rules.For(append(names(member), part.Path)...)
				if cursor.Removal() == nil {
					return nil
				}
				e := &examination{path: part.Path, commit: file.Commit, rules: cursor}
				return func(content io.Reader) error {
					defer release.ReportAll(&e.fold)
					return e.read(content)
				}
			}}, nil
		},
	}
}

// examination is the check of one part.
type examination struct {
	edit.Reader
	path, commit string
	rules        *field.Cursor
	walker       field.Walker
	piece        *edit.Piece
	fold         check.Findings
	broken       error // the first record that could not be read
}

func (e *examination) read(content io.Reader) error {
	e.walker.Start(e.rules, e.visit)
	err := edit.Content(content, e.path, nil, edit.Options{NewEditor: func() edit.Editor { return e }})
	if err == nil {
		err = e.broken
	}
	if _, broken := errors.AsType[*record.Fault](err); broken {
		return fmt.Errorf("cannot be searched for page text: %w", err)
	}
	return err
}

func (e *examination) Splits(path record.Path, kind record.Kind, _ []byte) bool {
	return e.rules.Splits(path, kind)
}

func (e *examination) Edit(_ []byte, piece *edit.Piece) ([]byte, error) {
	e.piece = piece
	if err := e.walker.Walk(piece); e.broken == nil {
		e.broken = err
	}
	return nil, nil
}

func (e *examination) visit(v *field.Value) error {
	if v.Finding == field.Unruled || v.Finding == field.Undecided || !holdsText(v) {
		return nil
	}
	e.fold.Add(v.Rule.Text, 1, listedPerPointer, func() output.Finding {
		line, column := e.piece.Position(v.Offset)
		if e.piece.Cells {
			column = 0
		}
		message := fmt.Sprintf("the field holds text, although a strip rule says to %s %s", v.Rule.Action, v.Rule.Text)
		finding := rule.Finding(output.Error, e.path, v.Rule.Text, message).At(line, column, v.Path.Pointer())
		finding.Commit = e.commit
		return finding
	})
	return nil
}

// holdsText takes any string in a field that a rule names. Where a pointer ends before that, at a
// value of another type, it takes only a long one: a short one may be a status.
func holdsText(v *field.Value) (found bool) {
	onTheWay := v.Finding == field.Misfit && !v.Last
	field.Texts(v.Raw, func(text []byte) { found = found || !onTheWay || len(text) >= field.LongText })
	return found
}
