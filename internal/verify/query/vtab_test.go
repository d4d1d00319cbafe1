package query

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"pgregory.net/rapid"

	"pubcheck/internal/verify/query/store"
)

// Our indexes and orders must never change an answer: the same rows in SQLite's own tables are the judge.
func TestAnswersEqualThoseOfOrdinaryTables(t *testing.T) {
	pools := [][]string{
		{`"a"`, `"B"`, `"b"`, `""`, `"é"`, "null"},
		{`"7"`, `"007"`, `"7.0"`, `"a"`, "null"},
		{"7", "0", "-3", "null"},
		{"7.0", "0.5", "-0.0", "null"},
		{"9007199254740993", "9007199254740992", "7"},
		{"7", `"7"`, `"a"`, "0.5", "null"},
	}
	queries := []string{
		"SELECT a._row, b._row FROM a JOIN b ON a.x = b.x ORDER BY 1, 2",
		"SELECT a._row, b._row FROM a LEFT JOIN b ON a.x = b.y AND a.y IS b.x ORDER BY 1, 2",
		"SELECT a._row, b._row FROM a FULL JOIN b USING (x, y) ORDER BY 1, 2",
		"SELECT a._row, b._row FROM a JOIN b ON a.x = b.x COLLATE NOCASE OR a.y = b.y ORDER BY 1, 2",
		"SELECT _row, (SELECT count(*) FROM b WHERE b.x = a.y || '') FROM a ORDER BY 1",
		"SELECT _row FROM a WHERE x IN (SELECT y FROM b) OR y IN (7, 'a') ORDER BY 1",
		"SELECT _row FROM a WHERE x = 7 OR y = '7' ORDER BY 1",
		"SELECT _row FROM a WHERE x = 'a' ORDER BY y DESC, _row",
		"SELECT _row FROM a ORDER BY x, y DESC, _row DESC",
		"SELECT _row FROM a ORDER BY x COLLATE NOCASE, y NULLS LAST, _row",
		"SELECT min(_row), count(*) FROM a GROUP BY x, y ORDER BY 1",
		"SELECT min(_row), count(*) FROM a GROUP BY x COLLATE NOCASE ORDER BY 1",
		"SELECT min(a._row), count(*) FROM a JOIN b USING (y) GROUP BY b.x ORDER BY 1, 2",
		"SELECT count(*) FROM (SELECT DISTINCT x, y FROM a)",
		"SELECT _row, rank() OVER (PARTITION BY x ORDER BY y DESC) FROM a ORDER BY 1",
	}
	rapid.Check(t, func(r *rapid.T) {
		files, inserts := folder("pubcheck.yaml", "data: {a: a.jsonl, b: b.jsonl}"), ""
		for _, name := range []string{"a", "b"} {
			x, y := rapid.SampledFrom(rapid.SampledFrom(pools).Draw(r, "kind")), rapid.SampledFrom(rapid.SampledFrom(pools).Draw(r, "kind"))
			var lines string
			for row := range rapid.IntRange(1, 9).Draw(r, "rows") {
				x, y := x.Draw(r, "x"), y.Draw(r, "y")
				lines += fmt.Sprintf(`{"x":%s,"y":%s}`+"\n", x, y)
				inserts += strings.ReplaceAll(fmt.Sprintf("INSERT INTO %s VALUES (%s, %s, '', %d);", name, x, y, row+1), `"`, "'")
			}
			files[name+".jsonl"] = folder("", lines)[""]
		}
		db := mustOpen(t, files)
		answer(t, db, queries[1])
		for _, d := range db.definitions {
			for _, column := range d.loaded.rows.Columns {
				column.Typing = store.Typing{Type: store.Words} // so that nothing is converted
			}
		}
		plain, err := sqlite3.Open(":memory:")
		if err != nil {
			r.Fatal(err)
		}
		defer func() { _, _ = plain.Close(), db.Close() }()
		for _, d := range db.definitions {
			inserts = strings.Replace((&virtualTable{rows: d.loaded.rows}).declaration(), "x(", d.name+"(", 1) + ";" + inserts
		}
		if err := plain.Exec(inserts); err != nil {
			r.Fatal(err)
		}
		for _, sql := range queries {
			stmt, _, err := plain.Prepare(sql)
			if err != nil {
				r.Fatal(err)
			}
			var want [][]any
			for stmt.Step() {
				want = append(want, make([]any, stmt.ColumnCount()))
				err = errors.Join(err, stmt.Columns(want[len(want)-1]...))
			}
			if got := answer(t, db, sql); err != nil || stmt.Close() != nil || got != printRows(want) {
				r.Fatalf("%s\n%s\n got %s\nwant %s (%v)", inserts, sql, got, printRows(want), err)
			}
		}
	})
}

// A quadratic plan would take billions of steps here, and end at the work limit. As numbers, these ids are all infinity.
func TestLargeJoinsUseAnIndex(t *testing.T) {
	const count = 40_000
	var rows strings.Builder
	for i := range count {
		fmt.Fprintf(&rows, `{"id":"1e9%05d","n":%d,"half":%d}`+"\n", i*7%count, i, i%2)
	}
	db := mustOpen(t, folder("t.jsonl", rows.String(), "pubcheck.yaml", "data: {t: t.jsonl, u: {sql: 'SELECT id, n, half FROM t'}}"))
	for _, sql := range []string{
		"SELECT count(*) FROM t JOIN u USING (half, id)",
		"SELECT count(u.n) FROM t LEFT JOIN u ON u.n = t.n + 0 WHERE u.half >= 0",
		"SELECT count(*) FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.id = t.id)",
		"SELECT count(*) FROM t JOIN (SELECT id, max(n) FROM u GROUP BY id) USING (id)",
		"SELECT count(*) FROM (SELECT id, max(n) FROM t GROUP BY id) JOIN (SELECT id, max(n) FROM u GROUP BY id) USING (id)",
		"SELECT 2 * count(*) FROM t JOIN u USING (id) WHERE t.half = 1 AND u.half = 1",
	} {
		expect(t, db, sql, fmt.Sprint(count))
	}
}

// Groups must never change an answer: the same statement over a subquery, which is not grouped, is the judge.
func TestGroupsGiveTheAnswersOfRows(t *testing.T) {
	queries := []string{
		"SELECT k, count(*), count(x), sum(x), avg(x), total(n), median(x), min(x), max(n) FROM %s GROUP BY k",
		"SELECT upper(k) AS u, percentile(x, 75), stddev_samp(n) FROM %s WHERE ok GROUP BY u HAVING count(*) > 1 ORDER BY sum(n), u",
		"SELECT avg(ok), sum(ok = 'True'), avg(x) FILTER (WHERE k = 'a'), accuracy(ok, k = 'a'), max(x) - min(x) FROM %s",
		"SELECT count(*), sum(x), max(x) FROM %s WHERE k = 'nobody'",
		"SELECT ok, pearson(x, n), sum(t.n) / count(*) FROM %s GROUP BY 1 ORDER BY 1 DESC",
	}
	rapid.Check(t, func(r *rapid.T) {
		rows := "k,ok,x,n\n"
		for range rapid.IntRange(100, 130).Draw(r, "rows") {
			for _, pool := range [][]string{{"a,", "A,", "b,", ","}, {"True,", "False,"}, {"0.5,", "2,", "-7.25,", "N/A,"}, {"1\n", "30\n", "\n"}} {
				rows += rapid.SampledFrom(pool).Draw(r, "cell")
			}
		}
		db := oneTable(t, "t.csv", "t.csv", rows)
		for _, sql := range queries {
			got, want := answer(t, db, fmt.Sprintf(sql, "t")), answer(t, db, fmt.Sprintf(sql, "(SELECT * FROM t) t"))
			parsed, _ := parse(fmt.Sprintf(sql, "t"))
			plan, _ := rewrite(parsed, map[string]*table{"t": db.definitions[0].loaded}, false)
			if got != want || strings.HasPrefix(got, "error") || len(plan.groupings) != 1 {
				r.Fatalf("%s\n got %s\nwant %s", plan.sql, got, want)
			}
		}
	})
}
