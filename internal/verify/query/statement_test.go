package query

import (
	"slices"
	"strings"
	"testing"
)

func TestDivisionIsReal(t *testing.T) {
	db := oneTable(t, "t.csv", "t.csv", "a/b,n\n3,2\n")
	expect(t, db,
		`SELECT 1/2, 7 / 2 * 2, CAST(7/2 AS INTEGER), 1/0, "a/b"/n, [a/b] /* a/b */ / 2, 'it''s 1/2' FROM t -- it's/`,
		"0.5 7.0 3 NULL 1.5 1.5 'it's 1/2'")
	result, err := db.Select(t.Context(), "SELECT count(*)/2 FROM t")
	if err != nil || !slices.Equal(result.Columns, []string{"count(*)/2"}) {
		t.Error(result, err)
	}
}

func TestMistakesGetASuggestion(t *testing.T) {
	db := mustOpen(t, folder("t.jsonl", `{"accuracy":1,"set":"x"}`, "pubcheck.yaml", "data: {results: t.jsonl, other: {sql: SELECT 1 AS acurasy2}}"))
	expect(t, db,
		"SELECT 1 FROM reslts", `error: no such table: reslts; did you mean "results"?`,
		"SELECT r.acurasy FROM results r", `error: no such column: r.acurasy; did you mean "accuracy"?`,
		`SELECT "acurasy" FROM results`, `error: no such column: acurasy; did you mean "accuracy"? (text goes in single quotes)`,
		"SELECT 1 FROM results JOIN other USING (accuracy)", `error: did you mean "acurasy2"?`,
		"SELECT set FROM results", `error: double quotes: "set"`,
		"SELECT stddev(accuracy) FROM results", "error: stddev_samp (divides by n - 1) or stddev_pop",
		"SELECT rocauc(1, 1)", `error: did you mean "roc_auc"?`,
		"SELECT percentile(1)", "error: write percentile(x, p [, method])",
	)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"SELECT a/b, 'x''/' FROM [t/] -- /", `WITH "a""/" AS (VALUES (1/*/*/)) SELECT date(`, "SELECT `"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		parsed, err := parse(sql)
		if err != nil || strings.Contains(sql, realDivision) {
			return
		}
		if !strings.HasPrefix(sql, asWritten(parsed.sql)) {
			t.Errorf("%q became %q", sql, parsed.sql)
		}
	})
}
