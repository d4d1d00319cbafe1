package leak

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/escape"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/window"
)

const (
	maxBase64Depth = 8
	// maxUnpacked bounds what the packed files in the base64 of one text may expand to.
	maxUnpacked = 8 << 20
	// A shorter packed file that is damaged is an excerpt in prose, and all of it was read.
	shortestPacked = 256
	// matchCost is charged to that bound for each match, since matches take memory too.
	matchCost = 1 << 10
)

var errTooLarge = errors.New("it expands to more than 8 MiB, or holds thousands of leaks")

// nesting says how deep in base64 a text lies.
type nesting struct {
	depth    int
	unpacked *int64 // bytes that came out of packed files so far
}

// findInBase64 gives the leaks in each run of base64, beside those of the plain text.
func (sc *Scanner) findInBase64(t *detect.Text, plain []Match, within nesting) []Match {
	var found []Match
	within.depth++
	for block := range escape.Base64(t.Bytes) {
		if within.unpacked == nil {
			within.unpacked = new(int64)
		}
		options := Options{File: t.File, EveryAddress: t.EveryAddress, Recoded: t.Recoded}
		if t.Folder != nil {
			options.Folder = func(name []byte, _ int) { t.Folder(name, block.From) }
		}
		certificate := t.Precedes(t.SkipBack(block.From, ascii.Space), "begin certificate-----")
		for _, m := range sc.findInBlock(block, options, within) {
			m.At, m.From, m.To, m.Base64 = block.Start(m.At), block.From, block.To, true
			// The claims of a JWT are part of that one leak, and a certificate names its issuer on purpose.
			if !covers(plain, m.At) && (m.Rule != detect.Address || !certificate) {
				found = append(found, m)
			}
		}
	}
	return found
}

func (sc *Scanner) findInBlock(block *escape.Block, options Options, within nesting) []Match {
	if within.depth > maxBase64Depth {
		return []Match{{Rule: detect.Unopened, Kind: "it is nested more than 8 deep"}}
	}
	found := sc.find(block.Bytes, options, within)
	if block.Packed {
		found = append(found, sc.findInPacked(block.Bytes, options, within)...)
	}
	return found
}

// findInPacked searches a compressed file or an archive, and places each match at its start.
func (sc *Scanner) findInPacked(packed []byte, options Options, within nesting) []Match {
	var found []Match
	failure := ""
	visit := func(_ unwrap.Part, r io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(r, max(0, maxUnpacked-*within.unpacked)+1))
		*within.unpacked += int64(len(content))
		for start := 0; start < len(content); start += window.Size {
			from, to := max(0, start-window.Margin), min(start+window.Size+window.Margin, len(content))
			for _, m := range sc.find(content[from:to], options, within) {
				owned := start <= from+m.At && from+m.At < start+window.Size
				if owned && len(found)*matchCost <= maxUnpacked {
					m.At = 0
					found = append(found, m)
					*within.unpacked += matchCost
				}
			}
		}
		if *within.unpacked > maxUnpacked {
			failure, err = errTooLarge.Error(), errTooLarge
		}
		return err
	}
	unwrap.Walk("base64", bytes.NewReader(packed), int64(len(packed)), visit, func(_, reason string) {
		if failure == "" && len(packed) >= shortestPacked {
			failure = "the packed file in it was not read in full (" + reason + ")"
		}
	})
	if failure != "" {
		found = append(found, Match{Rule: detect.Unopened, Kind: failure})
	}
	return found
}

func covers(sorted []Match, at int) bool {
	n, _ := slices.BinarySearchFunc(sorted, at+1, func(m Match, at int) int { return m.From - at })
	return n > 0 && at < sorted[n-1].To
}
