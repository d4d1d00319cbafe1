package store

import (
	"context"
	"slices"

	"pubcheck/internal/data/source"
)

// A row of totals shows in columns that no query may have named. So the loader looks for its label where such rows
// stand, and only files that have one are read again in full.
const (
	rowsSearched = 2000   // all of a table's first rows
	lastRows     = 3      // and the last of each file
	smallFile    = 50_000 // in a larger one, a label that is not at the end is a value like any other
)

type labelledRows struct {
	last  int // the last row with a label, plus one
	files map[string]bool
}

// look is shown a run of rows, of which any may be the last of its file.
func (s *labelledRows) look(first, count int, hasLabel func(i int) bool) {
	for i := 0; i < count; i++ {
		if i > 0 && first+i >= rowsSearched {
			i = max(i, count-lastRows)
		}
		if hasLabel(i) {
			s.last = first + i + 1
		}
	}
}

func (s *labelledRows) endFile(file FileRows) {
	const fewestRows = 2
	rows := file.End - file.First
	if s.last > file.First && rows >= fewestRows && (rows <= smallFile || s.last > file.End-lastRows) {
		if s.files == nil {
			s.files = map[string]bool{}
		}
		s.files[file.Path] = true
	}
}

func (f Files) findTotals(ctx context.Context, l *loader) error {
	isLabelled := l.labelled.files
	if len(isLabelled) == 0 {
		return nil
	}
	t, whole := l.table, l
	if len(l.kept) < len(t.Columns) {
		f.List = slices.DeleteFunc(slices.Clone(f.List), func(file source.File) bool { return !isLabelled[file.Path] })
		var err error
		whole, err = f.load(ctx, New(func(string) bool { return true }, t.maxBytes-t.bytes))
		if err != nil {
			return ctx.Err() // too wide or too large for a table that people total
		}
	}
	columns := slices.DeleteFunc(slices.Clone(whole.table.Columns), func(c *Column) bool {
		field := whole.fieldOf(c)
		return field == whole.file || field == whole.row || field.isConstant
	})
	unlabelled := func(file FileRows) bool { return !isLabelled[file.Path] }
	files := slices.DeleteFunc(slices.Clone(t.Files), unlabelled)
	for i, file := range slices.DeleteFunc(slices.Clone(whole.table.Files), unlabelled) {
		for _, total := range (grid{file, columns, map[int]label{}}).totals() {
			total.Row += files[i].First - file.First
			t.Totals = append(t.Totals, total)
		}
	}
	return nil
}
