// Package query runs SQL over a repository's data files, in a sandbox.
//
// A table is read when a statement first needs it, and only the columns that statements name are kept.
package query

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/query/store"
)

// DB is the tables of one repository. It is for one goroutine at a time.
type DB struct {
	sources []*source
	names   map[string]bool // the names in all known statements, in lower case
	units   map[string]float64
	limits  limits
	texts   *store.Texts
	budget  *store.Budget
	working *store.Budget // the part that statistics hold while they gather their values

	fileBytes int64 // what the tables read from files took
	conn      *connection
	spent     time.Duration
	stopped   int  // statements that ran into a limit
	abandoned bool // a statement is still running, and owns the connection and the tables
}

// Open reads the tables that the statements use: those of the configuration, and those of a study in fsys.
// It fails on a table that cannot be made; a fault in one of the statements is left for Select to report.
// Select takes other statements too, but may have to read files again for them.
func Open(ctx context.Context, fsys fs.FS, cfg *config.Config, statements []string, _ ...Plugin) (*DB, error) {
	return open(ctx, fsys, cfg, statements, defaultLimits())
}

func open(ctx context.Context, fsys fs.FS, cfg *config.Config, statements []string, limits limits) (*DB, error) {
	db := &DB{names: map[string]bool{}, units: cfg.Units, limits: limits, budget: new(store.Budget)}
	db.texts, db.working = store.NewTexts(db.budget), db.budget.Part()
	if err := db.declare(fsys, cfg); err != nil {
		return nil, err
	}
	var valid []statement
	for _, sql := range statements {
		if parsed, err := parse(sql); err == nil {
			db.learn(parsed)
			valid = append(valid, parsed)
		}
	}
	for _, parsed := range valid {
		_, err := db.columnsOf(ctx, parsed, db.sources)
		if errors.As(err, new(*TableError)) || ctx.Err() != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	return db, nil
}

// Select runs one SELECT.
func (db *DB) Select(ctx context.Context, sql string) (Result, error) {
	parsed, err := parse(sql)
	if err != nil {
		return Result{}, err
	}
	db.learn(parsed)
	var result Result
	err = db.run(ctx, parsed, db.sources, func(stmt *sqlite3.Stmt) (err error) {
		result, err = db.collect(stmt)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	for i, name := range result.Columns {
		result.Columns[i] = asWritten(name)
	}
	for _, s := range loadedIn(parsed, db.sources) {
		result.Tables = append(result.Tables, s.name)
	}
	return result, nil
}

// SelectAll runs many SELECTs, and answers each.
func (db *DB) SelectAll(ctx context.Context, statements []string) []Answer {
	answers := make([]Answer, len(statements))
	for i, sql := range statements {
		answers[i].Result, answers[i].Err = db.Select(ctx, sql)
	}
	return answers
}

// Plugin adds tables and functions to those of a configuration.
type Plugin struct{}

func (db *DB) collect(stmt *sqlite3.Stmt) (Result, error) {
	const bytesPerRow, bytesPerValue = 48, 32
	held := db.budget.Part()
	defer held.Release()
	result := Result{Columns: columnNames(stmt)}
	for stmt.Step() {
		row := make([]any, len(result.Columns))
		if err := stmt.Columns(row...); err != nil {
			return result, err
		}
		held.Spend(bytesPerRow + bytesPerValue*len(row))
		for i := range row {
			if blob, ok := row[i].([]byte); ok {
				row[i] = string(blob)
			}
			if text, ok := row[i].(string); ok {
				held.Spend(len(text))
			}
		}
		if err := held.Err(); err != nil {
			return result, err
		}
		result.Rows = append(result.Rows, row)
	}
	return result, stmt.Err()
}

func columnNames(stmt *sqlite3.Stmt) []string {
	names := make([]string, stmt.ColumnCount())
	for i := range names {
		names[i] = stmt.ColumnName(i)
	}
	return names
}

// Tables returns the names of the tables, without reading any.
func (db *DB) Tables() []string { return namesOf(db.sources) }

// Columns returns the names of a table's columns.
func (db *DB) Columns(ctx context.Context, name string) ([]string, error) {
	return db.columnsOf(ctx, statement{sql: "SELECT * FROM " + quoteName(name)}, db.sources)
}

// Close frees SQLite's memory.
func (db *DB) Close() error {
	if db.conn == nil || db.abandoned {
		return nil
	}
	conn := db.conn
	db.conn = nil
	return conn.Close()
}
