package seal

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/zeebo/blake3"
	"pgregory.net/rapid"

	"pubcheck/internal/testkit"
)

const (
	ferry  = "The ferry leaves the east pier at a quarter past nine on every weekday in summer, and it is back before dark.\n"
	kettle = "Boil one part of vinegar with two parts of water in the kettle, and leave it to stand for an hour.\n"
)

func objectOf(text string) (object Object) {
	testkit.Must(0, json.Unmarshal(Seal(text).JSON, &object))
	return object
}

// pageOf takes | for a tag.
func pageOf(text string) *Page {
	var builder PageBuilder
	for piece := range strings.SplitSeq(text, "|") {
		builder.Text([]byte(piece))
		builder.Tag()
	}
	return builder.Page()
}

func openOn(text string, pages ...string) *Text {
	sealed := testkit.Must(Parse(objectOf(text)))
	for _, page := range pages {
		testkit.Must(0, sealed.Search(pageOf(page)))
	}
	return sealed
}

func isWhole(text string, pages ...string) bool {
	got, whole := openOn(text, pages...).Whole()
	return whole && got == text
}

// The vector of docs/strip.md, computed from that page with other tools.
func TestVector(t *testing.T) {
	want := `{"length":64,"blake3":"3c742314d8a9365fd8610db01777325eea6ad7ee3bf2f9365cca5f1e839a95e6","sealed":1,` +
		`"parts":["AAYccrJGSGl8CRJdyfmgMqEjsv2DM8Ev0aAOSQ","ACyzm6OeM/v+XpfpJL2UTmraekULQNClRBCkAmWnvZQK6Ek"]}`
	if got := Seal("Tide: Ö\nThe ferry leaves the east pier at 9.15 on every weekday.").JSON; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestLettersAreThoseOfTheFixedUnicodeVersion(t *testing.T) {
	hash := blake3.New()
	for r := range rune(unicode.MaxRune + 1) {
		letter, _ := letterAt(string(r))
		testkit.Must(hash.Write(binary.BigEndian.AppendUint32(nil, uint32(letter))))
	}
	if got := hex.EncodeToString(hash.Sum(nil)[:8]); got != "b63288eabdcdc8f3" {
		t.Errorf("the table of letters is now %s: texts that were sealed before may no longer open", got)
	}
}

func TestAnyTextComesBackFromItsOwnPassages(t *testing.T) {
	tokens := []string{
		"ferry", "Pier", "İstanbul", "ΟΔΟΣ", "水垢", "😀", "𐐀", "\xed\xa0\x80", "\xff", " ", " ", "\n", "\r\n", ". ", "。", "-", "1", "15", ".",
		"](", ")", "![", "]", "```", "<br>", "&amp;", "...", "\x00", "3. ", "(/a", "][1]", "[1]: http", ferry, strings.Repeat("7", 310), strings.Repeat("水", 120),
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 40).Draw(t, "tokens"), "") + "\n" + kettle
		sealed := testkit.Must(Parse(objectOf(text)))
		testkit.Must(0, sealed.Search(PageOfPassages([]string{text})))
		var got string
		for _, part := range sealed.parts {
			got += string(part.text)
		}
		if got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestWhatExtractorsAddNeedsNoPage(t *testing.T) {
	page := "Menu|Timetable|" + ferry + "|Buy|tickets| here|x = 1|Salt & pepper|" + kettle
	for _, text := range []string{
		"# TIMETABLE\n\n" + ferry,
		"Title: Ferries\n\nURL Source: https://example.org/\n\nMarkdown Content:\n" + ferry,
		ferry + "Buy [tickets][1] here (https://example.org/shop) x = 1\n\n[1]: https://example.org/ti\nckets\n",
		"[2] https://example.org/ferry\n\n" + ferry,
		ferry + "1. Buy [tickets](https://example.org/a_(b) \"Shop\") here ![A ticket](t.png)\n```python\nx = 1\n```\nSalt &amp; pepper<br>\n",
		strings.ToLower(strings.TrimSpace(ferry)) + " ... " + kettle,
	} {
		if !isWhole(text, page) {
			t.Errorf("%q: found %q", text, openOn(text, page).Found())
		}
	}
}

func TestSkeletonHasOnlyAddedWords(t *testing.T) {
	if got := Seal("See [the pier](https://example.org/?key=1). " + ferry).Skeleton; got != "](https://example.org/?key=1)" {
		t.Errorf("got %q", got)
	}
}

func TestPartInTwoPieces(t *testing.T) {
	text := kettle + ferry + strings.ToUpper(kettle)
	for split := 1; split < len(ferry)-3; split++ {
		broken := ferry[:split] + "|A photograph shows 3 boats|" + ferry[split:]
		if !isWhole(text, kettle+broken+kettle) || !isWhole(ferry+kettle, "Menu"+broken+kettle) {
			t.Errorf("not found: %q", broken)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		text, page string
		same       bool
	}{
		{"Take -1.5 mg", "Take 15 mg", false}, {"Take 1.5 mg", "Take 15 mg", false}, {"Take 15 mg", "Take 1.5 mg", false},
		{"Take 5 mg", "Take -5 mg", false}, {"Take -$5 off", "Take $5 off", false}, {"Take .5 mg", "Take 5 mg", false},
		{"Take 1-5 mg", "Take 1.5 mg", false}, {"Take 1/2 cup", "Take 12 cup", false}, {"Take 1 5 mg", "Take 15 mg", false},
		{"5 mg is the dose", "15 mg is the dose", false}, {"5 mg is the dose", "0.5 mg is the dose", false},
		{"The dose is 15", "The dose is 150", false}, {"The dose is 15.", "The dose is 15.5", false},
		{"Take 15 mg", "Take 150 mg", false}, {"Take 15 mg", "Take 215 mg", false}, {"Take 15 mg", "Take 105 mg", false},
		{"Take 15 mg", "Take 15.5 mg", false}, {"Take 15 mg", "Take 0.15 mg", false}, {"Take 15 mg", "Take 15,000 mg", false},
		{"Take 15 mg", "Take 15-20 mg", false}, {"Take 1.5 mg", "Take 1.25 mg", false}, {"Take 5 mg", "Take about -5 mg", false},
		{"Take 15% more", "Take 15 more", false}, {"Take 15 more", "Take 15% more", false}, {"Take < 15 mg", "Take > 15 mg", false},
		{"Pay $15 now", "Pay €15 now", false}, {"Take +5 mg", "Take ±5 mg", false},
		{"Take 15 mg", "Take 15|[2]| mg", true}, {"Take 15 mg", "Take 15|5| mg", true}, {"Take 15 mg", "Take |Photo 3|15 mg", true},
		{"Pay now.$15 off", "Pay now.|$15 off", true}, {"Take 15 % more", "Take 15|%| more", true}, {"> 15 mg is the dose", "15 mg is the dose", true},
		{"Take -1.5 mg", "Take −1.5 mg", true}, {`Take \-1\.5 mg`, "Take -1.5 mg", true}, {"Take 1 | 5 mg", "Take 1|5 mg", true},
		{"Take 15 mg", "Take 1|5 mg", true}, {"Take 1 . 5 mg", "Take 1|.|5 mg", true}, {"- 5 mg is the dose", "|5 mg is the dose", true},
		{"Take COVID-19 pills", "Take COVID 19 pills", true},
	} {
		text := ferry + c.text + "\n" + kettle
		sealed := openOn(text, ferry+c.page+"\n"+kettle)
		if _, whole := sealed.Whole(); whole != c.same || !c.same && !slices.Equal(sealed.Changed(), []string{c.text + "\n"}) {
			t.Errorf("%q on %q: whole %v, changed %q", c.text, c.page, whole, sealed.Changed())
		}
	}
}

func TestLoneNumberCountsOnlyBetweenItsNeighbours(t *testing.T) {
	if isWhole(ferry+"42\n"+kettle, ferry+"57\n"+kettle+"Page 42") {
		t.Error("42 was found in the footer")
	}
}

func TestShortPartsNeedTheirLongPart(t *testing.T) {
	sealed := openOn(ferry+"Tickets\n"+kettle, "Tickets "+kettle)
	if got := sealed.Found(); !slices.Equal(got, []string{kettle}) {
		t.Errorf("got %q", got)
	}
	if !isWhole(ferry+"Tickets\n"+kettle, ferry, "Tickets "+kettle) {
		t.Error("two pages did not add up")
	}
}

func TestGuessable(t *testing.T) {
	for text, want := range map[string]bool{
		"Yes": true, "": true, "?!": true, ferry: false, strings.ReplaceAll(ferry, " ", "\n"): false,
		"![" + ferry + "](a.png)": false,
	} {
		if got := Seal(text); got.Guessable != want || got.Skeleton != "" {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestDamagedPartGivesNoText(t *testing.T) {
	object := objectOf(ferry)
	for at := range len(object.Parts[0]) - 1 {
		damaged := object
		damaged.Parts = []string{object.Parts[0][:at] + map[bool]string{true: "B", false: "A"}[object.Parts[0][at] == 'A'] + object.Parts[0][at+1:]}
		sealed, err := Parse(damaged)
		if err == nil && sealed.Search(pageOf(ferry)) == nil && len(sealed.Found()) > 0 {
			t.Errorf("with character %d changed: %q", at, sealed.Found())
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(ferry+"1.5 [a](b)\n"+kettle, ferry+kettle, objectOf(ferry).Parts[0], []byte{1, 4, 2, 1, 'x'})
	f.Fuzz(func(t *testing.T, text, page, part string, skeleton []byte) {
		_, _, _ = rebuild([]byte("a1水"), skeleton) // must not panic
		object := objectOf(text)
		object.Parts = append(object.Parts, part)
		sealed, err := Parse(object)
		if err != nil {
			sealed = testkit.Must(Parse(objectOf(text)))
		}
		testkit.Must(0, sealed.Search(pageOf(page)))
		for _, passage := range sealed.Found() {
			if !strings.Contains(text, passage) {
				t.Errorf("%q is not of the text", passage)
			}
		}
	})
}

func BenchmarkSeal(b *testing.B) {
	text := strings.Repeat(ferry+"See [the pier](https://example.org/pier).\n"+kettle, 40)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Seal(text)
	}
}
