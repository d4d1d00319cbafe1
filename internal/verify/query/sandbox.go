package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// limits bound the work, the memory and the result of a stranger's queries. They grow with the data, so that a runaway
// query on little data ends soon. None is wall time, which a busy machine would use up on a good query.
type limits struct {
	steps, stepsPerRow int64 // for one statement, and more for each row of the largest table of files behind it
	tableBytes         int64 // for all tables together
	workBytes          int64 // for one statement to sort and group, and 16 times the bytes of its tables more
	resultBytes        int64
}

func defaultLimits() limits {
	return limits{steps: 500e6, stepsPerRow: 1000, tableBytes: 3 << 30, workBytes: 256 << 20, resultBytes: 1 << 30}
}

const (
	maxValueBytes = 128 << 20
	// All statements together get the work of this many.
	statementsOfWork = 20
	// After this many statements were stopped, no other is tried.
	maxStopped = 2
	// One step can be slow, as on a text of many megabytes. Processor time far beyond that of usual steps ends it.
	slowestStep = 120 * time.Nanosecond
	leastTime   = 10 * time.Second
)

type limitError struct{ message string }

func (e limitError) Error() string { return e.message }

// meter counts one trial's work and memory. It is SQLite's context, since SQLite asks that for an error at intervals.
type meter struct {
	context.Context
	steps, maxSteps int64
	bytes, maxBytes int64
	err             error
}

// stepsPerCheck is the interval, as go-sqlite3 sets it.
const stepsPerCheck = 1000

func (m *meter) Err() error { return m.Work(stepsPerCheck) }

func (m *meter) Work(steps int64) error {
	m.steps += steps
	if m.steps > m.maxSteps && m.err == nil {
		m.err = m.tooMuchWork()
	}
	if m.err != nil {
		return m.err
	}
	return m.Context.Err()
}

func (m *meter) Hold(bytes int64) error {
	m.bytes += bytes
	if m.bytes > m.maxBytes && m.err == nil {
		m.err = m.tooMuchMemory()
	}
	return m.err
}

func (m *meter) tooMuchWork() error {
	return limitError{fmt.Sprintf("the query passed the work limit of %d million steps; look for a recursion without an end, "+
		"a join that has no plain column on one side of an =, or too many resamples", m.maxSteps/1e6)}
}

func (m *meter) tooMuchMemory() error {
	return limitError{fmt.Sprintf("the query passed the memory limit of %d MiB; sort, group or keep fewer rows", m.maxBytes>>20)}
}

// connection is an SQLite in memory that can do nothing but read our tables.
type connection struct {
	*sqlite3.Conn
	meter   *meter
	refusal error // why the authorizer said no
}

// step is Stmt.Step, which asks the context for an error although it has done no work.
func (c *connection) step(stmt *sqlite3.Stmt) bool {
	c.meter.steps -= stepsPerCheck
	return stmt.Step()
}

func (c *connection) authorize(action sqlite3.AuthorizerActionCode, _, detail, _, _ string) sqlite3.AuthorizerReturnCode {
	switch action {
	case sqlite3.AUTH_SELECT, sqlite3.AUTH_RECURSIVE, sqlite3.AUTH_READ:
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

func (j *job) newMeter(ctx context.Context) *meter {
	const workPerTableByte, mostWorkBytes = 16, 3 << 30
	limits := j.db.limits
	m := &meter{Context: ctx, maxSteps: limits.steps + limits.stepsPerRow*int64(j.fileRows), maxBytes: limits.workBytes}
	for _, t := range j.tables {
		m.maxBytes = min(m.maxBytes+workPerTableByte*t.rows.Bytes(), mostWorkBytes)
	}
	return m
}

// guarded does some work on a new SQLite, within the limits.
func (j *job) guarded(ctx context.Context, work func(*connection) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	m := j.newMeter(running)
	switch {
	case j.db.stopped.Load() >= maxStopped:
		return errors.New("not run, because earlier queries passed the limits on work or memory; fix those first")
	case j.db.steps.Load() > statementsOfWork*m.maxSteps:
		return fmt.Errorf("not run, because the queries together passed %d times the work limit of one", statementsOfWork)
	}
	done := make(chan error, 1)
	go func() {
		err := connect(m, work)
		j.db.steps.Add(m.steps)
		done <- err
	}()
	// A step cannot be interrupted, so after a stop it is left to end by itself.
	err := await(ctx, done, max(leastTime, time.Duration(m.maxSteps)*slowestStep)*time.Duration(j.parallel), m.tooMuchWork())
	if errors.As(err, new(limitError)) {
		j.db.stopped.Add(1)
	}
	return err
}

func await(ctx context.Context, done <-chan error, processorLimit time.Duration, overrun error) error {
	start, ticker := processorTime(), time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			if processorTime()-start > processorLimit {
				return overrun
			}
		}
	}
}

func connect(m *meter, work func(*connection) error) (err error) {
	defer func() { // a panic is how SQLite says that its memory is used up
		if cause := recover(); strings.Contains(fmt.Sprint(cause), "out of memory") {
			err = m.tooMuchMemory()
		} else if cause != nil {
			err = fmt.Errorf("SQLite gave up on the query, which may be nested too deeply (%v)", cause)
		}
	}()
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(m.Context, m.maxBytes), ":memory:")
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }() // it is in memory, so nothing can be lost
	c := &connection{Conn: conn, meter: m}
	conn.Limit(sqlite3.LIMIT_ATTACHED, 0)
	conn.Limit(sqlite3.LIMIT_LENGTH, maxValueBytes)
	err = errors.Join(conn.Exec("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON"), conn.SetAuthorizer(c.authorize))
	if err != nil {
		return err
	}
	conn.SetInterrupt(m)
	if err := work(c); err != nil {
		return cmp.Or(m.Context.Err(), m.err, c.refusal, err)
	}
	return nil
}
