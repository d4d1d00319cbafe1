package record

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func describe(rec *Record) string {
	return fmt.Sprintf("%d:%d %s %v %s", rec.Line, rec.Column, rec.Pointer(), rec.Keys, rec.Raw)
}

func mapAll(r io.Reader, opts Options) (all []string, err error) {
	err = Map(r, opts, func(b *Batch) (lines []string, _ error) {
		for i := range b.Records {
			lines = append(lines, describe(&b.Records[i]))
		}
		return lines, nil
	}, func(lines []string) error {
		all = append(all, lines...)
		return nil
	})
	return all, err
}

func TestRecordsAndTheirPlaces(t *testing.T) {
	const times = `{"n": 1, "times": {"a/b": {"x": 1, "y": [2, 3]},` + "\n" + `"é": {"x": {}}}}`
	for _, c := range []struct {
		text  string
		opts  Options
		want  []string
		fault string
	}{
		{"1\r\n\r\n  [2] \n3", Options{Format: JSONL}, []string{"1:1  [] 1", "3:3  [] [2]", "4:1  [] 3"}, ""},
		{"[1,\n {\"a\":2}]", Options{Format: JSON, Split: true}, []string{"1:2 /0 [] 1", `2:2 /1 [] {"a":2}`}, ""},
		{" [1]\n", Options{Format: JSON}, []string{"1:2  [] [1]"}, ""},
		{times, Options{Format: JSON, At: "/times/{lib}/{doc}"}, []string{
			"1:33 /times/a~1b/x [a/b x] 1", "1:42 /times/a~1b/y/0 [a/b y] 2", "1:45 /times/a~1b/y/1 [a/b y] 3", "2:12 /times/é/x [é x] {}",
		}, ""},
		{`{"r":[1]}` + "\n" + `{"r":[]}` + "\n" + `{"r":2}`, Options{Format: JSONL, At: "/r"}, []string{"1:7 /r/0 [] 1", "3:6 /r [] 2"}, ""},
		{times, Options{Format: JSON, At: "/time"}, nil, `nothing is at /time; did you mean "times"?`},
		{`{"skipped":[1,,2],"r":1}`, Options{Format: JSON, At: "/r"}, nil, "column 15: expected a value"},
		{`[1, {"a":`, Options{Format: JSON, Split: true}, []string{"1:2 /0 [] 1"}, "cut off"},
		{"{}\n{}\n", Options{Format: JSON}, []string{"1:1  [] {}"}, "JSON Lines"},
		{"[\n1\n]\n", Options{Format: JSONL}, nil, "not JSON Lines"},
		{"", Options{Format: JSON}, nil, "empty"},
	} {
		got, err := mapAll(iotest.OneByteReader(strings.NewReader(c.text)), c.opts)
		if !slices.Equal(got, c.want) || (err == nil) != (c.fault == "") || (err != nil && !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%s: got %q, %v", c.text, got, err)
		}
	}
}

// manyRows gives rows of all lengths, some longer than a batch, with escapes at every offset.
func manyRows() []string {
	rows := make([]string, 6000)
	for i := range rows {
		length := i % 200
		if i%2500 == 7 {
			length = batchSize
		}
		rows[i] = fmt.Sprintf(`{"i":%d,"t":"%s"}`, i, strings.Repeat(`\"]`, length))
	}
	return rows
}

func TestOrderAcrossBatches(t *testing.T) {
	rows := manyRows()
	for format, text := range map[Format]string{JSONL: "\n" + strings.Join(rows, "\n"), JSON: "[\n" + strings.Join(rows, ",\n") + "]"} {
		got, err := mapAll(strings.NewReader(text), Options{Format: format, Split: true})
		if err != nil || len(got) != len(rows) {
			t.Fatalf("%s: %d records, %v", format, len(got), err)
		}
		for i, line := range got {
			if !strings.HasPrefix(line, fmt.Sprintf("%d:1 ", i+2)) || !strings.HasSuffix(line, rows[i]) {
				t.Fatalf("%s: record %d is %.60s", format, i, line)
			}
		}
	}
}

func TestPiecesFindAFaultDeepInALargeDocument(t *testing.T) {
	rows := manyRows()
	rows[5000] = `{"i":NaN}`
	var faults []*Fault
	err := Each(strings.NewReader(`{"all":{"rows":[`+strings.Join(rows, ",\n")+"]}}"), Options{Format: JSON, Pieces: true}, func(rec *Record) error {
		faults = append(faults, rec.Faults()...)
		return nil
	})
	if err != nil || len(faults) != 1 || faults[0].Pointer != "/all/rows/5000/i" || faults[0].Line != 5001 {
		t.Errorf("got %v, %v", faults, err)
	}
}

func TestReadersErrorComesAfterTheWholeRecords(t *testing.T) {
	for format, text := range map[Format]string{JSONL: "1\n2\n3", JSON: "[1,2,3"} {
		got, err := mapAll(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), Options{Format: format, Split: true})
		if len(got) != 2 || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}
}

func TestWorkersErrorEndsTheReading(t *testing.T) {
	stop := errors.New("stop")
	text := strings.NewReader(strings.Repeat("1234567\n", 1<<19))
	err := Map(text, Options{Format: JSONL}, func(*Batch) (int, error) { return 0, stop }, func(int) error {
		t.Error("a failed batch was emitted")
		return nil
	})
	if !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}
