// Package record reads rows, with their positions, from the decoded content of data files.
//
// Map and Each cut JSON and JSON Lines into records; a Scanner walks one record and checks its syntax
// in the same pass. A Table reads CSV, TSV and white-space text.
package record

// Format is the way that a file holds its JSON records.
type Format string

// The formats.
const (
	JSON  Format = "json"
	JSONL Format = "jsonl"
)

// Limits on one record.
const (
	MaxSize  = 256 << 20
	MaxDepth = 1000
)
