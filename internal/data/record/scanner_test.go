package record

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var jsonSeeds = []string{
	`{"a":1,"b":[true,false,null],"c":{"d":"é\n\u00e9"},"":-0.5e+3}`, `[1,2,]`, `{"a":1,"a":2}`, `{"a":1,"\u0061":2}`, `[NaN,-Infinity]`,
	`"\ud800"`, `01`, `1.`, `-`, `1e`, `{"a" 1}`, `[1 2]`, `[}`, `{]`, `tru`, "\"\xff\"", "\"a\tb\"", `"\x"`, `"\u12g4"`, ``, ` [ ] `, `{} {}`,
	`[[1],[2,{"x":"]}\""}],"\\"]`, "[\n {\"k\": \"长\"},\n {\"k\": 2}\n]\n", `[,1]`, `{,}`, "[1]\x00", `[1"a"]`,
}

// FuzzScanner compares the scanner with another parser, and each way to cut a document with the scanner.
func FuzzScanner(f *testing.F) {
	for _, seed := range jsonSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var s Scanner
		valid := s.Valid(text)
		// Lone surrogates are allowed here, which the other parser does only along with bad UTF-8.
		if want := utf8.Valid(text) && jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)); valid != want && bytes.Count(text, []byte("[")) < MaxDepth {
			t.Fatalf("Valid(%q) = %v", text, valid)
		}
		if faults := (&Record{Raw: text, Line: 1, Column: 1}).Faults(); (faults == nil) != valid {
			t.Fatalf("%q: valid is %v, faults are %v", text, valid, faults)
		}
		for _, opts := range []Options{{}, {Split: true}, {Pieces: true}} {
			opts.Format = JSON
			sound := true
			err := Each(bytes.NewReader(text), opts, func(rec *Record) error {
				sound = sound && s.Valid(rec.Raw)
				return nil
			})
			if (sound && err == nil) != valid {
				t.Fatalf("%q with %+v: sound %v, error %v, but valid is %v", text, opts, sound, err, valid)
			}
		}
	})
}

func TestFaultsAreNamedAndPlaced(t *testing.T) {
	for _, c := range []struct {
		text         string
		kind         FaultKind
		line, column int
		pointer      string
		words        string
	}{
		{`{"é":{"a/b":[1,NaN]}}`, NonFinite, 1, 16, "/é/a~1b/1", "NaN"},
		{"{\"a\":1,\n \"a\":2}", DuplicateKey, 2, 2, "/a", `"a"`},
		{`{"a":"unfinish`, CutOff, 1, 15, "/a", "cut off"},
		{`{"a":[1,`, CutOff, 1, 9, "/a/1", "cut off"},
		{`{"a":True}`, Syntax, 1, 6, "/a", "Python"},
		{`{'a':1}`, Syntax, 1, 2, "", "double quotes"},
		{`{"a":1,}`, Relaxed, 1, 8, "", "comma"},
		{"{\"a\":\"caf\xe9\"}", Syntax, 1, 10, "/a", "UTF-8"},
		{strings.Repeat("[", MaxDepth+1), Limit, 1, MaxDepth + 1, "", "deeper"},
	} {
		got := (&Record{Raw: []byte(c.text), Line: 1, Column: 1}).Faults()[0]
		if got.Kind != c.kind || got.Line != c.line || got.Column != c.column || got.Pointer != c.pointer || !strings.Contains(got.Message, c.words) {
			t.Errorf("%.40s: got %+v", c.text, *got)
		}
	}
}

func TestDuplicateInLargeObject(t *testing.T) {
	var text strings.Builder
	for i := range 3 * maxListedKeys {
		text.WriteString(`"key` + strconv.Itoa(i) + `":0,`)
	}
	var s Scanner
	for last, want := range map[string]bool{"key5": false, "key300": false, "other": true} {
		if got := s.Valid([]byte("{" + text.String() + `"` + last + `":0}`)); got != want {
			t.Errorf("ending in %s: valid is %v", last, got)
		}
	}
}

func TestFloatIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(12)-3), 'f', random.IntN(16), 64)
		if want, _ := strconv.ParseFloat(text, 64); Float([]byte(text)) != want {
			t.Fatalf("Float(%s) = %v", text, Float([]byte(text)))
		}
	}
}

func TestCanonicalForm(t *testing.T) {
	classes := [][]string{
		{"1", "1.0", "10e-1", "0.1E+1"}, {"0", "-0.0", "0e5"}, {"100", "1e2"}, {"-1"}, {`"1"`, `"\u0031"`}, {"9007199254740993"}, {"9007199254740992"},
		{`{"a":1,"b":[2]}`, `{ "b": [2.0], "a": 1 }`}, {`[1,2]`}, {`[12]`}, {`["a","b"]`}, {`["ab"]`}, {"null"}, {"true"}, {"[]"}, {"{}"},
	}
	seen := map[string]int{}
	for i, class := range classes {
		for _, text := range class {
			seen[string(AppendCanonical(nil, []byte(text)))] = i
		}
	}
	if len(seen) != len(classes) {
		t.Errorf("%d forms for %d different values", len(seen), len(classes))
	}
}
