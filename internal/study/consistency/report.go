package consistency

import (
	"fmt"

	"pubcheck/internal/check"
	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
)

const listedPerRule = 10

// reporter gathers the findings of one file.
type reporter struct {
	path string
	fold check.Findings
}

// place is a value in a record, standing for a number of like ones.
type place struct {
	rec     *record.Record // nil if only the line is known
	line    int
	pointer string
	count   int
}

func at(rec *record.Record, pointer string, indexes ...any) place {
	return place{rec: rec, pointer: fmt.Sprintf(pointer, indexes...), count: 1}
}

func (r *reporter) report(rule output.Rule, severity output.Severity, where place, format string, ids ...any) {
	r.fold.Add(rule.Name, where.count, listedPerRule, func() output.Finding {
		identity := fmt.Sprintln(ids...)
		for i, id := range ids {
			if text, ok := id.(string); ok {
				ids[i] = record.Quote(text)
			}
		}
		line, column := where.line, 0
		if where.rec != nil {
			line, column = where.rec.Locate(where.pointer)
		}
		return rule.Finding(severity, r.path, identity, fmt.Sprintf(format, ids...)).At(line, column, where.pointer)
	})
}

// errorf and warnf quote the arguments that are strings.
func (r *reporter) errorf(rule output.Rule, where place, format string, ids ...any) {
	r.report(rule, output.Error, where, format, ids...)
}

func (r *reporter) warnf(rule output.Rule, where place, format string, ids ...any) {
	r.report(rule, output.Warning, where, format, ids...)
}

// verbatim is an argument that is ours or a path, and needs no quotes.
type verbatim string
