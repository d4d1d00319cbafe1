package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// column makes the table t(id, x) of a CSV file, with the derived table d beside it.
func column(t *testing.T, name string, cells ...string) *DB {
	t.Helper()
	rows := "id," + name + "\n"
	for i, cell := range cells {
		rows += fmt.Sprintf("r%d,%s\n", i+1, cell)
	}
	return mustOpen(t, folder("t.csv", rows, "pubcheck.yaml", "data: {t: t.csv, d: {sql: 'SELECT *, "+name+" AS y FROM t'}}"))
}

func TestTrueAndFalseAreOneAndZero(t *testing.T) {
	expect(t, column(t, "ok", "True", "False", "True", "N/A"),
		"SELECT count(*) FROM t WHERE ok", "2",
		"SELECT count(*) FROM d WHERE NOT y", "1",
		"SELECT ok FROM t", "1 | 0 | 1 | NULL",
		"SELECT sum(ok), count(ok), avg(ok = 1), sum(ok IS TRUE), sum(ok = FALSE), sum(iif(ok, 1, 0)), min(ok) FROM t", "2 3 0.666667 2 1 2 0",
		"SELECT roc_auc(ok, _row), f1(ok, 1) FROM t WHERE ok NOT NULL", "0.5 0.8",
		"SELECT count(*) FROM t WHERE ok = 'true'", "error: write ok = 1",
	)
	shards := mustOpen(t, folder("a.csv", "id,ok\n1,True\n2,FALSE\n", "b.jsonl", `{"id":3,"ok":true}`,
		"pubcheck.yaml", "data: {t: [a.csv, b.jsonl], a: a.csv, b: b.jsonl}"))
	expect(t, shards,
		"SELECT count(*) FROM t GROUP BY ok", "1 | 2",
		"SELECT count(DISTINCT ok) FROM t", "2",
		"SELECT count(*) FROM (SELECT ok FROM a UNION SELECT ok FROM b)", "2",
		"SELECT count(*) FROM a JOIN b ON a.ok = b.ok", "1",
		"SELECT count(*) FROM a WHERE ok IN (SELECT ok FROM b)", "1",
		"SELECT count(*) FROM a JOIN b USING (ok)", "error: join them with ON",
		"SELECT count(*) FROM t WHERE ok = 'True'", "error: write ok = 1",
	)
}

func TestCellsCompareWithTextAsTheyAreWritten(t *testing.T) {
	expect(t, column(t, "ok", "True", "False", "True"),
		"SELECT sum(ok = 'True'), sum(y <> 'True'), sum(y IN ('True')), sum(ok LIKE 't%'), sum(lower(y) = 'false') FROM d", "2 1 2 2 1",
		"SELECT sum(CASE y WHEN 'True' THEN 1 END), max(CAST(ok AS TEXT)) FROM d", "2 'True'",
		"SELECT accuracy(ok, 'True'), max(ok) = 'True', sum(nullif(ok, 0) = 'True') FROM t", "0.666667 1 2",
		"SELECT count(*) FROM (SELECT ok FROM t UNION SELECT 1) WHERE ok = 'True'", "1",
		"SELECT y, count(*) FROM d GROUP BY 1", "'False' 1 | 'True' 2",
		"SELECT count(*) FROM t JOIN (SELECT 'True' AS ok) USING (ok)", "2",
	)
	expect(t, column(t, "ms", "9", "N/A", "100", "-"),
		"SELECT sum(ms = 'N/A'), sum(y <> 'N/A'), sum(ms <> 9), sum(coalesce(ms, '') = '-'), avg(nullif(y, '-')) FROM d", "1 3 3 1 54.5",
		"SELECT sum(ifnull(ms, 0) = 'N/A') FROM t", "error: write IS NULL",
		"SELECT sum(ms IS NULL), sum(ms = 'N/A'), sum(ms = '-'), count(ms), avg(coalesce(ms, 1)) FROM t", "0 1 1 4 27.75",
		"SELECT sum(ms >= 'N/A') FROM t", "error: 'N/A' is no number",
	)
}

func TestWordsForMissingAreNull(t *testing.T) {
	for _, word := range []string{"", "NA", "N/A", "#N/A", "None", "-", "#DIV/0!", "NULL", "<NA>"} {
		expect(t, column(t, "x", "9.5", word, "100", "10.5"),
			"SELECT min(x), max(y), avg(100 * x), count(x), sum(x IS NULL), sum(y > 10), sum(coalesce(x, 1)) FROM d", "9.5 100 4000.0 3 1 2 121.0",
			"SELECT x FROM t ORDER BY x", "NULL | 9.5 | 10.5 | 100",
			"SELECT id FROM (SELECT *, rank() OVER (ORDER BY y DESC) AS place FROM d) WHERE place = 1", "'r3'",
			"SELECT avg(CAST(x AS REAL)), sum(x BETWEEN 10 AND 200), sum(x = 100.0), json_group_array(x) FROM t", "40.0 2 1 '[9.5,null,100,10.5]'",
		)
	}
	expect(t, oneTable(t, "t.csv", "t.csv", "id;x\na;9,5\nb;N/A\nc;10,25\n"), "SELECT max(x), sum(x), sum(x = 9.5) FROM t", "10.25 19.75 1")
}

func TestNumbersInJSONStringsAreNumbers(t *testing.T) {
	db := mustOpen(t, folder("t.json", `[{"id":"9","x":"5400.8","v":7},{"id":"10","x":"8.40","v":"7"}]`, "u.csv", "id,w\n10,1\n",
		"pubcheck.yaml", "data: {t: t.json, u: u.csv}"))
	expect(t, db,
		"SELECT id, x FROM t ORDER BY 1", "9 5400.8 | 10 8.4",
		"SELECT sum(x = 8.4), sum(x = '8.40'), sum(id LIKE '1%'), count(DISTINCT v), sum(v = 7) FROM t", "1 1 1 1 2",
		"SELECT x FROM t JOIN u USING (id)", "8.4",
		"SELECT x FROM t JOIN (SELECT 20 / 2 AS id) USING (id)", "8.4",
		"SELECT x FROM t JOIN u ON t.id = u.id - 1.0", "5400.8",
	)
	if result, err := db.Select(t.Context(), "SELECT x FROM t"); err != nil || result.Written(1, 0) != "8.40" {
		t.Error(result, err)
	}
}

func TestWhatTextAndNumberAnswerDifferentlyIsRefused(t *testing.T) {
	const differs = `error: t.jsonl, row 1 has "7" and "7.0"`
	const rows = `{"gold":"7","pred":"7.0","same":"7","day":"20231201"}` + "\n" + `{"gold":"12","pred":"5","same":"7.0"}`
	expect(t, oneTable(t, "t.jsonl", "t.jsonl", rows),
		"SELECT avg(gold = pred) FROM t", differs,
		"SELECT accuracy(gold, pred) FROM t", differs,
		"SELECT avg(number(gold) = number(pred)), avg(gold = same) FROM t", "0.5 0.5",
		"SELECT sum(day > '2024') FROM t", "error: write 2024 without quotes, or CAST(day AS TEXT)",
		"SELECT sum(day < '20240101'), sum(CAST(day AS TEXT) > '2024') FROM t", "1 0")
}

func TestNumbersInArraysOfStringsAreNumbers(t *testing.T) {
	expect(t, oneTable(t, "t.jsonl", "t.jsonl", `{"v":["9","10","N/A"]}`),
		"SELECT min(value), max(value), avg(value), sum(value = 9), sum(value = '9') FROM t, json_each(v)", "9 10 9.5 1 1",
		"SELECT key, value AS x FROM t, json_each(v) ORDER BY x DESC LIMIT 1", "1 '10'",
		"SELECT v ->> 1 > 9 FROM t", "1")
}

func TestYesAndNoAreNotTakenForZero(t *testing.T) {
	const declare = "error: declare types: {ok: boolean}"
	expect(t, column(t, "ok", "yes", "No"),
		"SELECT sum(ok = 1) FROM t", declare, "SELECT avg(y) FROM d", declare, "SELECT sum(ok = 'yes') FROM t", "1")
}

func TestInfinity(t *testing.T) {
	for _, db := range []*DB{
		column(t, "x", "1", "inf", "3", "-Infinity"),
		oneTable(t, "t.json", "t.json", `[{"x":1},{"x":Infinity},{"x":3},{"x":"-inf"}]`),
	} {
		expect(t, db,
			"SELECT max(x) > 1e308, min(x) < -1e308, count(x), median(x), sum(x) FROM t", "1 1 4 2.0 NULL",
			"SELECT sum(x) OVER (ROWS 0 PRECEDING) FROM t LIMIT 1 OFFSET 2", "3.0")
	}
}

func TestCodesStayDistinct(t *testing.T) {
	const long = "1800000000000000000"
	for _, db := range []*DB{
		column(t, "x", long+"2", "5", long+"1"),
		oneTable(t, "t.json", "t.json", `[{"x":`+long+`2},{"x":5},{"x":`+long+`1}]`),
	} {
		expect(t, db,
			"SELECT count(DISTINCT x), min(x), max(x), sum(x = "+long+"1), sum(x > 6) FROM t", "3 '5' '"+long+"2' 1 2",
			"SELECT _row FROM t ORDER BY x", "2 | 3 | 1",
			"SELECT count(*) FROM t a JOIN t b USING (x)", "3")
	}
	expect(t, column(t, "x", "007", "7", "010"), "SELECT count(DISTINCT x), sum(x = 7), max(x) FROM t", "3 1 '010'")
	expect(t, column(t, "python", "3.1", "3.10", "3.9"),
		"SELECT count(DISTINCT python), sum(python = '3.10'), sum(python = 3.10) FROM t", "3 1 1",
		"SELECT python FROM t", "'3.1' | '3.10' | '3.9'")
	const unclear = "error: has both 3.1 and 3.10"
	expect(t, column(t, "x", "3.9", "3.10", "3.11"), "SELECT x FROM t WHERE x <> 3.1", "'3.9' | '3.10' | '3.11'")
	expect(t, oneTable(t, "t.yaml", "t.yaml", "- {python: 3.1, x: 0.50}\n- {python: 3.10, x: 0.75}"),
		"SELECT count(DISTINCT python), min(x) FROM t", "2 0.5")
	expect(t, column(t, "x", "3.1", "3.10", "3.8"),
		"SELECT max(x), sum(x = 3.1), sum(x = (SELECT min(x) FROM t)) FROM t", "3.8 2 2",
		"SELECT count(DISTINCT x) FROM t", unclear,
		"SELECT count(*) FROM d GROUP BY y", unclear,
		"SELECT count(*) FROM t WHERE x = '3.10'", unclear,
		"SELECT count(*) FROM t JOIN d USING (x)", unclear)
	expect(t, column(t, "x", "0.50", "0.25", "1", "1.0"), "SELECT count(DISTINCT x) FROM t", "3")
}

func TestAWordAmongNumbersStopsOrderingAndCalculating(t *testing.T) {
	db := column(t, "x", "9", "timeout", "10.0", "N/A")
	for _, use := range []string{"max(x)", "avg(y)", "sum(2 * x)", "sum(y > 5)", "sum(NOT x)", "round(y)", "CAST(x AS REAL)", "median(x)"} {
		expect(t, db, "SELECT "+use+" FROM d", `error: "timeout" in column "x" (t.csv, row 2) is not a number; leave it out`)
	}
	expect(t, db,
		"SELECT x FROM t ORDER BY 1", `error: "timeout"`,
		"SELECT max(x), avg(x) FROM t WHERE x <> 'timeout'", "10.0 9.5",
		"SELECT max(nullif(y, 'timeout')), max(number(x)), sum(x = 10), sum(x = 'timeout'), accuracy(x, 10) FROM d", "10.0 10.0 1 1 0.25",
	)
	expect(t, column(t, "x", "9%", "10%"), "SELECT max(x) FROM t", "error: number(x)", "SELECT max(number(x)) FROM t", "0.1")
}

func TestMostlyTextStaysText(t *testing.T) {
	expect(t, column(t, "x", "1.2.3", "1.10", "main"),
		"SELECT x FROM t WHERE x > '1' ORDER BY x", "'1.10' | '1.2.3' | 'main'",
		"SELECT count(*) FROM t WHERE x", `error: "1.2.3" in column "x"`,
		"SELECT count(*) FROM t WHERE x > 1", `error: "1.2.3" in column "x"`,
		"SELECT printf('%s: %5.1f%%', id, x) FROM t", `error: "main" in column "x"`,
		"SELECT CAST('7b' AS INTEGER)", "7",
		"SELECT CAST('1,234' AS INTEGER)", "error: is not a number",
	)
}

func TestNumbersAmongManyWordsAreNotOrderedAsText(t *testing.T) {
	expect(t, column(t, "ms", "timeout", "9", "timeout", "100", "timeout"),
		"SELECT max(ms) FROM t WHERE ms <> 'timeout'", "error: read them with number",
		"SELECT max(number(ms)) FROM t", "100.0")
	expect(t, column(t, "x", "9 ms", "100 ms"),
		"SELECT max(x) FROM t", "error: read them with number",
		"SELECT max(number(x)) FROM t", "100.0",
		"SELECT x FROM t ORDER BY x", "'100 ms' | '9 ms'")
}

func TestALogNamesTheLinesThatItsPatternNearlyMatches(t *testing.T) {
	const data = `data: {t: {files: a.log, pattern: 'loss (?P<loss>[\d.]+)'}}`
	db := mustOpen(t, folder("a.log", "loss 2.5\nthe loss function\nloss nan\nloss -1\n", "pubcheck.yaml", data))
	result, err := db.Select(t.Context(), "SELECT avg(loss) FROM t")
	if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], `a.log:3, since the pattern does not take a number of "loss nan" (and 1 more)`) {
		t.Error(result, err)
	}
	expect(t, mustOpen(t, folder("a.log", "loss 1e-05\n", "pubcheck.yaml", data)),
		"SELECT loss FROM t", `error: a.log:1: the pattern takes only "1" of a number`)
}

func TestAKeyThatLacksTheRestOfAtIsNamed(t *testing.T) {
	db := mustOpen(t, folder("a.json", `{"a":{"r":[1]},"b":{"error":"crash"},"day":3}`,
		"pubcheck.yaml", `data: {t: {files: a.json, at: "/{m}/r"}}`))
	result, err := db.Select(t.Context(), "SELECT avg(value) FROM t")
	if err != nil || len(result.Notes) != 1 || !strings.Contains(result.Notes[0], `no row for "/b" in a.json,`) {
		t.Error(result, err)
	}
}

func TestDeclaredTypes(t *testing.T) {
	const rows = "a,b,c,d\n3.1,3.1,yes,1\n3.10,3.10,No,x\n10,N/A,,2\n"
	typed := func(types string) *DB { return oneTable(t, "{files: t.csv, types: {"+types+"}}", "t.csv", rows) }
	expect(t, typed("a: text, B: number, c: boolean"),
		"SELECT count(DISTINCT a), max(a), count(DISTINCT b), avg(c) FROM t", "3 '3.10' 1 0.5")
	expect(t, typed("d: number"), "SELECT sum(d) FROM t", `error: t.csv:3: types says that "d" is a number, but a row has "x"`)
	expect(t, typed("a: boolean"), "SELECT sum(a) FROM t", "error: is true or false")
	expect(t, typed("aa: text"), "SELECT 1 FROM t", `error: types names "aa", which is no column`)
}

func TestRowsOfTotalsAreNotAggregatedWithTheirRows(t *testing.T) {
	for name, content := range map[string]string{
		"t.csv":  "model,n,hits\na,100,80\nb,50,10\nTotal,150,90\n",
		"t.json": `[{"model":"a","n":100,"hits":80},{"model":"b","n":50,"hits":10},{"model":"Total","n":150,"hits":90}]`,
	} {
		data := "data: {t: " + name + `, d: {sql: SELECT n AS m FROM t}, own: {sql: "SELECT * FROM t WHERE model <> 'Total'"}}`
		mixed := `error: aggregates the row "Total" (` + name + `, row 3) with the rows that it totals`
		for sql, want := range map[string]string{
			"SELECT count(*) FROM t":           mixed,
			"SELECT max(n) FROM t":             mixed,
			"SELECT avg(m) FROM d":             mixed,
			"SELECT n / sum(n) OVER () FROM t": mixed,
			"SELECT sum(s) FROM (SELECT sum(n) AS s FROM t GROUP BY model)":                        mixed,
			"SELECT sum(n) FROM t WHERE model <> 'a'":                                              mixed,
			"SELECT sum(n) FROM t WHERE model <> 'Total'":                                          "150",
			"SELECT sum(n) FROM own":                                                               "150",
			"SELECT sum(n) FROM t WHERE model = 'Total'":                                           "150",
			"SELECT sum(n) FROM t WHERE _row < (SELECT max(_row) FROM t)":                          "150",
			"SELECT sum(n) FROM t GROUP BY model":                                                  "150 | 100 | 50",
			"SELECT sum(iif(model = 'Total', 0, n)), sum(n) FILTER (WHERE model = 'Total') FROM t": "150 150",
			"SELECT sum(a.n) / b.n FROM t a, t b WHERE a.model = 'b' AND b.model = 'Total'":        "0.333333",
		} {
			expect(t, mustOpen(t, folder(name, content, "pubcheck.yaml", data)), sql, want)
		}
	}
	expect(t, oneTable(t, "t.csv", "t.csv", "task,n,m\na,3,1\nb,4,5\n,7,6\n"), "SELECT sum(n) FROM t", `error: WHERE "task" IS NOT NULL`)
	expect(t, oneTable(t, "t.csv", "t.csv", "task,n\nsum,3\nsort,4\nall,9\n"), "SELECT sum(n) FROM t", "16")
}

func TestWhichRowsAreTotals(t *testing.T) {
	for rows, want := range map[string]string{
		"a,100,80 b,100,60 Total,200,140":                           "Total",
		"TOTAL:,30,0.9 a,10,0.2 b,20,0.4":                           "TOTAL:",
		"0,a,0.51 1,b,0.62 2,c,0.70 3,Average,0.61":                 "Average",
		"a,71.234 b,60.111 Mean,65.7":                               "Mean",
		"a,81 b,62 c,10 d,12 Average,41":                            "Average",
		"x,a,1 x,b,5 y,a,3 y,b,4 x,total,6 y,total,7":               "total total",
		"a,1 b,5 Subtotal,6 c,3 d,4 Subtotal,7 Total,13":            "Subtotal Subtotal Total",
		"a,0.8 b,0.6 c,0.1 mean,0.5 std,0.36":                       "mean std",
		"a,1 b,2 Total,3":                                           "Total",
		"a,100 Total,100":                                           "Total",
		"a,1,1,2 b,0,2,2 All,1,3,4":                                 "All",
		"a,33% b,33% c,33% Итого,100%":                              "Итого",
		"a,0.5,10 b,0.9,30 overall,0.8,40":                          "overall",
		"a,10,1.5 b,20,2.25 ,30,3.75":                               "(none)",
		"2020,10 2021,25 ,35":                                       "(none)",
		"a,10,1.5 b,20,2.25 ,30,2":                                  "",
		"a,10 b,20 Total,31":                                        "",
		"a,2 b,4 total,6 a,3 b,5 total,9 a,3 b,4 total,2":           "",
		"a,2 b,4 h0_total_persistence,6":                            "",
		"a,5 subtotal,5 b,7 c,9":                                    "",
		"cls,1 max,0 mean,1":                                        "",
		"max,2,0.61 min,4,0.43 mean,6,0.58":                         "",
		"some,1,0.2 few,2,0.3 all,3,0.9":                            "",
		"a,100,0.31 b,100,0.42 all-MiniLM,100,0.77 totally,200,0.1": "",
	} {
		lines := strings.Fields(rows)
		header := strings.Join([]string{"a", "b", "c", "d"}[:strings.Count(lines[0], ",")+1], ",")
		db := oneTable(t, "t.csv", "t.csv", header+"\n"+strings.Join(lines, "\n"))
		loaded, err := db.load(t.Context(), db.definitions[0], false)
		if err != nil {
			t.Fatal(rows, err)
		}
		var labels []string
		for _, total := range loaded.rows.Totals {
			labels = append(labels, cmp.Or(total.Label, "(none)"))
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%s: got %q, want %q", rows, got, want)
		}
	}
	expect(t, oneTable(t, "t.csv", "t.csv", "m,x\na,8\nb,2\nmean,5\nsd,4\n"),
		"SELECT avg(x) FROM t WHERE m <> 'mean'", `error: WHERE "m" IS NOT 'mean' AND "m" IS NOT 'sd'`)
}

func TestAFirstRowIsNotLostAsAHeader(t *testing.T) {
	for _, text := range []string{"1,0.5\n2,0.25\n", "a,x,0.5\nb,y,0.7\n", "17\n4\n"} {
		expect(t, oneTable(t, "t.csv", "t.csv", text), "SELECT count(*) FROM t", "error: seems to have no header")
	}
	for _, text := range []string{"0,1,2\n5,6,7\n", "m,2020,2021\na,5,6\n", "m,0.1,0.5,0.9\na,5,6,7\n", "Joule used\n1.5\n"} {
		expect(t, oneTable(t, "t.csv", "t.csv", text), "SELECT count(*) FROM t", "1")
	}
	expect(t, oneTable(t, "t.csv", "t.csv", "m,0.1,0.5\na,5,6\n"), `SELECT "0.5" FROM t`, "6")
}

func TestAResultSaysWhatItLacks(t *testing.T) {
	db := mustOpen(t, folder("a.jsonl", `{"ok":1}`+"\n"+`{"ok":null}`, "b.jsonl", `{"correct":0}`, "c.jsonl", "",
		"pubcheck.yaml", "data: {t: '*.jsonl', d: {sql: 'SELECT 100 * ok AS score, _file FROM t'}}"))
	const empty, lacking = `table "t" has no rows from c.jsonl`, ` needs the column "ok", which has no values in b.jsonl`
	for sql, want := range map[string][]string{
		"SELECT avg(ok) FROM t":                                      {empty, "avg(ok)" + lacking, "avg(ok) skipped 2 of 3 rows for NULL"},
		"SELECT max(score) FROM d":                                   {empty, "max(score)" + lacking, "max(score) skipped 2 of 3 rows for NULL"},
		"SELECT avg(iif(ok, 1, 0)) FROM t":                           {empty, "avg(iif(ok, 1, 0))" + lacking},
		"SELECT avg(ok) FROM t WHERE ok NOT NULL":                    {empty, "avg(ok)" + lacking},
		"SELECT avg(ok) FROM t WHERE _row = 1 AND _file = 'a.jsonl'": {empty},
	} {
		result, err := db.Select(t.Context(), sql)
		if got := slices.Concat(result.Warnings, result.Notes); err != nil || !slices.Equal(got, want) || result.Tables[0] != "t" {
			t.Errorf("%s: got %q (%v)", sql, got, err)
		}
	}
}

func TestAFileWithOnlyWordsForMissingIsNamed(t *testing.T) {
	db := mustOpen(t, folder("a.csv", "ms\n5\n", "b.csv", "ms\nN/A\n", "pubcheck.yaml", "data: {t: '*.csv'}"))
	result, err := db.Select(t.Context(), "SELECT avg(ms) FROM t")
	if err != nil || len(result.Warnings) != 1 || !strings.HasSuffix(result.Warnings[0], "no values in b.csv") {
		t.Error(result, err)
	}
}

func TestMarginsCarryIntoTheResult(t *testing.T) {
	rows := "x,y\n"
	for i := range 40 {
		rows += fmt.Sprintf("%d,%d\n", i*37%101, i*29%89)
	}
	db := mustOpen(t, folder("t.csv", rows, "pubcheck.yaml",
		"data: {t: t.csv, d: {sql: 'SELECT bootstrap_low(x, 0.95, 1000) AS low, bootstrap_high(x, 0.95, 1000) AS high FROM t'}}"))
	answers := db.SelectAll(t.Context(), []string{
		"SELECT low, high, 100 * low, (high - low) / 2, 1.5 FROM d",
		"SELECT bootstrap_low(x, 0.95, 1000), permutation_p(x, y), permutation_p(x, y) FILTER (WHERE _row < 9) FROM (SELECT * FROM t ORDER BY y)",
	})
	derived, direct := answers[0], answers[1]
	if derived.Err != nil || direct.Err != nil {
		t.Fatal(answers)
	}
	low, high := derived.Margin(0, 0), derived.Margin(0, 1)
	for i, want := range []float64{100 * low, (low + high) / 2, 0} {
		if got := derived.Margin(0, 2+i); low == 0 || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s has the margin %v, want %v", derived.Columns[2+i], got, want)
		}
	}
	if direct.Rows[0][0] != derived.Rows[0][0] || direct.Margin(0, 1) == 0 || direct.Margin(0, 2) != 0 {
		t.Error(strings.Join(direct.Columns, ", "), direct.Result)
	}
}
