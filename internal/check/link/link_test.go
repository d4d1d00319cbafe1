package link

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pubcheck/internal/data/document/markdown"
)

func TestLineEndsDoNotMatter(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		source := strings.ReplaceAll("# One\n\nTwo\n---\n\n```\n[a](b)\n```\né [c](d)\n", "\n", end)
		links, err := readLinks(strings.NewReader(source), 0)
		if err != nil || len(links) != 1 || links[0].URL != "d" || links[0].Line != 9 || links[0].Column != 3 {
			t.Errorf("%q: links %+v, %v", end, links, err)
		}
		if anchors, err := anchorsOf([]byte(source)); err != nil || !slices.Equal(anchors, []string{"one", "two"}) {
			t.Errorf("%q: anchors %q, %v", end, anchors, err)
		}
	}
}

func TestRepeatedHeadingsGetDistinctAnchors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		headings := rapid.SliceOf(rapid.SampledFrom([]string{"a", "a-1", "a-1-1", "a-2"})).Draw(t, "headings")
		repeats, seen := map[string]int{}, map[string]bool{}
		for _, heading := range headings {
			anchor := unique(heading, repeats)
			if seen[anchor] || !seen[heading] && anchor != heading {
				t.Fatalf("%q got %q", heading, anchor)
			}
			seen[anchor] = true
		}
	})
}

func TestOnlyALargeFileWithLinksIsRefused(t *testing.T) {
	large := strings.Repeat("x", markdown.MaxSize+100)
	for end, want := range map[string]error{"[a](b)": markdown.ErrTooLarge, "[a](https://example.org)": nil} {
		if _, err := readLinks(io.MultiReader(strings.NewReader(large), strings.NewReader(end)), 0); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", end, err, want)
		}
	}
}

// The quick test for links must never hide one that the parser would find.
func FuzzLinks(f *testing.F) {
	for _, seed := range []string{
		"[a](b) ![c][d]\n\n[d]: <e>", "<a\nHREF = 'b'>", "> $$\n> [a](b)\n> $$ [c](d)", "| $$ |\n|-|\n| [a](b) $$ |", "# $a$ [b](#c)",
		`<img srcset="https://example.org/a 1x, b 2x">`, "- <div>\n\t<img src=a>", "[^1]\n\n[^1]: [a](b)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		links, _ := parseLinks([]byte(source))
		if len(links) > 0 && !mayLink([]byte(source)) {
			t.Errorf("mayLink misses %+v", links)
		}
		_, _ = anchorsOf([]byte(source))
	})
}
