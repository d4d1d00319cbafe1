package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/testkit"
)

func folder(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return fsys
}

func zipped(files ...string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		testkit.Must(io.WriteString(testkit.Must(archive.Create(files[i])), files[i+1]))
	}
	testkit.Must(0, archive.Close())
	return out.String()
}

// render gives the rows of each file, or the error. A table is its names and cells, and a record its JSON.
func render(fsys fstest.MapFS, pattern string, options Options) string {
	s, err := New([]string{pattern}, options)
	var files []File
	if err == nil {
		files, err = s.Find(fsys)
	}
	var out []string
	if err == nil {
		err = s.Read(fsys, files, func(rows *Rows) error {
			for _, part := range rows.Parts {
				out = append(out, part.Name+"="+part.Text)
			}
			if rows.Table == nil {
				return record.Each(rows.Content, rows.Records, func(rec *record.Record) error {
					out = append(out, strings.Join(strings.Fields(string(rec.Raw)), ""))
					return rec.Err()
				})
			}
			out = append(out, strings.Join(rows.Table.Columns, "|"))
			for {
				row, err := rows.Table.Next()
				if errors.Is(err, io.EOF) {
					return nil
				} else if err != nil {
					return err
				}
				out = append(out, string(bytes.Join(row.Cells, []byte("|"))))
			}
		})
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(out, " ")
}

func expect(t *testing.T, about, got, want string) {
	t.Helper()
	if words, isError := strings.CutPrefix(want, "error: "); isError && strings.HasPrefix(got, "error: ") && strings.Contains(got, words) {
		return
	}
	if got != want {
		t.Errorf("%q:\ngot  %s\nwant %s", about, got, want)
	}
}

func TestChoosingFiles(t *testing.T) {
	fsys := folder(
		"r/a.jsonl", "1", "r/old/b.jsonl", "2", "r/.c.jsonl", "3", "r/old/notes.txt", "", "r/old/config.yaml", "x: 1",
		"z.zip", zipped("d/a.jsonl", "4", "__MACOSX/d/._a.jsonl", "junk", "README", "", "in.zip", zipped("b.jsonl", "5")),
		"shards/a.jsonl", "6", "shards/b.jsonl.gz", testkit.Gzip("7"),
		"copies/a.jsonl", "8", "copies/a.jsonl.gz", testkit.Gzip("8"),
		"zips/a.jsonl", "6", "zips/b.jsonl.zip", zipped("b.jsonl", "7"), "zips/old.zip", zipped("c.jsonl", "0"),
		"s.zip", zipped("a.jsonl", "1", "b.jsonl.gz", testkit.Gzip("2")), "text.zip", "no archive",
	)
	for pattern, want := range map[string]string{
		"r":                    "1 2",
		"r/":                   "1 2",
		"r/*":                  "1",
		`r\{m}.jsonl`:          "m=a 1",
		"r/**/*.jsonl":         "1 2",
		"r/{age,old}":          "2",
		"r/o{rest}":            "rest=ld 2",
		"z.zip":                "4",
		"z.zip!d":              "4",
		"{z}.zip!d/{m}.jsonl":  "error: text.zip: it is not a zip or tar archive",
		"z.zip!d/{m}.jsonl":    "m=a 4",
		"z.zip!in.zip!b.jsonl": "5",
		"z.zip!in.zip":         "5",
		"z.zip!c.jsonl":        "error: no file matches z.zip!c.jsonl",
		"s.zip!*.jsonl":        "error: does not match s.zip!b.jsonl.gz",
		"shards/*.jsonl":       "error: does not match shards/b.jsonl.gz, which is compressed",
		"shards/*.jsonl*":      "6 7",
		"shards/*.jsonl.gz":    "7",
		"shards/b.jsonl":       "error: there is shards/b.jsonl.gz",
		"R/A.jsonl":            "error: there is r/a.jsonl",
		"copies/*.jsonl":       "8",
		"zips/*.jsonl":         "error: does not match zips/b.jsonl.zip!b.jsonl, which is in an archive",
		"zips":                 "error: does not match zips/b.jsonl.zip!b.jsonl",
		"zips/[ao]*.jsonl":     "6",
		"../r":                 "error: lies outside",
	} {
		expect(t, pattern, render(fsys, pattern, Options{}), want)
	}
	s := testkit.Must(New([]string{"shards/*.jsonl.gz"}, Options{}))
	if misses := s.Overlooked(fsys, testkit.Must(s.Find(fsys))); len(misses) != 1 || misses[0].Path != "shards/a.jsonl" {
		t.Errorf("an unpacked shard gives %v", misses)
	}
	s = testkit.Must(New([]string{"copies"}, Options{}))
	expect(t, "doubled", fmt.Sprint(Doubled(testkit.Must(s.Find(fsys)))), "[copies/a.jsonl]")
}

func TestEveryCompressionThatIsWrittenIsRead(t *testing.T) {
	rows := strings.Repeat(`{"a":1}`+"\n", 20)
	for _, extension := range strings.Fields(".gz .zst .xz .lz4 .lzma .sz .zz .br") {
		var out strings.Builder
		w := testkit.Must(unwrap.CompressionOf(extension).NewWriter(&out))
		testkit.Must(io.WriteString(w, rows))
		testkit.Must(0, w.Close())
		expect(t, extension, render(folder("d/a.jsonl"+extension, out.String()), "d", Options{}), strings.Join(strings.Fields(rows), " "))
	}
}

func TestHeadersAndSeparators(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		options          Options
	}{
		{name: "a.csv", text: "m;x;y\na;0,5;0,6\nb;0,2;0,3\nc;0,7;0,8\n", want: "m|x|y a|0,5|0,6 b|0,2|0,3 c|0,7|0,8"},
		{name: "a.csv", text: "m;x, mean;y, mean\na;0,5;0,6\n", want: "m|x, mean|y, mean a|0,5|0,6"},
		{name: "a.csv", text: "m\tlist\na\t1,2,3\nb\t4,5,6\n", want: "m|list a|1,2,3 b|4,5,6"},
		{name: "a.dat", text: "m:x\na:1\n", want: "m|x a|1", options: Options{Separator: ":"}},
		{name: "a.csv", text: "m x\na 1\n", want: "m|x a|1", options: Options{Separator: "space"}},
		{name: "a.txt", text: "m x\n\"a b\" 1\n\"c\" 2\n", want: `m|x a b|1 "c"|2`},
		{name: "a.txt", text: "m, x\na, 1\n", want: "m|x a|1"},
		{name: "a.txt", text: "m\tx\na b\t1\n", want: "m|x a b|1"},
		{name: "a.txt", text: "m,x\na,1\n", want: "m,x a,1", options: Options{Format: "txt"}},
		{name: "a.json", text: "1", want: "error: separator is for", options: Options{Separator: ";"}},

		{name: "r.tsv", text: "n\tp\na\t3\t0.2\nb\t9\t0.7\n", want: "|n|p a|3|0.2 b|9|0.7"},
		{name: "r.txt", text: `"n" "s"` + "\n" + `"a b" 3 "x \"y\""` + "\n", want: `|n|s a b|3|x "y"`},
		{name: "r.txt", text: "n p\n1 3 0.2\n2 9 0.7\n", want: "|n|p 1|3|0.2 2|9|0.7"},
		{name: "r.txt", text: "model p\ngpt 4 0.2\nllama 3 0.7\n", want: "error: r.txt:2: the row has 3 cells"},
		{name: "r.txt", text: "n p\na 3 0.2\n", want: "id|n|p a|3|0.2", options: Options{Header: []string{"id", "n", "p"}}},
		{name: "r.csv", text: "m,p\na,0,5\nb,0,7\n", want: "error: r.csv:2: the row has 3 cells"},

		{name: "r.txt", text: "n p\n2 3 0.2\n7 9 0.7\n", want: "|n|p 2|3|0.2 7|9|0.7"},
		{name: "r.csv", text: `"n" "s"` + "\n" + `"1" 3 "x y"` + "\n", want: `|n|s 1|3|x y`},

		{name: "np.csv", text: "# step loss\n1 9\n2 5\n", want: "step|loss 1|9 2|5"},
		{name: "a.csv", text: "the model\nLlama 2\nGPT 4\n", want: "the model Llama 2 GPT 4"},
		{name: "np.txt", text: "# step loss\n# (s) (nats)\n# seed 42\n1 9\n2 5\n", want: "step|loss 1|9 2|5"},
		{name: "np.txt", text: "# made today\n# step loss\n1e+00 9e-01\n2e+00 nan\n# end\n", want: "step|loss 1e+00|9e-01 2e+00|nan"},
		{name: "np.txt", text: "# step,loss\n1 9\n2 5\n", want: "step|loss 1|9 2|5"},
		{name: "np.txt", text: "# loss\n9\n5\n", want: "loss 9 5"},
		{name: "np.csv", text: "# step,loss\n1,9\n2,5\n", want: "step|loss 1|9 2|5"},
		{name: "np.csv", text: "#params,loss\n1,9\n2,5\n", want: "#params|loss 1|9 2|5"},
		{name: "np.txt", text: "# my first run\n1 9\n2 5\n", want: "error: no header"},
		{name: "np.txt", text: "# my first run\n1 9\n", want: "a|b 1|9", options: Options{Header: []string{"a", "b"}}},
		{name: "np.txt", text: "1.000000e+00 9.000000e-01\n2.000000e+00 5.000000e-01\n", want: "error: no header"},
		{name: "a.csv", text: "m,0.001,0.025\na,1,2\n", want: "m|0.001|0.025 a|1|2"},

		{name: "p.csv", text: ",x,y\n,mean,sum\nm,,\na,1,2\n", want: "m|x_mean|y_sum a|1|2"},
		{name: "p.csv", text: ",,x,x\n,,min,max\nm,t,,\na,u,1,2\n", want: "m|t|x_min|x_max a|u|1|2"},
		{name: "p.csv", text: "m,x,x\n,min,max\na,1,2\n", want: "m|x_min|x_max a|1|2"},
		{name: "p.csv", text: ",x,x\nseed,1,2\nm,,\na,1,2\n", want: "m|x_1|x_2 a|1|2"},
		{name: "p.csv", text: ",x,y\na,1,2\nb,,\nc,3,4\n", want: "|x|y a|1|2 b|| c|3|4"},
		{name: "p.csv", text: "m,x,y\na,failed,failed\nb,1,2\n", want: "m|x|y a|failed|failed b|1|2"},
		{name: "p.csv", text: "m,x,x\n,1,5\na,1,2\n", want: "m|x_1|x_5 a|1|2"},
		{name: "p.csv", text: "m,x\n,-\na,2\n", want: "error: header seems to take two rows"},
		{name: "p.csv", text: "a,b\nms,ms\n1,2\n", want: "error: header seems to take two rows"},
		{name: "p.csv", text: "time,mass\ns,kg\n1,2\n", want: "error: header seems to take two rows"},
		{name: "p.csv", text: "time,mass\ns,kg\n1,2\n", want: "time|mass s|kg 1|2", options: Options{Format: "csv"}},
	} {
		expect(t, c.text, render(folder(c.name, c.text), c.name, c.options), c.want)
	}
}

func TestJSONAndYAML(t *testing.T) {
	const frame = `{"m":"a","x":1} {"m":"b","x":2}`
	for _, c := range []struct {
		name, text, want string
		options          Options
	}{
		{name: "lines.json", text: `{"m":"a","x":1}` + "\r\n\r\n" + `{"m":"b","x":2}`, want: frame},
		{name: "lines.json", text: "{}\n{}", want: "error: a second value", options: Options{Format: "json"}},
		{name: "columns.json", text: `{"m":{"0":"a","1":"b"},"x":{"0":1,"1":2}}`, want: frame},
		{name: "filtered.json", text: `{"m": {"3": "a"}, "x": {"3": 1}}`, want: `{"index":3,"m":"a","x":1}`},
		{name: "index.json", text: `{"0":{"m":"a","x":1},"1":{"m":"b","x":2}}`, want: frame},
		{name: "split.json", text: `{"columns":["m","x"],"index":[0,1],"data":[["a",1],["b",2]]}`, want: frame},
		{name: "table.json", text: `{"schema":{"fields":[]},"data":[{"m":"a","x":1},{"m":"b","x":2}]}`, want: frame},
		{name: "lists.json", text: `{"m":["a","b"],"x":[1,2]}`, want: frame, options: Options{Format: "pandas"}},
		{name: "values.json", text: `[["a",1]]`, want: `{"column1":"a","column2":1}`, options: Options{Format: "pandas"}},
		{name: "named.json", text: `{"x":{"a":1}}`, want: `{"index":"a","x":1}`, options: Options{Format: "pandas"}},
		{name: "other.json", text: `{"x":1}`, want: "error: not laid out", options: Options{Format: "pandas"}},
		{name: "ranks.json", text: `{"recall":{"1":0.2,"5":0.7}}`, want: `{"recall":{"1":0.2,"5":0.7}}`},
		{name: "classes.json", text: `{"f1": {"0": 0.2, "1": 0.7}}`, want: `{"f1":{"0":0.2,"1":0.7}}`},
		{name: "declared.json", text: `{"m":{"0":"a"}}`, want: `{"m":{"0":"a"}}`, options: Options{Format: "json"}},
		{name: "stars.json", text: `{"a":{"r":[1]},"b":{"r":[2]},"day":3}`, want: "1 2", options: Options{At: "/*/r"}},

		{name: "list.yaml", text: "- {m: a, x: 1}\n- m: b\n  x: 2\n", want: frame},
		{name: "several.yml", text: "m: a\nx: 1\n---\nm: b\nx: 2\n", want: frame},
		{name: "odd.yaml", text: "r: [-.inf, .nan, 3.10, 010, 2026-01-02]", want: `-1e999 null 3.10 "010" "2026-01-02"`, options: Options{At: "/r"}},
		{name: "twice.yaml", text: "a: 1\na: 2\n", want: "error: twice.yaml:2: the key"},
	} {
		expect(t, c.name, render(folder(c.name, c.text), c.name, c.options), c.want)
	}
}

func TestLogs(t *testing.T) {
	fsys := folder("logs/a.log", "start\r\nstep 1 took \x1b[1m0.5\x1b[0ms\r\nstep 2 took 0.25s\rstep 3 took 4s\nscore\n7\n")
	for pattern, want := range map[string]string{
		`^step (?P<step>\d+) took (?P<s>[\d.]+)s$`: "step|s 1|0.5 2|0.25 3|4",
		`step (?P<n>1)|(?P<word>start)|^(?P<n>7)`:  "n|word |start 1| 7|",
		`score\n(?P<score>\d+)`:                    "score 7",
		`step (\d+)`:                               "error: names no column",
		`(?<=step )(?P<n>\d+)`:                     "error: no lookaround",
	} {
		expect(t, pattern, render(fsys, "logs", Options{Pattern: pattern}), want)
	}
}

func workbook(fill func(book *excelize.File)) fstest.MapFS {
	book := excelize.NewFile()
	fill(book)
	return folder("a.xlsx", testkit.Must(book.WriteToBuffer()).String())
}

func TestSheets(t *testing.T) {
	setRows := func(book *excelize.File, sheet string, rows map[string][]any) {
		testkit.Must(book.NewSheet(sheet))
		for cell, values := range rows {
			testkit.Must(0, book.SetSheetRow(sheet, cell, &values))
		}
	}
	styled := workbook(func(book *excelize.File) {
		setRows(book, "Read me", map[string][]any{"A1": {"Scores of May"}})
		setRows(book, "Main", map[string][]any{
			"B1": {"Results, May"}, "B3": {"m", "share", "ok", "day"},
			"B4": {"a, \"x\"", 0.5712, true, time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)}, "C5": {1234.5, false},
			"B7": {"Note: two runs"}, "B8": {"Source: the logs"},
		})
		const percent = 9
		testkit.Must(0, book.SetCellStyle("Main", "C4", "C5", testkit.Must(book.NewStyle(&excelize.Style{NumFmt: percent}))))
		testkit.Must(0, book.MergeCell("Main", "B4", "B5"))
	})
	expect(t, "styled", render(styled, "a.xlsx", Options{}), `m|share|ok|day a, "x"|0.5712|TRUE|2026-01-02 a, "x"|1234.5|FALSE|`)

	two := workbook(func(book *excelize.File) {
		setRows(book, "One", map[string][]any{"A1": {"x"}, "A2": {1}})
		setRows(book, "Two", map[string][]any{"A1": {"x"}, "A2": {2}})
	})
	for at, want := range map[string]string{
		"": "error: has the sheets One, Two", "/two": "x 2", "/{s}": "s=One x 1 s=Two x 2", "/Tow": "error: no sheet", "/One/A": "error: one sheet",
	} {
		expect(t, at, render(two, "a.xlsx", Options{At: at}), want)
	}

	uncomputed := workbook(func(book *excelize.File) {
		setRows(book, "Sheet1", map[string][]any{"A1": {"x"}, "A2": {1}})
		testkit.Must(0, book.SetCellFormula("Sheet1", "A3", "A2+1"))
		testkit.Must(0, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
	})
	expect(t, "formula", render(uncomputed, "a.xlsx", Options{}), "error: never computed")
	var parts []string
	for _, member := range testkit.Must(zip.NewReader(bytes.NewReader(two["a.xlsx"].Data), int64(len(two["a.xlsx"].Data)))).File {
		text := string(testkit.Must(io.ReadAll(testkit.Must(member.Open()))))
		parts = append(parts, member.Name, strings.Replace(text, `<row r="2"`, `<<row r="2"`, 1))
	}
	expect(t, "broken XML", render(folder("a.xlsx", zipped(parts...)), "a.xlsx", Options{At: "/One"}), "error: cannot be read")
	expect(t, "no workbook", render(folder("a.xlsx", "x\n1\n"), "a.xlsx", Options{}), "error: not an xlsx workbook")
	expect(t, "cut", render(folder("a.xlsx", string(two["a.xlsx"].Data[:900])), "a.xlsx", Options{}), "error: cannot be read")
}

func TestParquetByColumn(t *testing.T) {
	type inner struct {
		Score float32
		Tags  []string `parquet:",list"`
	}
	type row struct {
		ID    int64
		Name  string
		LP    float64
		Inner *inner
	}
	var stored bytes.Buffer
	rows := []row{{1, "é\"", math.Inf(-1), &inner{0.1, []string{"a"}}}, {2, "", math.NaN(), nil}}
	testkit.Must(0, parquet.Write(&stored, rows, parquet.MaxRowsPerRowGroup(1)))
	var got []string
	err := new(Source).ReadStored(File{Path: "a.parquet"}, bytes.NewReader(stored.Bytes()), func(rows *Rows) error {
		for i, column := range rows.Parquet.Columns {
			got = append(got, strings.Join(column.Path, "."))
			testkit.Must(0, rows.Parquet.Read(i, func(values []unwrap.Value) error {
				for _, v := range values {
					shown := map[unwrap.ValueKind]any{unwrap.Int: v.Int, unwrap.Float: v.Float, unwrap.Text: strconv.Quote(string(v.Text))}
					shown[unwrap.JSON] = string(v.Text)
					got = append(got, fmt.Sprint(shown[v.Kind]))
				}
				return nil
			}))
		}
		return nil
	})
	expect(t, fmt.Sprint(err), strings.Join(got, " "), `ID 1 2 Name "é\"" "" LP -Inf <nil> Inner.Score 0.1 <nil> Inner.Tags ["a"] <nil>`)
}

func FuzzFormats(f *testing.F) {
	for _, seed := range []string{
		`{"m":{"0":"a"},"x":{"0":1}}`, `{"columns":[["a","b"]],"index":[1],"data":[[1]]}`, "{}\n{}", "- a: &x [1]\n  b: *x\n---\n1",
		",x,x\nseed,1,2\nm,,\na,1,2\n", "# a b\n1 2\n", "\"n\"\n\"a b\" 1\n", "\x1b[1m1\r2",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		for _, name := range []string{"a.json", "a.yaml", "a.csv", "a.tsv", "a.txt"} {
			render(folder(name, text), name, Options{})
		}
		render(folder("a", text), "a", Options{Format: "pandas"})
		render(folder("a", text), "a", Options{Pattern: `(?P<n>\d*)\n?`})
		GuessHeader(Txt, []byte(text))
	})
}
