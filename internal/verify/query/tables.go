package query

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/verify/query/store"
)

// definition is a table that statements can name. It has fill, or it is derived by a statement from those above it.
type definition struct {
	name  string
	place string // where it is declared, for messages

	fill     func(context.Context, *store.Table) error
	warnings func() []string

	derived *statement
	above   []*definition

	loaded *table
	err    error
}

// table is a loaded table. Nothing changes it, so that statements can share it.
type table struct {
	rows    *store.Table
	columns []output
	history
	trials map[trial]*store.Table // those in which the rows differ

	whole      bool // all columns were kept
	knownNames int  // how many names statements had when it was loaded
}

// history is what a result should know of how its tables came about.
type history struct {
	files     []string // the tables that were read from files
	fileRows  int      // of the largest of them
	warnings  []string
	notes     []string
	totals    string // describes a row of totals that is among the rows
	resampled bool
}

func (t *table) in(which trial) *store.Table {
	if rows := t.trials[which]; rows != nil {
		return rows
	}
	return t.rows
}

// TableError says that a table could not be made: its declaration, one of its files or its query is at fault.
type TableError struct {
	Place string // the configuration's name and line, if the table is declared
	Table string
	Err   error
}

func (e *TableError) Error() string {
	return strings.TrimPrefix(fmt.Sprintf("%s: table %q: %v", e.Place, e.Table, e.Err), ": ")
}

func (e *TableError) Unwrap() error { return e.Err }

func (d *definition) fail(err error) error {
	if errors.As(err, new(*TableError)) {
		return err // the fault lies in a table that this one reads
	}
	return &TableError{Place: d.place, Table: d.name, Err: err}
}

// declare lists the tables: those of plugins first, unless the configuration uses their names.
func (db *DB) declare(fsys fs.FS, cfg *config.Config, plugins []Plugin) error {
	db.functions = map[string]func(string) string{}
	for _, plugin := range plugins {
		maps.Copy(db.functions, plugin.Functions)
		for _, t := range plugin.Tables {
			takesName := func(entry config.Named[config.Table]) bool { return strings.EqualFold(entry.Name, t.Name) }
			if !slices.ContainsFunc(cfg.Data, takesName) {
				db.definitions = append(db.definitions, &definition{name: t.Name, fill: t.Fill})
			}
		}
	}
	for _, entry := range cfg.Data {
		d := &definition{name: entry.Name, place: fmt.Sprintf("%s:%d", cfg.Name, entry.Line)}
		if err := db.define(d, fsys, entry.Value); err != nil {
			return d.fail(err)
		}
		db.definitions = append(db.definitions, d)
	}
	return nil
}

func isReservedTable(name string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains([]string{"", "json_each", "json_tree"}, name) ||
		slices.ContainsFunc([]string{"sqlite_", "pragma_", "#"}, hasPrefix)
}

func (db *DB) define(d *definition, fsys fs.FS, spec config.Table) (err error) {
	switch {
	case find(db.definitions, d.name) != nil:
		return errors.New("another table has this name; SQL ignores the case of names")
	case isReservedTable(strings.ToLower(d.name)):
		return errors.New("SQLite keeps this name for itself; choose another")
	case spec.SQL == "":
		return d.findFiles(fsys, spec)
	case !reflect.ValueOf(spec.Reading).IsZero():
		return errors.New("format, at, header, separator, pattern and types go with files, not with sql")
	}
	d.above = db.definitions
	d.derived, err = parse(spec.SQL)
	if err == nil {
		db.learn(d.derived)
	}
	return err
}

func (d *definition) findFiles(fsys fs.FS, spec config.Table) error {
	from, err := source.New(spec.Files, source.Options(spec.Reading))
	if err != nil {
		return err
	}
	list, err := from.Find(fsys)
	d.fill = store.Files{FS: fsys, Source: from, List: list}.Fill
	d.warnings = func() (warnings []string) {
		for _, miss := range from.Overlooked(fsys, list) {
			warnings = append(warnings, fmt.Sprintf("table %q: %s", d.name, miss.Message))
		}
		if doubled := source.Doubled(list); len(doubled) > 0 {
			warnings = append(warnings, fmt.Sprintf("table %q reads %s both compressed and not, so rows may count twice",
				d.name, someOf(doubled)))
		}
		return warnings
	}
	return err
}

// learn notes the columns that a statement may read.
func (db *DB) learn(s *statement) {
	for _, name := range s.names {
		db.names[name] = true
	}
}

// prepare loads the tables of a statement. If its result is read in full, so are those behind its stars.
func (db *DB) prepare(ctx context.Context, s *statement, visible []*definition, readInFull bool) (*job, error) {
	j := &job{db: db, statement: s, visible: visible, tables: map[string]*table{}, parallel: 1}
	whole := s.exposesStar || readInFull && s.tree != nil && s.tree.hasStar()
	for _, name := range s.tables {
		d := find(visible, name)
		if d == nil {
			continue // SQLite will say so
		}
		loaded, err := db.load(ctx, d, whole)
		if err != nil {
			return nil, err
		}
		j.tables[name] = loaded
		j.inherit(loaded.history)
	}
	return j, nil
}

func (h *history) inherit(from history) {
	add := func(to, more []string) []string {
		for _, text := range more {
			if !slices.Contains(to, text) {
				to = append(to, text)
			}
		}
		return to
	}
	h.files, h.warnings, h.notes = add(h.files, from.files), add(h.warnings, from.warnings), add(h.notes, from.notes)
	h.fileRows = max(h.fileRows, from.fileRows)
	h.resampled = h.resampled || from.resampled
	if h.totals == "" {
		h.totals = from.totals
	}
}

// load returns a table, which it reads if it has not yet, or not with all the columns that are now needed.
func (db *DB) load(ctx context.Context, d *definition, whole bool) (*table, error) {
	if d.err != nil || d.loaded != nil && db.serves(d.loaded, whole) {
		return d.loaded, d.err
	}
	whole = whole || d.loaded != nil && d.loaded.whole
	d.loaded = nil
	wanted := func(name string) bool { return whole || db.names[strings.ToLower(name)] }
	read := db.readFiles
	if d.derived != nil {
		read = db.derive
	}
	loaded, err := read(ctx, d, wanted, whole)
	if err == nil {
		loaded.whole, loaded.knownNames = whole, len(db.names)
		d.loaded = loaded
		return loaded, nil
	}
	if errors.Is(err, store.ErrTooLarge) {
		err = fmt.Errorf("the tables passed the memory limit of %d MiB; name fewer columns or files", db.limits.tableBytes>>20)
	}
	if !whole { // otherwise it may still do for a statement that names its columns
		d.err = d.fail(err)
	}
	return nil, d.fail(err)
}

// serves reports whether a table has the values of all columns that statements name, or of all.
func (db *DB) serves(t *table, whole bool) bool {
	if t.whole || !whole && t.knownNames == len(db.names) {
		return true
	}
	return !t.rows.Narrowed && !slices.ContainsFunc(t.rows.Columns, func(c *store.Column) bool {
		return !c.Kept && (whole || db.names[strings.ToLower(c.Name)])
	})
}

// freeBytes is what the loaded tables leave of their limit.
func (db *DB) freeBytes() int64 {
	free := db.limits.tableBytes
	for _, d := range db.definitions {
		if d.loaded != nil {
			free -= d.loaded.rows.Bytes()
		}
	}
	return free
}

func (db *DB) readFiles(ctx context.Context, d *definition, wanted func(string) bool, _ bool) (*table, error) {
	rows := store.New(wanted, db.freeBytes())
	if err := d.fill(ctx, rows); err != nil {
		return nil, err
	}
	if err := rows.Finish(); err != nil {
		return nil, err
	}
	t := &table{rows: rows, history: history{files: []string{d.name}, fileRows: rows.Rows, totals: describeTotals(rows)}}
	for _, column := range rows.Columns {
		own := []*store.Column{column}
		t.columns = append(t.columns, tableColumn(column, flow{origins: own, inputs: own}))
	}
	if d.warnings != nil {
		t.warnings = d.warnings()
	}
	if empty := rows.EmptyFiles(); len(empty) > 0 {
		t.warnings = append(t.warnings, fmt.Sprintf("table %q has no rows from %s", d.name, someOf(empty)))
	}
	t.nameNearMisses(d.name)
	if t.totals != "" {
		t.trials = map[trial]*store.Table{withoutTotals: rows.WithoutTotals()}
	}
	return t, nil
}

func (t *table) nameNearMisses(name string) {
	var first store.FileRows
	others := -1
	for _, file := range slices.Backward(t.rows.Files) {
		if file.NearMisses.Count > 0 {
			first, others = file, others+file.NearMisses.Count
		}
	}
	miss, more := first.NearMisses, ""
	if others > 0 {
		more = fmt.Sprintf(" (and %d more)", others)
	}
	switch {
	case miss.Line > 0:
		t.warnings = append(t.warnings, fmt.Sprintf(`table %q has no row for %s:%d, since the pattern does not take a number of %s%s; `+
			`widen its groups, as to \S+`, name, first.Path, miss.Line, record.Quote(miss.Text), more))
	case miss.Count > 0: // only a note, since it may be a key such as "meta"
		t.notes = append(t.notes, fmt.Sprintf("table %q has no row for %s in %s%s, which lacks the rest of at",
			name, record.Quote(miss.Text), first.Path, more))
	}
}

// tableColumn adds to a flow what the stored values show.
func tableColumn(column *store.Column, f flow) output {
	f.affinity = affinity(column)
	if !column.Holds(store.Text) {
		f.text = false
	}
	if !column.Holds(store.Int) && !column.Holds(store.Float) {
		f.number = false
	}
	return output{name: strings.ToLower(column.Name), flow: f}
}

// derive runs a table's query, for the columns that are kept. SQLite leaves out the work for the others.
func (db *DB) derive(ctx context.Context, d *definition, wanted func(string) bool, whole bool) (*table, error) {
	j, err := db.prepare(ctx, d.derived, d.above, whole)
	if err != nil {
		return nil, err
	}
	j.wanted, j.maxBytes = wanted, db.freeBytes()
	return j.run(ctx)
}

// someOf lists the first few of some files.
func someOf(paths []string) string {
	const shown = 5
	if len(paths) > shown {
		return fmt.Sprintf("%s and %d more files", strings.Join(paths[:shown], ", "), len(paths)-shown)
	}
	return strings.Join(paths, ", ")
}

func find(definitions []*definition, name string) *definition {
	for _, d := range definitions {
		if strings.EqualFold(d.name, name) {
			return d
		}
	}
	return nil
}

func namesOf(definitions []*definition) []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.name
	}
	return names
}
