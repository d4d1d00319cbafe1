package query

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/verify/query/sqlfunc"
)

// run prepares a statement over the visible tables and hands it to consume. SQLite itself says which tables
// and columns are lacking: they are loaded, and the statement is tried again. So consume may be called twice.
func (db *DB) run(ctx context.Context, parsed statement, visible []*source, consume func(*sqlite3.Stmt) error) error {
	for {
		err := db.guarded(ctx, func() error { return db.attempt(parsed, visible, consume) })
		if err == nil || db.abandoned {
			return err
		}
		lacking := db.lacking(err, parsed, visible)
		if lacking == nil {
			return db.explain(err, parsed, visible)
		}
		if err := db.load(ctx, lacking); err != nil {
			return err
		}
	}
}

func (db *DB) attempt(parsed statement, visible []*source, consume func(*sqlite3.Stmt) error) error {
	clear(db.conn.read)
	for _, s := range db.sources {
		if s.shown != nil && db.budget.Tight() {
			s.shown.rows.Forget()
		}
	}
	stmt, _, err := db.conn.Prepare(parsed.sql)
	if err != nil {
		return err
	}
	if err = db.vet(stmt, visible); err == nil {
		err = consume(stmt)
	}
	_ = stmt.Close() // it only repeats the error of the last step
	return err
}

func (db *DB) vet(stmt *sqlite3.Stmt, visible []*source) error {
	if !stmt.ReadOnly() {
		return errNotSelect
	}
	if stmt.BindCount() > 0 {
		return errors.New(`a query has no parameters; quote a name that holds ?, :, @ or $ with "…"`)
	}
	for _, s := range db.sources[len(visible):] {
		if db.conn.read[strings.ToLower(s.name)] {
			return errBelow(s)
		}
	}
	return nil
}

func errBelow(s *source) error {
	return fmt.Errorf("table %q is not above this one; a derived table reads only those above it", s.name)
}

// lacking returns the table to load so that the failed statement gets further, or nil.
func (db *DB) lacking(err error, parsed statement, visible []*source) *source {
	if name, ok := strings.CutPrefix(sqliteMessage(err), "no such table: "); ok {
		s := find(visible, strings.TrimPrefix(name, "main."))
		if s == nil || s.shown != nil {
			return nil
		}
		s.allColumns = s.allColumns || parsed.allColumns
		return s
	}
	for _, s := range visible {
		if s.shown != nil && s.shown.missed {
			s.allColumns = true
			return s
		}
	}
	return nil
}

// columnsOf prepares a statement without running it.
func (db *DB) columnsOf(ctx context.Context, parsed statement, visible []*source) (names []string, err error) {
	var found []string
	err = db.run(ctx, parsed, visible, func(stmt *sqlite3.Stmt) error {
		found = columnNames(stmt)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// learn notes the columns that a statement may read, and drops the tables that were loaded without them.
func (db *DB) learn(parsed statement) {
	if db.abandoned {
		return
	}
	for _, name := range parsed.names {
		db.names[name] = true
	}
	for _, s := range db.sources {
		if s.shown == nil {
			continue
		}
		for _, column := range s.shown.rows.Columns {
			if !column.Kept && db.names[strings.ToLower(column.Name)] {
				db.drop(s)
				break
			}
		}
	}
}

// ensureConnection starts SQLite, or starts it again, and shows it the tables that are loaded.
func (db *DB) ensureConnection(ctx context.Context) error {
	if db.conn != nil && db.conn.memory == db.workMemory() {
		return nil
	}
	db.disconnect()
	err := recovering(func() error {
		conn, err := connect(ctx, db.workMemory())
		if err != nil {
			return err
		}
		db.conn = conn
		return sqlfunc.Register(conn.Conn, db.units, db.working)
	})
	for _, s := range db.sources {
		if err == nil && s.shown != nil {
			err = db.show(s)
		}
	}
	return err
}

func (db *DB) disconnect() {
	_ = recovering(db.Close) // after a crash there is nothing to save
	db.working.Release()
}

func (db *DB) show(s *source) error {
	shown := s.shown
	//nolint:staticcheck // the method that replaces it needs Go 1.27
	return sqlite3.CreateModule(db.conn.Conn, s.name, nil,
		func(conn *sqlite3.Conn, _, _, _ string, _ ...string) (*virtualTable, error) {
			return shown, conn.DeclareVTab(shown.declaration())
		})
}

// drop forgets a table's rows. The connection goes with them, since it knows their columns.
func (db *DB) drop(s *source) {
	db.disconnect()
	if !s.derived {
		db.fileBytes -= s.shown.rows.Bytes()
	}
	s.shown.rows.Release()
	s.shown = nil
}
