package query

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
)

// folder makes files of names and contents that take turns.
func folder(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		fsys[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return fsys
}

func openFolder(t *testing.T, fsys fstest.MapFS, bounds limits) (*DB, error) {
	t.Helper()
	cfg, err := config.Load(fsys)
	if err != nil {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), fsys, cfg, nil)
	if err == nil {
		db.limits = bounds
	}
	return db, err
}

func mustOpen(t *testing.T, fsys fstest.MapFS) *DB {
	t.Helper()
	db, err := openFolder(t, fsys, defaultLimits())
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// answer prints a result as "1 'a' | 2.0 NULL", or its error.
func answer(t *testing.T, db *DB, sql string) string {
	t.Helper()
	result, err := db.Select(t.Context(), sql)
	if err != nil {
		return "error: " + err.Error()
	}
	return printRows(result.Rows)
}

func printRows(rows [][]any) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for k, value := range row {
			switch value := value.(type) {
			case nil:
				cells[k] = "NULL"
			case string:
				cells[k] = "'" + value + "'"
			case float64:
				if cells[k] = fmt.Sprintf("%.6g", value); !strings.ContainsAny(cells[k], ".e") {
					cells[k] += ".0"
				}
			default:
				cells[k] = fmt.Sprint(value)
			}
		}
		lines[i] = strings.Join(cells, " ")
	}
	return strings.Join(lines, " | ")
}

// expect takes queries and their answers in turns. An error is expected by a part of its text.
func expect(t *testing.T, db *DB, queriesAndAnswers ...string) {
	t.Helper()
	for i := 0; i < len(queriesAndAnswers); i += 2 {
		sql, want := queriesAndAnswers[i], queriesAndAnswers[i+1]
		got := answer(t, db, sql)
		part, wantsError := strings.CutPrefix(want, "error: ")
		if got != want && (!wantsError || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}
