package record

import (
	"errors"
	"io"
	"strings"
	"testing"
)

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestAnEndlessLineIsRefused(t *testing.T) {
	line := io.MultiReader(strings.NewReader(`{"a": "`), endless(strings.Repeat("x", 1<<20)))
	err := Each(line, Options{Format: JSONL}, func(rec *Record) error { return rec.Err() })
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Kind != Limit {
		t.Errorf("got %v", err)
	}
}
