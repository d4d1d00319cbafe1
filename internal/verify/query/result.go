package query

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
