package dataset

import (
	"errors"
	"io"
	"sync/atomic"

	"pubcheck/internal/check"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/internal/data/source"
	"pubcheck/internal/output"
)

// Validate reports where the records of a JSON or JSON Lines file fail a schema; a JSON document is
// one record. judge gives a problem's severity, or false to leave it out, and is called from several
// goroutines. Faults of syntax are left to this package's own check.
func Validate(release *check.Release, path string, r io.Reader, rules *schema.Schema,
	judge func(schema.Problem) (output.Severity, bool),
) error {
	read := reading{options: record.Options{Format: record.JSON}, schema: rules, judge: judge}
	if source.FormatOf(path) == source.JSONL {
		read.options.Format = record.JSONL
	}
	defer read.found.report(release, path)
	return read.run(r)
}

// reading is one pass over the records of one file.
type reading struct {
	options record.Options
	schema  *schema.Schema                               // may be nil
	judge   func(schema.Problem) (output.Severity, bool) // nil makes every problem an error
	// judgeFault is nil if another reading of the file reports its syntax.
	judgeFault func(record.FaultKind) (output.Severity, bool)
	keys       []*keyList
	// linesOnly is set if the records were made from another format, so that a place within a line means nothing.
	linesOnly bool
	columns   []string // of a table in text

	found   tally
	records int
	// stopped is set if a fault kept the rest of the file from being read.
	stopped bool
	gaveUp  atomic.Bool
}

// batchResult is what a worker found in a batch.
type batchResult struct {
	found   tally
	records int
	keys    []keyList // one for each of the reading's
	unread  error
}

// run returns an error if some record was not examined, and no finding says so.
func (r *reading) run(content io.Reader) error {
	var unread error
	err := record.Map(content, r.options, r.examine, func(result *batchResult) error {
		r.found.merge(&result.found)
		r.records += result.records
		for i, list := range r.keys {
			list.merge(&result.keys[i])
		}
		if unread == nil {
			unread = result.unread
		}
		return nil
	})
	r.stopped = err != nil
	if fault := (*record.Fault)(nil); errors.As(err, &fault) {
		err = r.addFault(&r.found, fault)
	}
	if err != nil {
		return err
	}
	return unread
}

func (r *reading) examine(batch *record.Batch) (*batchResult, error) {
	result := &batchResult{records: len(batch.Records), keys: make([]keyList, len(r.keys))}
	var scanner record.Scanner
	for i := range batch.Records {
		rec := &batch.Records[i]
		readable := (r.validating() && r.schema.Accepts(rec.Raw)) || r.diagnose(rec, &scanner, result)
		for k := 0; readable && k < len(r.keys); k++ {
			result.keys[k].add(r.keys[k].key, rec, &scanner)
		}
	}
	return result, nil
}

// validating turns false once a record was given up on, since each would take as long.
func (r *reading) validating() bool { return r.schema != nil && !r.gaveUp.Load() }

// diagnose finds what is wrong with a record, and reports whether it can be read at all.
func (r *reading) diagnose(rec *record.Record, scanner *record.Scanner, result *batchResult) (readable bool) {
	note := func(err error) {
		if result.unread == nil {
			result.unread = err
		}
	}
	var faults []*record.Fault
	if !scanner.Valid(rec.Raw) {
		faults = rec.Faults()
	}
	for _, fault := range faults {
		note(r.addFault(&result.found, fault))
		if !fault.Kind.Readable() {
			return false
		}
	}
	if !r.validating() {
		return true
	}
	for _, problem := range r.schema.Diagnose(rec.Raw) {
		if problem.Keyword == schema.Undecided {
			r.gaveUp.Store(true)
			note(errors.New(problem.Message))
		} else {
			r.addProblem(&result.found, rec, problem)
		}
	}
	return true
}

// addFault counts a fault. It returns one that is only our own limit, which leaves the file unread.
func (r *reading) addFault(found *tally, fault *record.Fault) error {
	if fault.Kind == record.Limit {
		return fault
	}
	severity, reported := output.Error, fault.Kind == record.Absent
	if r.judgeFault != nil {
		severity, reported = r.judgeFault(fault.Kind)
	}
	if reported {
		found.add(likeness{rule: ruleOfFault(fault.Kind), severity: severity}, func() sighting {
			return sighting{fault.Line, fault.Column, fault.Pointer, fault.Message}
		})
	}
	return nil
}

func (r *reading) addProblem(found *tally, rec *record.Record, problem schema.Problem) {
	severity, reported := output.Error, true
	if r.judge != nil {
		severity, reported = r.judge(problem)
	}
	if !reported {
		return
	}
	kind := likeness{ruleOfProblem(problem), severity, problem.SchemaFile + "#" + problem.SchemaPointer, problem.Key}
	found.add(kind, func() sighting {
		place := sighting{line: rec.Line, pointer: rec.Pointer() + problem.Pointer, message: problem.Message}
		place.line, place.column = rec.Locate(problem.Pointer)
		if r.linesOnly {
			place.column = 0
		}
		if r.columns != nil {
			r.wordForTable(&place, rec, problem)
		}
		return place
	})
}

// addOwn counts a finding about the file as a whole.
func (r *reading) addOwn(rule *output.Rule, severity output.Severity, line int, cause, message string) {
	r.found.add(likeness{rule: rule, severity: severity, cause: cause}, func() sighting { return sighting{line: line, message: message} })
}
