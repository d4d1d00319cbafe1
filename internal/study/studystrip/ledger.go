package studystrip

import (
	"io"
	"math"

	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
	"pubcheck/internal/strip"
	"pubcheck/internal/study"
)

// ledgerSummary is all that is published of a ledger: no money, and no text that could quote it.
type ledgerSummary struct {
	Requests     int     `json:"requests"`
	InputTokens  float64 `json:"inputTokens"`
	OutputTokens float64 `json:"outputTokens"`
}

func summariseLedgers(job *strip.Job, out io.Writer) error {
	var summary ledgerSummary
	for _, name := range job.Sources() {
		// The writer of a call ledger trims it from the front, and skips broken lines itself.
		isStrict := study.Locate(name).Kind == study.LabelLedgerFile
		err := job.Read(name, func(content io.Reader) error {
			return record.Each(content, record.Options{Format: record.JSONL}, func(rec *record.Record) error {
				err := rec.Err()
				if err != nil && isStrict {
					return err
				}
				if err != nil || !summary.add(rec.Raw) {
					job.Notice("", "left out: a line of a ledger that has neither a type nor a time, and is not counted")
				}
				return nil
			})
		})
		if err != nil {
			return err
		}
	}
	return output.WriteJSON(out, summary)
}

// add counts a line of either kind of ledger, and reports whether it was one.
func (s *ledgerSummary) add(line []byte) bool {
	var event string
	var call bool
	var input, output float64
	for key, value := range record.Members(line) {
		switch string(key) {
		case "type":
			event = string(record.Unquote(value))
		case "t":
			call = record.KindOf(value) == record.Number
		case "inputTokens":
			input = tokens(value)
		case "outputTokens":
			output = tokens(value)
		}
	}
	// A labelling ledger's task lines repeat the sums of its requests.
	if call || event == "request" {
		s.Requests++
		s.InputTokens += input
		s.OutputTokens += output
	}
	return call || event != ""
}

func tokens(value []byte) float64 {
	if n := record.Float(value); n >= 0 && n <= 1<<53 {
		return math.Round(n)
	}
	return 0
}
