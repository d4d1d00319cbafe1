package query

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const (
	maxStatementBytes = 1 << 20
	maxValueBytes     = 128 << 20
)

// limits bound what a stranger's queries can take. They grow with the data, so that a runaway query on little data ends soon.
type limits struct {
	fileBytes      int64         // the tables that are read from files
	workBytes      int64         // see workMemory
	time           time.Duration // for one statement
	timePerMillion time.Duration // more, for each million rows that were read from files
}

func defaultLimits() limits {
	return limits{fileBytes: 2 << 30, workBytes: 256 << 20, time: 15 * time.Second, timePerMillion: 30 * time.Second}
}

// workMemory is what SQLite may take to sort and group. As much again is for derived tables, indexes,
// the values under a statistic, and a result.
func (db *DB) workMemory() int64 {
	const perFileByte, mostSteps = 16, 12
	return db.limits.workBytes * min(1+perFileByte*db.fileBytes/db.limits.workBytes, mostSteps)
}

const (
	// All statements together get the time of this many.
	statementsOfTime = 20
	// After this many statements were stopped, no other is tried.
	maxStopped = 2
	// SQLite looks at the clock between steps. A single step that overruns by this much is left behind.
	grace = time.Second
)

// connection is an SQLite in memory that can do nothing but read our tables.
type connection struct {
	*sqlite3.Conn
	memory  int64
	refusal error           // why the authorizer said no
	read    map[string]bool // the tables of the statement last prepared, in lower case
}

func connect(ctx context.Context, memory int64) (*connection, error) {
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, memory), ":memory:")
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn, memory: memory, read: map[string]bool{}}
	conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	conn.Limit(sqlite3.LIMIT_LENGTH, maxValueBytes)
	return c, errors.Join(conn.Exec("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON"), conn.SetAuthorizer(c.authorize))
}

func (c *connection) authorize(action sqlite3.AuthorizerActionCode, subject, detail, _, _ string) sqlite3.AuthorizerReturnCode {
	switch action {
	case sqlite3.AUTH_SELECT, sqlite3.AUTH_RECURSIVE:
		return sqlite3.AUTH_OK
	case sqlite3.AUTH_READ:
		c.read[strings.ToLower(subject)] = true
		return sqlite3.AUTH_OK
	case sqlite3.AUTH_FUNCTION:
		switch strings.ToLower(detail) {
		case "random", "randomblob", "current_date", "current_time", "current_timestamp":
			c.refusal = fmt.Errorf("%s is not allowed: it gives another result on each run", detail)
		default:
			return sqlite3.AUTH_OK
		}
	default:
		c.refusal = fmt.Errorf("%w: no PRAGMA, no ATTACH and no change to a table", errNotSelect)
	}
	return sqlite3.AUTH_DENY
}

// guarded runs work on SQLite within the limits on time and memory.
func (db *DB) guarded(ctx context.Context, work func() error) error {
	limit := db.limits.time + time.Duration(float64(db.limits.timePerMillion)*float64(db.fileRows())/1e6).Truncate(time.Second)
	switch {
	case db.abandoned || db.stopped >= maxStopped:
		return errors.New("not run, because earlier queries passed the limits on time or memory; mend those first")
	case db.spent > statementsOfTime*limit:
		return fmt.Errorf("not run, because the queries together passed the time limit of %s", statementsOfTime*limit)
	}
	if err := db.ensureConnection(ctx); err != nil {
		return err
	}
	db.budget.Allow(db.fileBytes, db.workMemory())
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer func(start time.Time) { db.spent += time.Since(start) }(time.Now())
	db.conn.SetInterrupt(timed)
	db.conn.refusal = nil

	done := make(chan error, 1)
	go func() { done <- recovering(work) }()
	var err error
	select {
	case err = <-done:
	case <-timed.Done():
		select {
		case err = <-done:
		case <-time.After(grace):
			db.abandoned, err = true, timed.Err()
		}
	}

	var crash crashError
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case timed.Err() != nil:
		db.stopped++
		return fmt.Errorf("the query passed the time limit of %s; look for a recursion without an end, "+
			"or a join that has no plain column on one side of an =", limit)
	case errors.As(err, &crash):
		db.stopped++
		db.disconnect()
		if crash.outOfMemory() {
			return fmt.Errorf("the query passed the memory limit of %d MiB; sort, group or keep fewer rows", db.workMemory()>>20)
		}
	case db.conn.refusal != nil:
		return db.conn.refusal
	}
	return err
}

// crashError is a panic under SQLite, which is how it says that its memory is used up. The connection is lost.
type crashError struct{ cause any }

func (e crashError) Error() string {
	return fmt.Sprintf("SQLite gave up on the query, which may be nested too deeply (%v)", e.cause)
}

func (e crashError) outOfMemory() bool { return strings.Contains(fmt.Sprint(e.cause), "out of memory") }

func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = crashError{cause}
		}
	}()
	return work()
}
