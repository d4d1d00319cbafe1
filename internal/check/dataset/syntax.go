package dataset

import (
	"errors"
	"io"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// checkSyntax returns the reader of a data file that no entry names, or nil for any other part.
func checkSyntax(release *check.Release, part unwrap.Part) func(io.Reader) error {
	read := &reading{judgeFault: func(kind record.FaultKind) (output.Severity, bool) { return judgeWithoutSchema(part.Path, kind) }}
	format := source.FormatOf(part.Path)
	var run func(io.Reader) error
	switch {
	case part.Rows || part.Unread || source.IsInstalled(part.Path):
		return nil
	case format == source.JSON:
		run = read.checkDocument
	case format == source.JSONL:
		read.options, run = record.Options{Format: record.JSONL, Pieces: true}, read.run
	case format == source.CSV || format == source.TSV:
		run = func(content io.Reader) error { return read.checkTable(format, content) }
	default:
		return nil
	}
	return func(content io.Reader) error {
		defer read.found.report(release, part.Path)
		return run(content)
	}
}

func (r *reading) checkDocument(content io.Reader) error {
	r.options = record.Options{Format: record.JSON, Pieces: true, SkipValid: true}
	holdsLines, content := source.HoldsLines(content)
	if holdsLines {
		r.options.Format = record.JSONL
		r.addOwn(&malformed, output.Warning, 2, "", "the file holds JSON Lines, which readers of JSON refuse; name it .jsonl")
	}
	return r.run(content)
}

func (r *reading) checkTable(format *source.Format, content io.Reader) error {
	table, err := format.OpenTable(content)
	for ; !errors.Is(err, io.EOF); _, err = table.Next() {
		if fault, ok := errors.AsType[*record.Fault](err); ok {
			err = r.addFault(&r.found, fault)
		}
		if err != nil || table.Columns == nil {
			return err
		}
		table.SkipRegular()
	}
	return nil
}

// judgeWithoutSchema gives a warning, or nothing, where the fault may be meant.
func judgeWithoutSchema(name string, kind record.FaultKind) (severity output.Severity, reported bool) {
	lower := strings.ToLower(name)
	isSettings := strings.Contains(lower, "config") || strings.Contains(lower, "settings")
	switch {
	case kind == record.Header || kind == record.Encoding: // these matter only once the table is read as data
		return output.Warning, false
	case !source.IsData(name) && kind != record.NonFinite: // no tool's configuration has a NaN
		return output.Warning, kind != record.Relaxed
	case source.IsFixture(name), kind == record.Relaxed && isSettings:
		return output.Warning, true
	}
	return output.Error, true
}
