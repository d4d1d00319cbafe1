package record

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// firstFault reads in pieces, and also gives the length of the longest.
func firstFault(t *testing.T, text string, format Format) (fault *Fault, longest int) {
	err := Each(strings.NewReader(text), Options{Format: format, Pieces: true}, func(rec *Record) error {
		longest = max(longest, len(rec.Raw))
		return rec.Err()
	})
	if err != nil && !errors.As(err, &fault) {
		t.Fatal(err)
	}
	return fault, longest
}

func TestSkippingValidPiecesHidesNoFault(t *testing.T) {
	faultsOf := func(text string, skip bool) (faults []Fault) {
		err := Each(strings.NewReader(text), Options{Format: JSON, Pieces: true, SkipValid: skip}, func(rec *Record) error {
			for _, fault := range rec.Faults() {
				faults = append(faults, *fault)
			}
			return nil
		})
		if fault, ok := errors.AsType[*Fault](err); ok {
			faults = append(faults, *fault)
		}
		return faults
	}
	const row = "{\"id\": 1.5, \"tags\": [\"é\\n\", null],\n \"more\": {\"ok\": true}}"
	random := rand.New(rand.NewPCG(3, 4))
	for _, rows := range []int{1, 100, 3 * batchSize / len(row)} {
		for _, wrong := range []string{`{"a": NaN}`, `{"a": 1, "a": 2}`, `[1,]`, `{"a": "\q"}`, "[\"a\n\"]", `{"a": [`, `[01]`} {
			all := slices.Insert(slices.Repeat([]string{row}, rows), random.IntN(rows), wrong)
			text := `{"run": {"rows": [` + strings.Join(all, ",\n") + "]}}"
			if got, want := faultsOf(text, true), faultsOf(text, false); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s among %d rows: got %+v, want %+v", wrong, rows, got, want)
			}
		}
	}
}

func TestLongLinesAndStringsAreCheckedInPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, units := range [][]string{{"words "}, {`\\`}, {"字"}, {`\\`, `\"`, `\u00e9`, `\ud83d\ude00`, "é", "😀", "a"}} {
		var body strings.Builder
		for body.Len() < LongLine+batchSize {
			body.WriteString(units[random.IntN(len(units))])
		}
		start := `{"text":"` + body.String()
		if fault, longest := firstFault(t, "{}\n"+start+"\"}\r\n"+start+`"}`, JSONL); fault != nil || longest > batchSize {
			t.Errorf("%q: fault %v, and a piece of %d bytes", units, fault, longest)
		}
		if fault, _ := firstFault(t, start+"\"}\n{]\n", JSONL); fault == nil || fault.Line != 2 {
			t.Errorf("%q: got %v, want a fault on the line after the long one", units, fault)
		}
		fault, _ := firstFault(t, "\n"+start+`\q`+body.String()+`"}`, JSON)
		if column := utf8.RuneCountInString(start) + 1; fault == nil || fault.Line != 2 || fault.Column != column || fault.Pointer != "/text" {
			t.Errorf("%q: got %+v, want a fault at 2:%d", units, fault, column)
		}
		if fault, _ := firstFault(t, start, JSONL); fault == nil || fault.Kind != CutOff {
			t.Errorf("%q: got %v, want a line that is cut off", units, fault)
		}
	}
}
