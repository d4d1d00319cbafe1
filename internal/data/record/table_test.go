package record

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The separators of each format.
const csvSeparators, tsvSeparators, spaces = ",;\t|", "\t,;|", " "

// render gives a table's header and rows, with numbers as JSON and faults by their line.
func render(text string, separators string, header ...string) string {
	table, err := OpenTable(strings.NewReader(text), TableOptions{Separators: separators, Header: header})
	if err != nil {
		return err.Error()
	}
	lines := []string{strings.Join(table.Columns, "|")}
	for {
		row, err := table.Next()
		if isEnd(err) {
			return strings.Join(lines, " / ")
		} else if err != nil {
			lines = append(lines, fmt.Sprint("fault on ", row.Line))
			continue
		}
		var cells []string
		for _, cell := range row.Cells {
			if number, err := table.Number(cell); err != nil {
				cell = []byte("ambiguous")
			} else if number != nil {
				cell = append([]byte("#"), number...)
			}
			cells = append(cells, string(cell))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const want = "model|score / a|#0.5 / b|#1200"
	for name, text := range map[string]string{
		"clean":              "model,score\na,0.5\nb,1200\n",
		"CRLF, no last":      "model,score\r\na,0.5\r\nb,1200",
		"CR":                 "model,score\ra,0.5\rb,1200\r",
		"semicolons":         "model;score\na;0,5\nb;1200\n",
		"tabs":               "model\tscore\na\t0.5\nb\t1200\n",
		"sep line":           "sep=;\nmodel;score\na;0,5\nb;1200\n",
		"quoted":             "\"model\",\"score\"\r\n\"a\",\"0.5\"\r\n\"b\",\"1,200\"\r\n",
		"quoted commas":      "model,score\na,\"0,5\"\nb,1200\n",
		"padded":             "model, score\n a , 0.5\nb, 1200\n",
		"title":              "Results\nmodel,score\na,0.5\nb,1200\n",
		"padded title":       "Results,\nMay 2026,\n,\nmodel,score\na,0.5\nb,1200\n",
		"title with a comma": "Results, May\n\nmodel;score\na;0,5\nb;1200\n",
		"title as wide":      "Results, May\n\nmodel,score\na,0.5\nb,1200\n",
		"comment":            "# made by a, b and c, in May\nmodel,score\na,0.5\nb,1200\n",
		"empty rows":         "\nmodel,score\n\na,0.5\n,\nb,1200\n\n",
		"empty columns":      "model,score,,\na,0.5,,\nb,1200,,\n",
		"signs":              "model,score\na,.5\nb,+1200\n",
	} {
		if got := render(text, csvSeparators); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestNoRowIsDropped(t *testing.T) {
	for _, c := range []struct {
		separators string
		text, want string
		header     []string
	}{
		{csvSeparators, "a,b\n1\n2,3\n4,5,6\n", "a|b / fault on 2 / #2|#3 / fault on 4", nil},
		{csvSeparators, "a,b\n\"x\ny\",1\n\"open,2\nz,3\n", "a|b / x\ny|#1 / fault on 4 / z|#3", nil},
		{csvSeparators, "a,b\n1,2\na,b\n3,4\n", "a|b / #1|#2 / fault on 3 / #3|#4", nil},
		{csvSeparators, "a,b\ncaf\xe9,1\n", "a|b / fault on 2", nil},
		{csvSeparators, "name\nx\n\"\"\ny\n", "name / x /  / y", nil},
		{csvSeparators, "score\n0,5\n1,5\n", "score / fault on 2 / fault on 3", nil},
		{csvSeparators, "name\nx;y\nz;w\n", "name / x;y / z;w", nil},
		{csvSeparators, "a,b\nr1,1,2\nr2,3,4\n", "a|b / fault on 2 / fault on 3", nil},
		{csvSeparators, "Run,,Scores,\nid,n,p,r\n1,2,3,4\n", "line 1: the header seems to take two rows; give each column one name, in one row", nil},
		{csvSeparators, "version;p\n3.1;0,5\n3.2;1,234\n", "version|p / #3.1|#0.5 / #3.2|ambiguous", nil},
		{tsvSeparators, "ms\tn\n12.345\t1,234\n", "ms|n / #12.345|ambiguous", nil},
		{csvSeparators, ",score\n0,1\n1,2\n", "|score / #0|#1 / #1|#2", nil},
		{csvSeparators, "a;b\n1,234;007\n", "a|b / ambiguous|007", nil},
		{csvSeparators, "a;b\n1.234;0,5\n1.234,5;1,234\n", "a|b / ambiguous|#0.5 / #1234.5|#1.234", nil},
		{csvSeparators, "id,list\n1,\"1,2\"\n2,\"3,4,5\"\n", "id|list / #1|#1.2 / #2|3,4,5", nil},
		{csvSeparators, "id,host\n1,192.168.100.200\n2,10.100.100.100\n", "id|host / #1|192.168.100.200 / #2|10.100.100.100", nil},
		{tsvSeparators, "1\t\"Star Wars\" films\n2\t\"open\n3\tshut\"\n", "id|text / #1|\"Star Wars\" films / #2|\"open / #3|shut\"", []string{"id", "text"}},
		{tsvSeparators, "id\tcode\tn\n1\t\"if a:\n\tb\n\tc\"\"\"\t\n2\tx\t3\n", "id|code|n / #1|if a:\n\tb\n\tc\"| / #2|x|#3", nil},
		{tsvSeparators, "id\tcode\n1\t\"if a:\n\tb\"\n", "id|code / #1|if a:\n\tb", nil},
		{tsvSeparators, "a\tb\tc\n1\t\"open\t5\n2\tshut\"\t6\n", "a|b|c / #1|\"open|#5 / #2|shut\"|#6", nil},
		{csvSeparators, "0,1\n0,1\n2,3\n", "0|1 / #0|#1 / #2|#3", nil},
		{spaces, "title\n1  Q0\t7\n", "q|it|doc / fault on 1 / #1|Q0|#7", []string{"q", "it", "doc"}},
		{spaces, "q doc\n1 7\n", "q|doc / #1|#7", []string{"q", "doc"}},
	} {
		if got := render(c.text, c.separators, c.header...); got != c.want {
			t.Errorf("%q: got %q", c.text, got)
		}
	}
}

func TestReadsWhatACSVWriterWrote(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "é", ",", ";", "\"", "\n", " ", "\t", "12"}
	rows := [][]string{{"one", "two", "three"}}
	for i := range 30000 {
		row := []string{fmt.Sprint(i), "", ""}
		for range random.IntN(12) {
			row[1+random.IntN(2)] += pieces[random.IntN(len(pieces))]
		}
		rows = append(rows, row)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	table, err := OpenTable(&text, TableOptions{Separators: csvSeparators})
	if err != nil {
		t.Fatal(err)
	}
	line := 2
	for _, want := range rows[1:] {
		row, err := table.Next()
		if err != nil || row.Line != line || !slices.EqualFunc(row.Cells, want, func(a []byte, b string) bool { return string(a) == b }) {
			t.Fatalf("line %d: got %q on %d, %v; want %q", line, row.Cells, row.Line, err, want)
		}
		line += 1 + strings.Count(want[1]+want[2], "\n")
	}
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "sep=;\na;b\r\"x\"\"\";1,5\r", "T\n\n\"a\"\t\"b\nc\" \n1\t2", "a\n\"", "1.234,5;−1e5\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, separators := range []string{csvSeparators, tsvSeparators, spaces} {
			table, err := OpenTable(strings.NewReader(text), TableOptions{Separators: separators})
			for err == nil {
				var row Row
				if row, err = table.Next(); errors.As(err, new(*Fault)) {
					err = nil
					continue
				}
				if err == nil && len(row.Cells) != len(table.Columns) {
					t.Fatalf("%q has %d cells for %d columns", text, len(row.Cells), len(table.Columns))
				}
				for _, cell := range row.Cells {
					if number, _ := table.Number(cell); number != nil && !new(Scanner).Valid(number) {
						t.Fatalf("%q gives %q, which is no JSON number", cell, number)
					}
				}
			}
		}
	})
}

func TestSkipRegularMissesNoRaggedRow(t *testing.T) {
	faults := func(text string, skip bool) (found []Fault) {
		table, _ := OpenTable(strings.NewReader(text), TableOptions{Separators: csvSeparators})
		for {
			_, err := table.Next()
			fault, isFault := errors.AsType[*Fault](err)
			if err != nil && !isFault {
				return found
			}
			if isFault && fault.Kind != Header && fault.Kind != Encoding {
				found = append(found, *fault)
			}
			if skip {
				table.SkipRegular()
			}
		}
	}
	oddRows := []string{"\n", ",,\r\n", "1,2\n", "1,2,3,4\n", "1,2,3,\n", "\"1,2\",3\n", "1,2,\"3\n4\"\n", "1,\"2,3\n", "a,b,c\n", "1,2,\xff\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, rows := range []int{30, 300, 40_000} {
		text := []byte("a,b,c\n")
		for range rows {
			text = append(text, "10,20,30\n"...)
			if random.IntN(5) == 0 {
				text = append(text, oddRows[random.IntN(len(oddRows))]...)
			}
		}
		want := faults(string(text)+"1,2", false)
		if got := faults(string(text)+"1,2", true); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%d rows: %d faults, want %d", rows, len(got), len(want))
		}
	}
}
