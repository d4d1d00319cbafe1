package blocks

import (
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"pubcheck/internal/study"
	"pubcheck/internal/text/digest"
	"pubcheck/internal/text/wtf8"
)

func markOf(t interface{ Fatal(...any) }, units []uint16, start int) fingerprint {
	mark, usable := fingerprintOf(study.Block{Start: start, End: start + len(units), Hash: study.Hash([]byte(string(utf16.Decode(units))))})
	if !usable {
		t.Fatal("not usable")
	}
	return mark
}

func TestLocateAgreesWithSearchingTheText(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "中", "😀", " ", "\n", "\u3000", strings.Repeat("long", 20)}), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(words, 1, 6).Draw(t, "pieces")
		before := utf16.Encode([]rune(strings.Join(slices.Concat(pieces...), "")))
		edited := rapid.Permutation(append(pieces[rapid.IntRange(0, 1).Draw(t, "cut"):], words.Draw(t, "added"))).Draw(t, "edited")
		text := strings.Join(slices.Concat(edited...), "")
		after := utf16.Encode([]rune(text))
		var marks []fingerprint
		for start := 0; start < len(before); {
			end := rapid.IntRange(start+1, len(before)).Draw(t, "end")
			if !wtf8.IsSpace(rune(before[start])) && !wtf8.IsSpace(rune(before[end-1])) {
				marks = append(marks, markOf(t, before[start:end], start))
			}
			start = end
		}
		result, err := locate(t.Context(), text, marks)
		if err != nil {
			t.Fatal(err)
		}
		for i, mark := range marks {
			want := string(utf16.Decode(before[mark.start : mark.start+mark.length]))
			var starts []int
			for at := 0; at+mark.length <= len(after); at++ {
				if string(utf16.Decode(after[at:at+mark.length])) == want {
					starts = append(starts, at)
				}
			}
			if slices.Contains(starts, mark.start) {
				starts = []int{mark.start}
			}
			got := result.found[i]
			if len(starts) > 0 != (got != notFound) || got != notFound && !slices.Contains(starts, got) {
				t.Fatalf("%q is at %v, not %d", want, starts, got)
			}
			if got != notFound && string(wtf8.UTF8(string(result.page.excerpt(text, got, mark.length)))) != want {
				t.Fatalf("the excerpt is not %q", want)
			}
		}
	})
}

func TestBlake3MustAgree(t *testing.T) {
	right := markOf(t, []uint16{'b'}, 0)
	wrong := right
	right.blake3, wrong.blake3 = digest.Blake3([]byte("b")), digest.Blake3([]byte("c"))
	if result, err := locate(t.Context(), "abc", []fingerprint{right, wrong}); err != nil || !slices.Equal(result.found, []int{1, notFound}) {
		t.Errorf("found %v (%v)", result.found, err)
	}
}

func TestAnEndlessSearchIsRefused(t *testing.T) {
	if _, err := locate(t.Context(), strings.Repeat("a", 1e6), []fingerprint{{shape: shape{length: 5e5}}}); !errors.Is(err, errTooCostly) {
		t.Errorf("got %v", err)
	}
}

func TestBlocksOfOneLengthShareTheirWindows(t *testing.T) {
	marks := make([]fingerprint, 8000)
	for i := range marks {
		marks[i] = fingerprint{start: 25 * i, shape: shape{length: 23, hash: uint64(i)}}
	}
	if _, err := locate(t.Context(), strings.Repeat("a", 200_000), marks); err != nil {
		t.Error(err)
	}
}

func TestGrowingHashIsSHA1OfEveryWindow(t *testing.T) {
	page := index(strings.Repeat("a😀b中", 25))
	hasher := newGrowingHash(page)
	for start := range page.marks {
		hasher.startAt(start, len(page.marks))
		for end := start + 1; end <= len(page.marks); end++ {
			if want := sha1.Sum(page.window(start, end)); hasher.upTo(end) != binary.BigEndian.Uint64(want[:]) {
				t.Fatalf("units %d to %d", start, end)
			}
		}
	}
}
