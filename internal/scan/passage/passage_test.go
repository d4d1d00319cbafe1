package passage

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"pubcheck/internal/testkit"
)

const lower = "abcdefghijklmnopqrstuvwxyz"

// words returns five-letter words, so that 20 of them are the shortest passage.
func words(seed uint64, count int) []string {
	text := testkit.Random(seed, lower, 5*count)
	list := make([]string, count)
	for i := range list {
		list[i] = text[5*i : 5*i+5]
	}
	return list
}

func chinese(seed uint64, count int) []rune {
	random := rand.New(rand.NewPCG(seed, 1))
	text := make([]rune, count)
	for i := range text {
		text[i] = 0x4e00 + random.Int32N(0x5000)
	}
	return text
}

func indexOf(t testing.TB, texts ...string) *Index {
	index := NewIndex()
	for i, text := range texts {
		if err := index.Add(fmt.Sprint("page ", i), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	index.seal(largeStep) // the sparse index misses the most, if any does
	return index
}

func TestTheThresholdIsExactAtEveryAlignment(t *testing.T) {
	latin, han := testkit.Random(1, lower, 400), chinese(2, 200)
	sparse, dense := indexOf(t, latin, string(han)), indexOf(t, latin, string(han))
	dense.seal(1)
	for start := range 30 {
		for lead := range 2 * stride {
			index := []*Index{sparse, dense}[lead/stride]
			before := strings.Repeat("7", lead) + " "
			for text, want := range map[string]int{
				latin[start : start+100]: 1, latin[start : start+99]: 0,
				string(han[start : start+50]): 1, string(han[start : start+49]): 0,
			} {
				if got := index.Find([]byte(before + text + " 7")); len(got) != want {
					t.Fatalf("start %d, lead %d, %d bytes: %d matches, want %d", start, lead, len(text), len(got), want)
				}
			}
		}
	}
}

func TestWrappingAndMarkupHideNothing(t *testing.T) {
	page := words(3, 200)
	index := indexOf(t, "a first page that is too short", strings.Join(page, " "))
	quote := page[37:61]
	plain := strings.Join(quote, " ")
	around := func(open, shut string) string {
		return strings.Join(quote[:11], " ") + open + quote[11] + shut + strings.Join(quote[12:], " ")
	}
	for name, text := range map[string]string{
		"upper case":    strings.ToUpper(plain),
		"block quote":   "> " + strings.Join(quote, "\r\n> "),
		"JSON in JSON":  strings.Join(quote, `\\n`),
		"entities":      strings.Join(quote, "&nbsp;"),
		"tags":          `<span class="w" data-n=3>` + strings.Join(quote, `</span> <span class="w" hidden>`),
		"attribute":     `<meta content="` + plain + `">`,
		"query string":  "https://example.org/?q=0+" + url.QueryEscape(plain),
		"percent":       url.PathEscape(plain),
		"base64":        base64.StdEncoding.EncodeToString([]byte(plain)),
		"colour":        strings.Join(quote, "\x1b[31m "),
		"link":          around(" [", "](https://example.org/a/long/address/that/is/not/part/of/the/passage/at/all) "),
		"dense LaTeX":   `\textbf{` + strings.Join(quote, `} \textit{`) + "}",
		"LaTeX":         around(` \emph{`, `}\cite{source} `),
		"log prefixes":  around("\n2027-01-02 12:00:01 INFO ", " "),
		"angle in text": "if a <b then " + plain + " > c",
	} {
		matches := index.Find([]byte("0123 " + text + " 4567"))
		if len(matches) != 1 || matches[0].Source != "page 1" || matches[0].Length != 120 {
			t.Errorf("%s: got %+v", name, matches)
		}
	}
}

func TestGBK(t *testing.T) {
	page := string(chinese(4, 80))
	encoded, err := simplifiedchinese.GBK.NewEncoder().String("日志\n" + page + "\n")
	if err != nil {
		t.Fatal(err)
	}
	if matches := indexOf(t, page).Find([]byte(encoded)); len(matches) != 1 || matches[0].Start != 5 {
		t.Errorf("got %+v, want one match on the second line", matches)
	}
}

func TestWhatIsNoPassage(t *testing.T) {
	first, second := words(5, 40), words(6, 40)
	address := "https://example.org/" + strings.Join(words(7, 40), "-")
	index := indexOf(t, strings.Join(first, " ")+" "+address, strings.Join(second, " "))
	for name, text := range map[string]string{
		"a long URL":       address,
		"two pages' edges": strings.Join(first[25:], " ") + " " + strings.Join(second[:15], " "),
		"two short quotes": strings.Join(first[:15], " ") + " and " + strings.Join(first[20:35], " "),
	} {
		if matches := index.Find([]byte(text)); len(matches) > 0 {
			t.Errorf("%s: got %+v", name, matches)
		}
	}
}

// Pages that are made of a few sentences repeat every seed many times.
func TestRepetitivePagesHideNoPassage(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	var page strings.Builder
	for range 5000 {
		page.WriteString(testkit.Random(random.Uint64N(12), lower, 41))
	}
	index := indexOf(t, page.String())
	for range 500 {
		start := random.IntN(page.Len() - MinLength)
		if len(index.Find([]byte(page.String()[start:start+MinLength]))) == 0 {
			t.Fatalf("missed the passage at %d", start)
		}
	}
}

func FuzzFind(f *testing.F) {
	page := strings.Join(words(9, 60), " ")
	index := indexOf(f, page, string(chinese(10, 60)))
	f.Add(`<a b='c' d=">` + "\xff://")
	f.Fuzz(func(t *testing.T, noise string) {
		text := noise + "\n<>\n" + page
		matches := index.Find([]byte(text))
		for _, match := range matches {
			if match.Start < 0 || match.Middle < match.Start || match.Middle >= len(text) {
				t.Fatalf("match %+v is outside %d bytes", match, len(text))
			}
		}
		if len(matches) == 0 {
			t.Fatal("what stands before a passage hid it")
		}
	})
}
