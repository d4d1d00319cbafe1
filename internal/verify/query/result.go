package query

import (
	"context"
	"math"

	"pubcheck/internal/verify/query/store"
)

// Result is the answer to a SELECT.
type Result struct {
	Columns []string
	Rows    [][]any // a value is nil, an int64, a float64 or a string

	Tables   []string // the tables of files that it read, also through derived tables
	Warnings []string // files whose rows may be missing from it
	Notes    []string // how many rows each statistic skipped

	margins map[position]float64
	written map[position]string
}

type position struct{ row, column int }

// Margin is how far a resampled value may lie from that of another run, in the value's unit. It is 0 for other values.
func (r Result) Margin(row, column int) float64 { return r.margins[position{row, column}] }

// Written is the text from which a value was read, such as True for 1 or N/A for NULL, or "" if it was no text.
func (r Result) Written(row, column int) string { return r.written[position{row, column}] }

// Answer is a result, or why there is none.
type Answer struct {
	Result
	Err error
}

func (j *job) answer(ctx context.Context) (Result, error) {
	t, err := j.run(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Columns: t.rows.Names(), Tables: t.files, Warnings: t.warnings, Notes: t.notes}
	showsNumbers := make([]bool, len(t.columns))
	for i, column := range t.columns {
		showsNumbers[i] = column.showsNumbers()
	}
	for row := range t.rows.Rows {
		values := make([]any, len(t.columns))
		for i, column := range t.rows.Columns {
			value := column.Get(row)
			if value.Kind == store.Text && showsNumbers[i] {
				result.written = with(result.written, position{row, i}, value.Text)
				value, _ = t.columns[i].read(value.Text)
			}
			values[i] = value.Any()
		}
		result.Rows = append(result.Rows, values)
	}
	for which, shifted := range t.trials {
		if which > asWritten {
			result.widenMargins(t.rows, shifted)
		}
	}
	return result, nil
}

func with[V any](values map[position]V, at position, value V) map[position]V {
	if values == nil {
		values = map[position]V{}
	}
	values[at] = value
	return values
}

// widenMargins notes how far each value moved with the resampled ones. Rows that changed places tell nothing.
func (r *Result) widenMargins(rows, shifted *store.Table) {
	for row := 0; row < rows.Rows && rows.Rows == shifted.Rows; row++ {
		distances, isSameRow := make([]float64, len(rows.Columns)), true
		for i, column := range rows.Columns {
			a, b := column.Get(row), shifted.Columns[i].Get(row)
			if a.Kind == store.Float && b.Kind == store.Float {
				distances[i] = math.Abs(a.Float() - b.Float())
			}
			isSameRow = isSameRow && a.Text == b.Text
		}
		for i, distance := range distances {
			if isSameRow && distance > r.Margin(row, i) && !math.IsInf(distance, 0) {
				r.margins = with(r.margins, position{row, i}, distance)
			}
		}
	}
}
