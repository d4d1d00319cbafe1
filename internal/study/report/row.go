package report

import (
	"bytes"
	"fmt"
	"math"

	"pubcheck/internal/data/record"
)

// row is one result row. Its texts belong to the batch that it came in; a number that it lacks is NaN.
type row struct {
	stage, judge, rubricID, rubricVersion, taskID, split, lang, profile []byte
	itemID, needID, constraintID, decision, requestID                   []byte

	prob, grade, latency, batchSize float64
	inputTokens, outputTokens       float64
	cached, truncated, failed       bool

	// What the labels say about it.
	label     *label
	candidate *candidate // of its URL, or of the page that holds its block
}

// rowReader reads the rows of one batch. It takes only the fields that figures depend on, without allocating.
type rowReader struct {
	record.Scanner
	rows  []row
	wrong string // says which value has the wrong type
}

func (r *rowReader) read(rec *record.Record, into *row) error {
	*into = row{prob: math.NaN(), grade: math.NaN(), batchSize: 1}
	r.Reset(rec.Raw)
	r.wrong = ""
	if r.Peek() != record.Object {
		r.wrong = "a row must be an object"
	}
	for r.Enter(record.Object); r.NextKey(); {
		r.field(into)
	}
	if !r.End() || !r.Strict() {
		if err := rec.Err(); err != nil {
			return err
		}
	}
	if r.wrong == "" && (len(into.judge) == 0 || len(into.taskID) == 0) {
		r.wrong = "a row needs a judge and a taskId"
	}
	if r.wrong != "" {
		return &record.Fault{Line: rec.Line, Message: r.wrong}
	}
	return nil
}

func (r *rowReader) field(into *row) {
	switch string(r.Key()) {
	case "stage":
		into.stage = r.text()
	case "judge":
		into.judge = r.text()
	case "rubricId":
		into.rubricID = r.text()
	case "rubricVersion":
		into.rubricVersion = r.text()
	case "taskId":
		into.taskID = r.text()
	case "split":
		into.split = r.text()
	case "lang":
		into.lang = r.text()
	case "profile":
		into.profile = r.text()
	case "itemId":
		into.itemID = r.text()
	case "needId":
		into.needID = r.text()
	case "constraintId":
		into.constraintID = r.text()
	case "decision":
		into.decision = r.text()
	case "requestId":
		into.requestID = r.text()
	case "prob":
		r.number(&into.prob)
	case "grade":
		r.number(&into.grade)
	case "latencyMs":
		r.number(&into.latency)
	case "batchSize":
		r.number(&into.batchSize)
	case "cached":
		into.cached = r.flag()
	case "truncated":
		into.truncated = r.flag()
	case "error":
		value := r.Value()
		into.failed = record.KindOf(value) == record.String && len(value) > len(`""`)
	case "usage":
		r.usage(into)
	default:
		r.Value()
	}
}

func (r *rowReader) usage(into *row) {
	if !r.has(record.Object) {
		return
	}
	for r.Enter(record.Object); r.NextKey(); {
		switch string(r.Key()) {
		case "inputTokens":
			r.number(&into.inputTokens)
		case "outputTokens":
			r.number(&into.outputTokens)
		default:
			r.Value()
		}
	}
}

// has reports whether the next value is of a kind. If not, it passes over the value; null counts as absent.
func (r *rowReader) has(kind record.Kind) bool {
	found := r.Peek()
	if found == kind {
		return true
	}
	if found != record.Null {
		r.wrong = fmt.Sprintf("%s must be %s, not %s", r.Key(), kind, found)
	}
	r.Value()
	return false
}

func (r *rowReader) text() []byte {
	if r.has(record.String) {
		return r.Text()
	}
	return nil
}

func (r *rowReader) flag() bool { return r.has(record.Bool) && bytes.HasPrefix(r.Value(), []byte("t")) }

func (r *rowReader) number(into *float64) {
	if !r.has(record.Number) {
		return
	}
	*into = record.Float(r.Value())
	if math.IsNaN(*into) || math.IsInf(*into, 0) {
		r.wrong = fmt.Sprintf("%s must be a finite number; leave the key out where there is none", r.Key())
	}
}

// lookUp joins a row to the labels.
func (r *row) lookUp(known truths) (err error) {
	t := known.find(r.taskID, r.split)
	if t == nil {
		return nil
	}
	r.label, err = t.label()
	if err != nil {
		return err
	}
	switch string(r.stage) {
	case "s4":
		r.candidate = r.label.candidate(r.itemID)
	case "s6":
		blocks, err := t.blocks()
		r.candidate = blocks[string(r.itemID)]
		return err
	}
	return nil
}
