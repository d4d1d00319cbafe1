package record

import (
	"strconv"

	"pubcheck/internal/text/position"
)

// Record is one JSON value of a file. Its syntax is not yet checked: a Scanner does that while it
// reads, and Err or Faults explains a failure.
type Record struct {
	// Raw has no white space round it. It belongs to the reader, and is reused after the batch.
	Raw          []byte
	Line, Column int
	// Keys holds what the {name} segments of Options.At matched, in order.
	Keys []string
	// Indexed has bit i set if Keys[i] is an index of an array.
	Indexed uint64

	Base    string // the pointer to the record, or to its array
	Element int    // from 1 in that array; 0 if the record is no element
}

// Pointer is the record's place in its JSON document; "" for a whole document or line.
func (r *Record) Pointer() string {
	if r.Element == 0 {
		return r.Base
	}
	return r.Base + "/" + strconv.Itoa(r.Element-1)
}

// Position gives the line and column in the file of an offset in Raw.
func (r *Record) Position(offset int) (line, column int) {
	return position.Advance(r.Line, r.Column, r.Raw[:offset])
}

// Locate gives the line and column in the file of the value at a pointer into Raw, or of the nearest
// value above it.
func (r *Record) Locate(pointer string) (line, column int) {
	_, offset := Find(r.Raw, pointer)
	return r.Position(offset)
}

// Faults lists where the record departs from JSON: its first 100 NaNs and duplicate keys, and last
// the fault, if any, past which it cannot be read.
func (r *Record) Faults() []*Fault {
	var s Scanner
	if s.Valid(r.Raw) {
		return nil
	}
	return r.faults(s.marks)
}

// Err returns the first *Fault that makes the record unreadable or ambiguous, or nil. NaN and
// Infinity pass.
func (r *Record) Err() error {
	var s Scanner
	s.Valid(r.Raw)
	for _, m := range s.marks {
		if m.kind != NonFinite {
			return r.fault(m)
		}
	}
	return nil
}

func (r *Record) fault(m mark) *Fault { return r.faults([]mark{m})[0] }

func (r *Record) faults(marks []mark) []*Fault {
	l := locator{Scanner: Scanner{data: r.Raw}, pending: marks}
	l.walk()
	faults := make([]*Fault, len(marks))
	line, column, offset := r.Line, r.Column, 0
	for i, m := range marks {
		line, column = position.Advance(line, column, r.Raw[offset:m.offset])
		faults[i], offset = &Fault{m.kind, line, column, r.Pointer(), m.message}, m.offset
		if i < len(l.pointers) && m.kind != Limit {
			faults[i].Pointer += l.pointers[i]
		}
	}
	return faults
}
