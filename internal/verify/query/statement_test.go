package query

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/config"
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

// everyConstruct has statements over the table t(a, b) with all that SQLite's grammar allows in a SELECT.
var everyConstruct = []string{
	"SELECT ALL a x, b AS 'y', t.*, main.t.a, -a, - 1, ~a, NOT a = b, x'00', 1e-3, .5, 0x1e+1, 1_000 FROM main.t NOT INDEXED",
	"SELECT a ISNULL, a NOTNULL, a NOT NULL, a IS NOT DISTINCT FROM b, a IS NOT TRUE, a NOT BETWEEN 1 AND 2 AND b FROM t",
	"SELECT a NOT LIKE 'x' ESCAPE '!', a GLOB 'b', a REGEXP 'c', a || b COLLATE nocase, '[1]' ->> 0, 1 << 2 | 3 FROM t",
	"SELECT a IN (), a NOT IN (1, 'x'), (a, b) IN (SELECT a, b FROM t), (a, b) = (SELECT 1, 2), (a, b) < (2, 3) FROM t",
	"SELECT CASE a WHEN 1 THEN 2 END, CASE WHEN a THEN 1 ELSE 0 END, CAST(a AS DECIMAL(3, 1)), iif(a, b), iif(a, 1, b, 2, 3) FROM t",
	"SELECT count(), count(*) FILTER (WHERE a) OVER w, group_concat(DISTINCT a ORDER BY b DESC NULLS LAST) FROM t WINDOW w AS (ORDER BY a)",
	"SELECT sum(a) OVER (w ROWS BETWEEN (1) PRECEDING AND CURRENT ROW EXCLUDE TIES), lag(a, 1, b) OVER w FROM t WINDOW w AS (PARTITION BY b)",
	"WITH u AS (SELECT * FROM v), v(x) AS NOT MATERIALIZED (VALUES (1), (2)) SELECT x IN u FROM u LIMIT 1, 2",
	"SELECT 1 FROM (t NATURAL LEFT OUTER JOIN t u) CROSS JOIN json_each('[1]') j JOIN (SELECT 1) w ON 1 LIMIT 1 OFFSET 0",
	"SELECT a, b + 1 FROM t UNION SELECT b, a FROM t EXCEPT VALUES (7, 7) UNION SELECT 1, 1 ORDER BY a, b + 1 DESC",
	"SELECT (a) filter, (max(b)) over, (avg(a)), count(ALL a) FROM t GROUP BY 1 HAVING EXISTS (SELECT * FROM t) ORDER BY (1) COLLATE binary",
	`SELECT "a + 1" FROM (SELECT a + 1 FROM t) WHERE "a + 1" > 0`,
	"SELECT * FROM t ORDER BY 1, 2",
}

func TestEveryConstructGivesTheSameOnTextAndOnNumbers(t *testing.T) {
	numbers := oneTable(t, "t.jsonl", "t.jsonl", `{"a":10,"b":2}`+"\n"+`{"a":9,"b":0}`)
	texts := oneTable(t, "t.jsonl", "t.jsonl", `{"a":"10","b":"2"}`+"\n"+`{"a":"9","b":"0"}`)
	for _, sql := range everyConstruct {
		want, got := answer(t, numbers, sql), answer(t, texts, sql)
		if strings.HasPrefix(want, "error") || strings.ReplaceAll(got, "'", "") != strings.ReplaceAll(want, "'", "") {
			t.Errorf("%s\n on numbers %s\n on text    %s", sql, want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range append(everyConstruct, "SELECT a/b, 'x''/' FROM [t/] -- /", "SELECT `") {
		f.Add(seed)
	}
	cfg := &config.Config{Data: []config.Named[config.Table]{{Name: "t", Value: config.Table{Files: []string{"t.csv"}}}}}
	db, err := Open(f.Context(), folder("t.csv", "a,b\nTrue,1\nFalse,N/A\n"), cfg, nil)
	if err != nil {
		f.Fatal(err)
	}
	db.limits.steps = 1e5
	f.Fuzz(func(t *testing.T, sql string) {
		// Whatever SQLite takes, the parser and the rewriter must take too.
		_, err := db.Select(t.Context(), sql)
		db.stopped.Store(0)
		db.steps.Store(0)
		if errors.Is(err, errNotConverted) || err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
		if parsed, _ := parse(sql); parsed != nil && parsed.unparsed != nil {
			_ = connect(&meter{Context: t.Context(), maxSteps: 1e6, maxBytes: 64 << 20}, func(c *connection) error {
				if _, err := c.columnsOf(parsed.sql); err == nil {
					t.Errorf("%s: %v", sql, parsed.unparsed)
				}
				return nil
			})
		}
	})
}
