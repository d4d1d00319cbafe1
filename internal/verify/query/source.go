package query

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/query/store"
)

// source is a table that statements can name.
type source struct {
	name    string
	place   string // where it is declared, for messages
	derived bool
	fill    func(context.Context, *store.Table) error

	allColumns bool          // keep every column, named or not
	shown      *virtualTable // nil until it is loaded
	err        error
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

func (s *source) fail(err error) error {
	if errors.As(err, new(*TableError)) {
		return err // the fault lies in a table that this one reads
	}
	return &TableError{Place: s.place, Table: s.name, Err: err}
}

// declare lists the tables: a study's first, unless the configuration uses their names, then the declared ones.
func (db *DB) declare(fsys fs.FS, cfg *config.Config) error {
	for _, s := range studySources(fsys) {
		if !slices.ContainsFunc(cfg.Data, func(entry config.Named[config.Table]) bool { return strings.EqualFold(entry.Name, s.name) }) {
			db.sources = append(db.sources, s)
		}
	}
	for _, entry := range cfg.Data {
		s := &source{name: entry.Name, place: fmt.Sprintf("%s:%d", cfg.Name, entry.Line)}
		if err := db.define(s, fsys, entry.Value); err != nil {
			return s.fail(err)
		}
		db.sources = append(db.sources, s)
	}
	return nil
}

func (db *DB) define(s *source, fsys fs.FS, spec config.Table) error {
	name := strings.ToLower(s.name)
	switch {
	case find(db.sources, name) != nil:
		return errors.New("another table has this name; SQL ignores the case of names")
	case name == "" || name == "json_each" || name == "json_tree" || strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, "pragma_"):
		return errors.New("SQLite keeps this name for itself; choose another")
	case spec.SQL == "":
		files, err := store.Find(fsys, spec)
		s.fill = files.Fill
		return err
	case spec.Format != "" || spec.At != "" || spec.Header != nil:
		return errors.New("format, at and header go with files, not with sql")
	}
	parsed, err := parse(spec.SQL)
	if err != nil {
		return err
	}
	db.learn(parsed)
	above := db.sources
	s.derived = true
	s.fill = func(ctx context.Context, rows *store.Table) error { return db.derive(ctx, parsed, above, rows) }
	return nil
}

// derive runs a table's query once, for the columns that are kept. SQLite leaves out the work for the others.
func (db *DB) derive(ctx context.Context, parsed statement, above []*source, rows *store.Table) error {
	from := " FROM (" + parsed.sql + ")"
	names, err := db.columnsOf(ctx, statement{sql: "SELECT *" + from, names: parsed.names}, above)
	if err != nil {
		return err
	}
	selected := []string{"NULL"}
	for _, name := range names {
		if rows.Wants(asWritten(name)) {
			selected = append(selected, quoteName(name))
		}
	}
	outer := statement{sql: "SELECT " + strings.Join(selected[min(1, len(selected)-1):], ", ") + from, names: parsed.names}
	return db.run(ctx, outer, above, func(stmt *sqlite3.Stmt) error {
		rows.Reset()
		var kept []*store.Column
		for _, name := range names {
			if column := rows.Add(asWritten(name)); column.Kept {
				kept = append(kept, column)
			}
		}
		for stmt.Step() {
			for i, column := range kept {
				value := stmt.ColumnValue(i)
				column.Set(rows.Rows, valueOf(value, value.Type()))
			}
			if err := rows.EndRow(); err != nil {
				return err
			}
		}
		return stmt.Err()
	})
}

// load reads a table, or reads it again with more columns.
func (db *DB) load(ctx context.Context, s *source) error {
	if s.shown != nil {
		db.drop(s)
	}
	if s.err != nil {
		return s.err
	}
	rows := store.New(func(name string) bool { return s.allColumns || db.names[strings.ToLower(name)] }, db.texts, db.budget)
	before := db.budget.Used()
	if !s.derived {
		db.budget.Allow(before-db.fileBytes, db.limits.fileBytes)
	}
	err := s.fill(ctx, rows)
	if err == nil {
		err = rows.Narrow()
	}
	if err != nil {
		if !db.abandoned {
			rows.Release()
		}
		if s.allColumns { // it may still do for a statement that names its columns
			s.allColumns = false
			return s.fail(err)
		}
		s.err = s.fail(err)
		return s.err
	}
	if !s.derived {
		db.fileBytes += db.budget.Used() - before
	}
	s.shown = &virtualTable{rows: rows}
	if db.conn == nil {
		return nil
	}
	return db.show(s)
}

// fileRows counts the rows that were read from files.
func (db *DB) fileRows() (count int) {
	for _, s := range db.sources {
		if s.shown != nil && !s.derived {
			count += s.shown.rows.Rows
		}
	}
	return count
}

func find(sources []*source, name string) *source {
	for _, s := range sources {
		if strings.EqualFold(s.name, name) {
			return s
		}
	}
	return nil
}

func namesOf(sources []*source) []string {
	names := make([]string, len(sources))
	for i, s := range sources {
		names[i] = s.name
	}
	return names
}
