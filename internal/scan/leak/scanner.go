package leak

import (
	"cmp"
	"slices"
	"sync"

	"pubcheck/internal/scan/escape"
)

// Scanner finds leaks. It is safe for concurrent use.
type Scanner struct{ index *index }

// NewScanner returns a scanner that also searches for the known secrets.
func NewScanner(known []Known) *Scanner {
	return &Scanner{newIndex(slices.Concat(
		knownTriggers(known), formatTriggers(), privateKeyTriggers(), headerTriggers(), urlTriggers(),
		nameTriggers(), pathTriggers(), emailTriggers(), moneyTriggers(), gbkTriggers(),
	))}
}

// scan is the search of one decoded text.
type scan struct {
	Options
	scanner *Scanner
	text    []byte
	decoded escape.Text
	found   []Match // placed in text, until find maps them back

	searched map[*format]int // how far each format without a fixed start has looked
	tableEnd int             // how far tables have been read
	keyEnd   int             // how far JSON Web Keys have been read
	gbkEnd   int             // how far GBK has been decoded
}

var scans = sync.Pool{New: func() any { return &scan{searched: map[*format]int{}} }}

// Find returns the leaks in text, in order.
func (sc *Scanner) Find(text []byte, options Options) []Match { return sc.find(text, options, 0) }

func (sc *Scanner) find(source []byte, options Options, depth int) []Match {
	s := scans.Get().(*scan)
	defer scans.Put(s)
	s.decoded.Unescape(source)
	s.Options, s.scanner, s.text = options, sc, s.decoded.Bytes
	s.found, s.tableEnd, s.keyEnd, s.gbkEnd = nil, 0, 0, 0
	clear(s.searched)

	s.continueTable()
	sc.index.search(s)
	s.findAddresses()
	s.findTildeHomes()
	s.found = withoutOverlaps(s.found)
	sc.findInBase64(s, depth)
	for i := range s.found {
		m := &s.found[i]
		m.At, m.From, m.To = s.decoded.Start(m.At), s.decoded.Start(m.From), s.decoded.End(m.To)
	}
	return s.found
}

// report records that text[from:to] is a leak.
func (s *scan) report(rule Rule, kind string, from, to int) {
	s.found = append(s.found, Match{Rule: rule, Kind: kind, Value: string(s.text[from:to]), At: from, From: from, To: to})
}

// withoutOverlaps keeps the most telling of the matches that overlap, and widens it to cover them all.
func withoutOverlaps(found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	kept := found[:0]
	for _, m := range found {
		if len(kept) == 0 || m.From >= kept[len(kept)-1].To {
			kept = append(kept, m)
			continue
		}
		last := &kept[len(kept)-1]
		m.From, m.To = last.From, max(last.To, m.To)
		last.To = m.To
		if m.Rule < last.Rule {
			*last = m
		}
	}
	return kept
}
