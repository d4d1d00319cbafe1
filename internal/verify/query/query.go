// Package query runs SQL over a repository's data files, in a sandbox.
//
// A statement is parsed (syntax.go), the tables that it names are loaded with the columns that statements name
// (tables.go), it is rewritten so that no value is converted silently (rewrite.go), and an SQLite of its own runs it
// over the loaded tables (job.go).
package query

import (
	"context"
	"io/fs"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/query/store"
)

// DB is the tables of one repository. Its methods are for one goroutine at a time.
type DB struct {
	definitions []*definition
	names       map[string]bool // the names in all known statements, in lower case
	units       map[string]float64
	functions   map[string]func(string) string
	limits      limits

	steps   atomic.Int64 // of all statements
	stopped atomic.Int32 // statements that ran into a limit
}

// Plugin adds tables and functions to those of a configuration.
type Plugin struct {
	Tables []PluginTable
	// Functions take one text and give another. Their names are in lower case.
	Functions map[string]func(string) string
}

// PluginTable is a table of files that needs no declaration. A declared one of the same name takes its place.
type PluginTable struct {
	Name string
	Fill func(context.Context, *store.Table) error
}

// Open checks the declarations of the tables, and reads none. The statements are those to expect: Select takes
// others too, but may have to read files again for their columns.
func Open(_ context.Context, fsys fs.FS, cfg *config.Config, statements []string, plugins ...Plugin) (*DB, error) {
	db := &DB{names: map[string]bool{}, units: cfg.Units, limits: defaultLimits()}
	if err := db.declare(fsys, cfg, plugins); err != nil {
		return nil, err
	}
	for _, sql := range statements {
		if parsed, err := parse(sql); err == nil {
			db.learn(parsed)
		}
	}
	return db, nil
}

// Select runs one SELECT. If one of its tables cannot be made, the error is a *TableError.
func (db *DB) Select(ctx context.Context, sql string) (Result, error) {
	answer := db.SelectAll(ctx, []string{sql})[0]
	return answer.Result, answer.Err
}

// maxParallel bounds the statements that run at once, since each may take the memory limit.
const maxParallel = 4

// SelectAll runs many SELECTs side by side, and answers each.
func (db *DB) SelectAll(ctx context.Context, statements []string) []Answer {
	answers, parsed := make([]Answer, len(statements)), make([]*statement, len(statements))
	for i, sql := range statements {
		parsed[i], answers[i].Err = parse(sql)
		if answers[i].Err == nil {
			db.learn(parsed[i])
		}
	}
	jobs := make([]*job, len(statements))
	for i, s := range parsed {
		if s != nil {
			jobs[i], answers[i].Err = db.prepare(ctx, s, db.definitions, true)
		}
	}
	var group errgroup.Group
	parallel := min(runtime.GOMAXPROCS(0), maxParallel, len(jobs))
	group.SetLimit(max(parallel, 1))
	for i, j := range jobs {
		if j != nil {
			j.parallel = parallel
			group.Go(func() error {
				answers[i].Result, answers[i].Err = j.answer(ctx)
				return nil
			})
		}
	}
	_ = group.Wait() // the errors are in the answers
	return answers
}

// Tables returns the names of the tables, without reading any.
func (db *DB) Tables() []string { return namesOf(db.definitions) }

// Columns returns the names of a table's columns.
func (db *DB) Columns(ctx context.Context, name string) ([]string, error) {
	loaded, err := db.load(ctx, find(db.definitions, name), false)
	if err != nil {
		return nil, err
	}
	return loaded.rows.Names(), nil
}

// Close frees the tables.
func (db *DB) Close() error {
	for _, d := range db.definitions {
		d.loaded = nil
	}
	return nil
}
