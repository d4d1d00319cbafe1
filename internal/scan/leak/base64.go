package leak

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/escape"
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

// findInBase64 adds the leaks in each run of base64 to those of the plain text.
func (sc *Scanner) findInBase64(s *scan, depth int) {
	plain := s.found
	options := Options{File: s.File, EveryAddress: s.EveryAddress, unpacked: s.unpacked}
	for block := range escape.Base64(s.text) {
		if options.unpacked == nil {
			options.unpacked = new(atomic.Int64)
		}
		var inner []Match
		if depth == maxBase64Depth {
			inner = []Match{{Rule: Unopened, Kind: "it is nested more than 8 deep"}}
		} else if inner = sc.find(block.Bytes, options, depth+1); block.Packed {
			inner = append(inner, sc.findInPacked(block.Bytes, options, depth+1)...)
		}
		certificate := s.precedes(s.backward(block.From, 16, isSpace), "begin certificate-----") // names its issuer on purpose
		for _, m := range inner {
			m.At, m.From, m.To, m.Base64 = block.Start(m.At), block.From, block.To, true
			// The claims of a JWT are part of that one leak.
			if !covers(plain, m.At) && (m.Rule != Address || !certificate) {
				s.found = append(s.found, m)
			}
		}
	}
	if len(s.found) > len(plain) {
		slices.SortStableFunc(s.found, func(a, b Match) int { return a.At - b.At })
	}
}

// findInPacked searches a compressed file or an archive, and places each match at its start.
func (sc *Scanner) findInPacked(packed []byte, options Options, depth int) []Match {
	var found []Match
	failure := ""
	visit := func(_ unwrap.Part, r io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(r, max(0, maxUnpacked-options.unpacked.Load())+1))
		spent := options.unpacked.Add(int64(len(content)))
		for start := 0; start < len(content); start += window.Size {
			from := max(0, start-window.Margin)
			for _, m := range sc.find(content[from:min(start+window.Size+window.Margin, len(content))], options, depth) {
				if at := from + m.At; start <= at && at < start+window.Size && len(found)*matchCost <= maxUnpacked {
					m.At = 0
					found, spent = append(found, m), options.unpacked.Add(matchCost)
				}
			}
		}
		if spent > maxUnpacked {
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
		found = append(found, Match{Rule: Unopened, Kind: failure})
	}
	return found
}

func covers(sorted []Match, at int) bool {
	n, _ := slices.BinarySearchFunc(sorted, at+1, func(m Match, at int) int { return m.From - at })
	return n > 0 && at < sorted[n-1].To
}
