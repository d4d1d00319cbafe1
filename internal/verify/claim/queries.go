package claim

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/query"
)

// Each value may become a figure, and all results are kept, so they share one limit.
const (
	maxHeld   = 256 << 20
	valueSize = 256
)

// batchSize bounds the results that exist before the limit is applied to them.
const batchSize = 16

var errTooManyValues = errors.New(
	"the queries together return more than the limit of about a million values; return only what is printed")

// unreadData is a table that could not be made, which is no fault of the claims that read it.
type unreadData struct{ error }

// queries runs each statement once, so that a second check costs no query.
type queries struct {
	open     func(context.Context) (*query.DB, error)
	db       *query.DB
	openErr  error
	expected []string
	answers  map[string]query.Answer
	held     int
}

func newQueries(fsys fs.FS, cfg *config.Config, plugins []query.Plugin) *queries {
	q := &queries{answers: map[string]query.Answer{}}
	q.open = func(ctx context.Context) (*query.DB, error) {
		return query.Open(ctx, fsys, cfg, q.expected, plugins...)
	}
	return q
}

func (q *queries) close() {
	if q.db != nil {
		_ = q.db.Close() // it is in memory, so nothing can be lost
	}
}

// expect announces a statement, so that tables are read once, with the columns of all statements.
func (q *queries) expect(sql string) {
	if !slices.Contains(q.expected, sql) {
		q.expected = append(q.expected, sql)
	}
}

// runExpected answers the announced statements, in parallel.
func (q *queries) runExpected(ctx context.Context) {
	open := slices.DeleteFunc(slices.Clone(q.expected), func(sql string) bool {
		_, known := q.answers[sql]
		return known
	})
	for batch := range slices.Chunk(open, batchSize) {
		for i, answer := range q.run(ctx, batch) {
			q.keep(batch[i], answer)
		}
	}
}

func (q *queries) answer(ctx context.Context, sql string) query.Answer {
	if _, known := q.answers[sql]; !known {
		q.keep(sql, q.run(ctx, []string{sql})[0])
	}
	return q.answers[sql]
}

func (q *queries) run(ctx context.Context, statements []string) []query.Answer {
	if q.db == nil && q.openErr == nil {
		q.db, q.openErr = q.open(ctx)
	}
	if q.openErr != nil {
		return slices.Repeat([]query.Answer{{Err: unreadData{q.openErr}}}, len(statements))
	}
	answers := q.db.SelectAll(ctx, statements)
	for i, answer := range answers {
		if errors.As(answer.Err, new(*query.TableError)) {
			answers[i].Err = unreadData{answer.Err}
		}
	}
	return answers
}

func (q *queries) keep(sql string, answer query.Answer) {
	size := 0
	for _, row := range answer.Rows {
		for _, value := range row {
			text, _ := value.(string)
			size += valueSize + len(text)
		}
	}
	if q.held+size > maxHeld {
		answer, size = query.Answer{Err: errTooManyValues}, 0
	}
	q.held += size
	q.answers[sql] = answer
}
