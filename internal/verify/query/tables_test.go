package query

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"pubcheck/internal/config"
)

func oneTable(t *testing.T, declaration string, files ...string) *DB {
	t.Helper()
	return mustOpen(t, folder(append(files, "pubcheck.yaml", "data:\n  t: "+declaration)...))
}

func TestJSONRowsAreFlattened(t *testing.T) {
	db := oneTable(t, "t.jsonl", "t.jsonl", `{"id":1,"use":{"in":2,"deep":{"er":"x\n"}},"ok":true,"tags":[1, NaN, -Infinity, "a \" NaN"],"p":NaN}

{"ok":false,"id":9007199254740993,"p":0.5,"use":null,"late":""}`)
	expect(t, db,
		"SELECT id, use_in, use_deep_er, ok, p, late, _file, _row FROM t", "1 2 'x\n' 1 NULL NULL 't.jsonl' 1 | 9007199254740993 NULL NULL 0 0.5 '' 't.jsonl' 2",
		"SELECT tags FROM t WHERE id = 1", `'[1,null,-9e999,"a \" NaN"]'`,
		"SELECT count(*), count(value) FROM t, json_each(tags)", "4 3",
		"SELECT use.in FROM t", `error: if in is a name, put it in double quotes`,
		"SELECT use.deep.er FROM t", `error: did you mean "use_deep_er"?`,
	)
}

func TestAtAndPatternsBecomeColumns(t *testing.T) {
	db := oneTable(t, `{files: ["r/{model}-{seed}.json", "r/b-*.json"], at: "/times/{lib}/{n}"}`,
		"r/b-2.json", `{"times":{"x":[1.5]}}`, "r/a-x-1.json", `{"times":{"x":[[{"v":1},{"v":2}]],"y":{"k":{"v":3}}}}`, "r/.a-1.json", "hidden")
	expect(t, db,
		"SELECT model, seed, lib, v, value, _row FROM t", "'a-x' '1' 'x' 1 NULL 1 | 'a-x' '1' 'x' 2 NULL 2 | 'a-x' '1' 'y' 3 NULL 3 | 'b' '2' 'x' NULL 1.5 1",
		"SELECT n FROM t", "0 | 0 | 'k' | 0",
		"SELECT count(*) FROM t WHERE seed = 1", "3",
	)
}

func TestEveryFormatGivesTheSameRows(t *testing.T) {
	var zipped, columnar bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(`{"id":"a","p":0.25}` + "\n" + `{"id":"b","p":1.5}`))
	type row struct {
		ID string  `parquet:"id"`
		P  float64 `parquet:"p"`
	}
	if err := errors.Join(err, zipper.Close(), parquet.Write(&columnar, []row{{"a", 0.25}, {"b", 1.5}})); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"t.jsonl.gz": zipped.String(),
		"t.parquet":  columnar.String(),
		"t.json":     "\ufeff[\r\n{\"id\":\"a\",\"p\":0.25},\r\n{\"id\":\"b\",\"p\":1.5}]",
		"t.tsv":      "id\tp\na\t0.25\nb\t1.5\n",
		"t.txt":      "id   p\n a 0.25\nb\t1.5\n",
		"T.CSV":      "\ufeffResults of May;\r\n;\r\nid;p\r\na;0,25\r\n;\r\nb;1,5\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, oneTable(t, name, name, content), "SELECT id, p FROM t", "'a' 0.25 | 'b' 1.5")
		})
	}
}

func TestBadRowsAreErrorsWithFileAndLine(t *testing.T) {
	for _, c := range [][3]string{
		{"t.jsonl", "{\"a\":1}\n\n{\"a\":2,\"unused\":tru}\n", "t.jsonl:3"},
		{"t.jsonl", "{\"a\":1}\n{\"a\":", "t.jsonl:2"},
		{"t.jsonl", `{"a":1,"a":2}`, "t.jsonl:1"},
		{"t.jsonl", `{"a":1,"A":2}`, "names ignore case"},
		{"t.jsonl", `{"a":1,"_row":2}`, "the row's number and the field"},
		{"t.json", "[{\"a\":1},\n{\"a\":2}\n{\"a\":3}]", "t.json:3"},
		{"t.csv", "a,b\n1,2\n3\n", "t.csv:3"},
		{"t.csv", "a,a\n1,2\n", "t.csv:1: two columns"},
		{"t.csv", "a;b\n1,234;x\n", `t.csv:2: in column "a"`},
	} {
		expect(t, oneTable(t, c[0], c[0], c[1]), "SELECT count(a) FROM t", "error: "+c[2])
	}
}

func TestDerivedTables(t *testing.T) {
	db := mustOpen(t, folder("t.jsonl", `{"a":1,"b":"x","c":4}`+"\n"+`{"a":2,"b":"y","c":5}`, "pubcheck.yaml", `data:
  t: t.jsonl
  early: {sql: SELECT * FROM halves}
  halves: {sql: "SELECT *, a / 2 AS half, c/2 FROM t ORDER BY a DESC; -- the end"}
  own: {sql: SELECT * FROM own}
  typo: {sql: SELECT hlaf FROM halves}
`))
	expect(t, db,
		"SELECT half FROM halves", "1.0 | 0.5",
		`SELECT b, "c/2" FROM halves`, "'y' 2.5 | 'x' 2.0",
		"SELECT * FROM early", `error: pubcheck.yaml:3: table "early": table "halves" is not above`,
		"SELECT * FROM own", "error: is not above",
		"SELECT 1 FROM typo", `error: pubcheck.yaml:6: table "typo": no such column: hlaf; did you mean "half"?`,
	)
}

func TestColumnsThatNoQueryNamesAreReadWhenAStarReachesThem(t *testing.T) {
	files := []string{"t.jsonl", `{"a":1,"b":1}` + "\n" + `{"a":1,"b":2}`}
	for sql, want := range map[string]string{
		"SELECT count(*) FROM (SELECT DISTINCT * FROM t)":                             "2",
		"WITH u(x, y, f, r) AS (SELECT * FROM t) SELECT sum(y) FROM u":                "3",
		"WITH u(x, y, f, r) AS (SELECT * FROM t) SELECT count(*) FROM u WHERE y = 2":  "1",
		"SELECT count(*) FROM t NATURAL JOIN t AS u":                                  "2",
		"SELECT (1, 2, 't.jsonl', 2) IN t":                                            "1",
		"SELECT sum('b') FROM (SELECT t.'b' AS x FROM t) WHERE 0 UNION ALL SELECT 7 ": "NULL | 7",
	} {
		expect(t, oneTable(t, "t.jsonl", files...), sql, want)
	}
}

func TestOnlyNamedColumnsAreKept(t *testing.T) {
	fsys := folder("t.jsonl", `{"a":1,"big":"text"}`, "pubcheck.yaml", "data: {t: t.jsonl, u: {sql: SELECT * FROM t}}")
	cfg, err := config.Load(fsys)
	if err != nil {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), fsys, cfg, []string{"SELECT sum(a) FROM u"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, db, "SELECT sum(a) FROM u", "1")
	if rows := db.definitions[0].loaded.rows; rows.Column("big").Kept || !rows.Column("a").Kept {
		t.Error("kept the wrong columns")
	}
	expect(t, db, "SELECT big FROM u", "'text'")
	if err := db.Close(); err != nil {
		t.Error(err)
	}
}

func TestClashingNamesStopOnlyTheirQueries(t *testing.T) {
	fsys := folder("t.jsonl", `{"n":1,"a_b":2,"a":{"b":3}}`, "pubcheck.yaml", "data: {t: t.jsonl}")
	cfg, err := config.Load(fsys)
	if err != nil {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), fsys, cfg, []string{"SELECT n FROM t"})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	expect(t, db, "SELECT n FROM t", "1", "SELECT a_b FROM t", `error: t.jsonl:1: the field "a_b" and the field "b" in the field "a"`)
}

func TestTablesWiderThanSQLiteAllows(t *testing.T) {
	var rows strings.Builder
	for i := range 2001 {
		fmt.Fprintf(&rows, "{\"id\":%d,\"votes\":{\"u%d\":1}}\n", i, i)
	}
	expect(t, oneTable(t, "t.jsonl", "t.jsonl", rows.String()),
		"SELECT max(id), sum(votes_u7) FROM t", "2000 1",
		"SELECT * FROM t", "error: name the columns instead of *",
		"SELECT sum(votes_u8) FROM t", "1",
	)
}
