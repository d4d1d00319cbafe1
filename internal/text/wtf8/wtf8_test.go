package wtf8

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func TestJSONRoundTripKeepsLoneSurrogates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{`\ud83d.`, `\udc00`, `\\ud83d`, `\"`, `\n`, "😀", "한", "a"})).Draw(t, "pieces")
		quoted := `"` + strings.Join(pieces, "") + `"`
		var text String
		var plain string
		if json.Unmarshal([]byte(quoted), &text, jsontext.AllowInvalidUTF8(true)) != nil || json.Unmarshal([]byte(quoted), &plain, jsontext.AllowInvalidUTF8(true)) != nil {
			t.Fatal("not read")
		}
		if again, err := text.MarshalJSON(); string(again) != quoted || string(UTF8(string(text))) != plain {
			t.Fatalf("%s came back as %s (%v)", quoted, again, err)
		}
	})
}

func TestSplitWithinAPair(t *testing.T) {
	head, tail := Split("a😀b", 2)
	if got, _ := String(head + "|" + tail).MarshalJSON(); string(got) != `"a\ud83d|\ude00b"` {
		t.Errorf("got %s", got)
	}
}

func FuzzUnquotedAgreesWithLibrary(f *testing.F) {
	for _, seed := range []string{`a\n\"\\\/\b\f\r\t`, `\ud83d\ude00`, `\ud83d\ud83d\uDE00\ude00`, `\ud83d\n`, `\u00E9水`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		quoted := []byte(`"` + inside + `"`)
		want, err := jsontext.AppendUnquote(nil, quoted)
		if got := AppendUnquoted(nil, quoted); err == nil && !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestUnitsAndOffsetAgreeWithUTF16(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("a\né水😀")), 0, 80, -1).Draw(t, "text")
		units := utf16.Encode([]rune(text))
		n := rapid.IntRange(0, len(units)+1).Draw(t, "n")
		offset, exact := Offset(text, n)
		head := string(utf16.Decode(units[:min(n, len(units))]))
		wantExact := n <= len(units) && !strings.HasSuffix(head, "\ufffd")
		if Units(text) != len(units) || exact != wantExact || exact && text[:offset] != head {
			t.Fatalf("%d units, offset %d, exact %v", Units(text), offset, exact)
		}
	})
}
