package cli

import (
	"fmt"
	"io/fs"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/study/tables"
	"pubcheck/internal/verify/query"
)

// listTables stands in place of SQL, as in SQLite's shell.
const listTables = ".tables"

func queryCommand() command {
	return command{
		name: "query", args: "SQL [DIR]", summary: "run SQL over the tables of pubcheck.yaml, to draft a claim",
		help: `Runs one SELECT over the tables under data in pubcheck.yaml, and prints the result. A study also
has the tables tasks, labels, gold, rows and report. The query sees the same files and functions
as a claim does. Write .tables in place of the SQL to list the tables and their columns.

Keys, addresses and home folders are masked in every format. In CSV, a text that a spreadsheet
would take for a formula gets an apostrophe before it.`,
		formats: []string{"table", "json", "csv", "text"},
		run:     runQuery,
	}
}

func runQuery(in *invocation) (output.Exit, error) {
	subject, err := in.session().OpenFolder(in.folder(1))
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.Close()
	for _, gap := range subject.Unread {
		in.warn(fmt.Sprintf("warning: no table can hold %s: %s", gap.Path, gap.Reason))
	}
	result, err := in.answer(subject.FS(), subject.Config, in.args[0])
	if err != nil {
		return output.Unfinished, err
	}
	for _, warning := range result.Warnings {
		in.warn("warning: " + warning)
	}
	for _, note := range result.Notes {
		in.warn("note: " + note)
	}
	warnOfMargins(in, result)
	return in.print(output.Grid{Columns: result.Columns, Rows: result.Rows})
}

func warnOfMargins(in *invocation, result query.Result) {
	for column, name := range result.Columns {
		widest := 0.0
		for row := range result.Rows {
			widest = max(widest, result.Margin(row, column))
		}
		if widest > 0 {
			in.warn(fmt.Sprintf("note: %s is resampled, with a Monte Carlo error of up to ±%.2g", name, widest))
		}
	}
}

func (in *invocation) answer(fsys fs.FS, cfg *config.Config, sql string) (query.Result, error) {
	db, err := query.Open(in.ctx(), fsys, cfg, nil, tables.Plugin(fsys))
	if err != nil {
		return query.Result{}, err
	}
	defer func() { _ = db.Close() }()
	if strings.TrimSpace(sql) != listTables {
		return db.Select(in.ctx(), sql)
	}
	result := query.Result{Columns: []string{"table", "columns"}}
	for _, name := range db.Tables() {
		columns, err := db.Columns(in.ctx(), name)
		if err != nil {
			return result, err
		}
		result.Rows = append(result.Rows, []any{name, strings.Join(columns, ", ")})
	}
	return result, nil
}
