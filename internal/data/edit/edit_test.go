package edit

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/data/record"
)

// replacer changes one spelling in every piece, and notes the largest piece.
type replacer struct {
	Reader
	old, replacement string
	largest          int
}

func (r *replacer) Edit(out []byte, piece *Piece) ([]byte, error) {
	r.largest = max(r.largest, len(piece.Raw))
	return append(out, bytes.ReplaceAll(piece.Raw, []byte(r.old), []byte(r.replacement))...), piece.Err()
}

func (r *replacer) apply(name, content string) (string, error) {
	var out strings.Builder
	err := Content(strings.NewReader(content), name, &out, Options{NewEditor: func() Editor { return r }})
	return out.String(), err
}

// randomJSON writes a value of about size bytes, with white space of all kinds.
func randomJSON(random *rand.Rand, size int) string {
	if size < window/8 {
		return []string{`"old"`, `1.50`, `[]`, `{"a": "old"}`}[random.IntN(4)] + strings.Repeat(" ", size)
	}
	isObject, children := random.IntN(2) == 0, make([]string, 1+random.IntN(5))
	for i := range children {
		children[i] = []string{"", " ", "\n\t"}[random.IntN(3)]
		if isObject {
			children[i] += fmt.Sprintf(`"k\"%d" : `, i)
		}
		children[i] += randomJSON(random, random.IntN(2*size/len(children))*3/4)
	}
	if isObject {
		return "{" + strings.Join(children, ",") + "}"
	}
	return "[" + strings.Join(children, ",") + "]"
}

func TestALargeDocumentKeepsEveryOtherByte(t *testing.T) {
	split := 0
	for seed := range uint64(8) {
		document := randomJSON(rand.New(rand.NewPCG(seed, 1)), 5*window) + "\n"
		editor := &replacer{old: "old", replacement: "newer"}
		got, err := editor.apply("a.json", document)
		if err != nil || got != strings.ReplaceAll(document, "old", "newer") {
			t.Fatalf("seed %d: %d bytes of %d, %v", seed, len(got), len(document), err)
		}
		if editor.largest > window+1 {
			t.Errorf("seed %d: a piece of %d bytes", seed, editor.largest)
		}
		if len(document) > window {
			split++
		}
	}
	if split < 4 {
		t.Errorf("only %d documents were large", split)
	}
}

func TestFaultsOfALargeDocumentAreFound(t *testing.T) {
	long := strings.Repeat("1,\n", window/2)
	for document, want := range map[string]string{
		`{"a":[` + long + `1]`:             "may be cut off",
		`{"a":[` + long:                    "cut off",
		`{"a":[` + long + `]}`:             "comma",
		`{"a":[` + long + `x]}`:            fmt.Sprintf("line %d, column 1: expected a value", window/2+1),
		`{"a":[` + long + `1}}`:            `expected "," or "]"`,
		`{"a":[` + long + `1],"a":1}`:      "duplicate key",
		`{"a":[` + long + `1]} {"b":1}`:    "nothing after the value",
		`["` + strings.Repeat("x", window): "cut off",
	} {
		if _, err := (&replacer{old: "old"}).apply("a.json", document); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", document[len(document)-12:], err, want)
		}
	}
}

func TestATableKeepsTheSpellingOfOtherCells(t *testing.T) {
	cells := []string{``, `""`, `a`, `"a"`, ` a `, `"a,b"`, `""""`, `"a""b"`, "\"a\r\nb\"", `a"b`, `","`, `old`}
	random := rand.New(rand.NewPCG(1, 2))
	table := "\"id\",b,c\r\n"
	for i := range 500 {
		table += fmt.Sprintf("%d,%s,%s\r\n", i, cells[random.IntN(len(cells))], cells[random.IntN(len(cells))])
	}
	got, err := (&replacer{old: `"old"`, replacement: `{"n":1}`}).apply("a.csv", table)
	if err != nil || got != strings.ReplaceAll(table, "old", `"{""n"":1}"`) {
		t.Errorf("%v:\n%s", err, got)
	}
}

// rowsOf lists the pieces of a file.
type rowsOf struct {
	Reader
	rows []map[string]string
}

func (r *rowsOf) Edit(out []byte, piece *Piece) ([]byte, error) {
	var row map[string]string
	err := json.Unmarshal(piece.Raw, &row)
	r.rows = append(r.rows, row)
	return append(out, piece.Raw...), err
}

func FuzzATableIsWrittenAsItWasRead(f *testing.F) {
	f.Add("x", `"a""b"`, "c,\n")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		var table, written bytes.Buffer
		rows := slices.Concat([][]string{{"id", "a", "b"}}, slices.Repeat([][]string{{"1", "2", "3"}}, 9), [][]string{{a, b, c}})
		if err := csv.NewWriter(&table).WriteAll(rows); err != nil {
			t.Skip()
		}
		var before, after rowsOf
		if Content(&table, "a.csv", &written, Options{NewEditor: func() Editor { return &before }}) != nil {
			return
		}
		err := Content(&written, "a.csv", nil, Options{NewEditor: func() Editor { return &after }})
		if err != nil || !reflect.DeepEqual(before.rows, after.rows) {
			t.Errorf("%v: %q became %q", err, before.rows, after.rows)
		}
	})
}

func FuzzPiecesAreJSONIfTheDocumentIs(f *testing.F) {
	f.Add(`1]`, `,"b":[]}`)
	f.Add(`[1,]]`, `}`)
	pad := `{"a":[` + strings.Repeat(" ", window-16) + "1,"
	f.Fuzz(func(t *testing.T, a, b string) {
		document := pad + a + b
		_, err := (&replacer{old: "old", replacement: "old"}).apply("a.json", document)
		want := (&record.Record{Raw: []byte(document)}).Err()
		if (err == nil) != (want == nil) && !strings.Contains(a+b, "\n") {
			t.Errorf("got %v, want %v", err, want)
		}
	})
}
