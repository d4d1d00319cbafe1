package query

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"pgregory.net/rapid"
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
		answer(t, db, queries[2])
		plain, err := sqlite3.Open(":memory:")
		if err != nil {
			r.Fatal(err)
		}
		defer func() { _, _ = plain.Close(), db.Close() }()
		for _, s := range db.sources {
			inserts = strings.Replace(s.shown.declaration(), "x(", s.name+"(", 1) + ";" + inserts
		}
		if err := plain.Exec(inserts); err != nil {
			r.Fatal(err)
		}
		for _, sql := range queries {
			stmt, _, err := plain.Prepare(sql)
			if err != nil {
				r.Fatal(err)
			}
			want, err := db.collect(stmt)
			if got := answer(t, db, sql); err != nil || stmt.Close() != nil || got != printRows(want.Rows) {
				r.Fatalf("%s\n%s\n got %s\nwant %s (%v)", inserts, sql, got, printRows(want.Rows), err)
			}
		}
	})
}

// A quadratic plan would take billions of steps here, and end at the time limit. As numbers, these ids are all infinity.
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
