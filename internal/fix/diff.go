package fix

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"pubcheck/internal/check/leaks"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

const (
	contextBytes = 50 // shown on each side of a change
	longestHunk  = 1000
	hunksInFile  = 200
	hunksInRun   = 20_000
)

// Hunk shows a line, or the part of a long one around some changes, with its leaks masked.
type Hunk struct {
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// changedLine is where one leak is replaced, in raw places.
type changedLine struct {
	number int
	span
}

// show adds the hunks of one window.
func (f *fileFixer) show(lines []changedLine, spots []leaks.Spot, changes []change) {
	raw := f.text.raw
	var masks []change
	for len(lines) > 0 {
		if len(f.result.Diff) >= hunksInFile || f.hunks >= hunksInRun {
			f.result.NotShown += len(lines)
			return
		}
		if masks == nil {
			masks = f.text.masks(spots)
		}
		first := lines[0]
		end := first.to
		for len(lines) > 0 && lines[0].number == first.number && lines[0].from <= min(end+2*contextBytes, first.from+longestHunk) {
			end, lines = lines[0].to, lines[1:]
		}
		from, to := max(0, first.from-contextBytes), min(len(raw), end+contextBytes)
		// A word that is cut short may be part of a secret that no masking would know.
		for 0 < from && from < first.from && ascii.Word[raw[from]] {
			from++
		}
		for end < to && to < len(raw) && ascii.Word[raw[to-1]] {
			to--
		}
		opening, closing := "…", "…"
		if start := bytes.LastIndexByte(raw[from:first.from], '\n'); start >= 0 || from == 0 {
			from, opening = from+start+1, ""
		}
		if stop := bytes.IndexAny(raw[end:to], "\r\n"); stop >= 0 {
			to, closing = end+stop, ""
		} else if to == len(raw) {
			closing = ""
		}
		render := func(changes []change) string {
			return opening + strings.ToValidUTF8(string(apply(nil, raw, from, to, changes)), "") + closing
		}
		hidden, made := touching(masks, from, to), touching(changes, from, to)
		f.result.Diff = append(f.result.Diff, Hunk{first.number, render(hidden), render(withMasks(made, hidden))})
		f.hunks++
	}
}

// masks hides every leak, since a hunk may cut one short of what a later masking would know.
func (t *text) masks(spots []leaks.Spot) (masks []change) {
	for _, spot := range spots {
		whole, value, _ := t.locate(spot)
		if spot.Rule != detect.HomeFolder || spot.Base64 {
			value = whole
		}
		masks = append(masks, t.replace(value, spot.Hint()))
	}
	slices.SortStableFunc(masks, func(a, b change) int { return a.from - b.from })
	return masks
}

func touching(sorted []change, from, to int) []change {
	sorted = sorted[:sort.Search(len(sorted), func(i int) bool { return sorted[i].from >= to })]
	first := max(0, slices.IndexFunc(sorted, func(c change) bool { return c.to > from }))
	return sorted[first:]
}

// withMasks adds the masks of the leaks that stay.
func withMasks(changes, masks []change) []change {
	all := slices.Clone(changes)
	for _, mask := range masks {
		if !slices.ContainsFunc(changes, func(c change) bool { return c.from < mask.to && mask.from < c.to }) {
			all = append(all, mask)
		}
	}
	slices.SortStableFunc(all, func(a, b change) int { return a.from - b.from })
	return all
}
