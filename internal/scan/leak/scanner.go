package leak

import (
	"cmp"
	"slices"
	"sync"

	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/email"
	"pubcheck/internal/scan/leak/home"
	"pubcheck/internal/scan/leak/money"
	"pubcheck/internal/scan/leak/photo"
	"pubcheck/internal/scan/leak/secret"
)

// Scanner finds leaks. It is safe for concurrent use.
type Scanner struct {
	index   *index
	sweeps  []func(*detect.Text)
	columns []detect.ColumnReader
}

// BuiltIn returns the scanner that knows no secrets or logins of the user's.
var BuiltIn = sync.OnceValue(func() *Scanner { return NewScanner(nil) })

// NewScanner returns a scanner that also searches for the known secrets, and for the logins in all paths.
func NewScanner(known []Known, logins ...string) *Scanner {
	sc := new(Scanner)
	var triggers []detect.Trigger
	for _, detector := range []detect.Detector{
		secret.Detector(known), home.Detector(logins), email.Detector(), money.Detector(), photo.Detector(), sc.gbkDetector(),
	} {
		triggers = append(triggers, detector.Triggers...)
		if detector.Sweep != nil {
			sc.sweeps = append(sc.sweeps, detector.Sweep)
		}
		if detector.Column != nil {
			sc.columns = append(sc.columns, detector.Column)
		}
	}
	sc.index = newIndex(triggers)
	return sc
}

var texts = sync.Pool{New: func() any { return new(detect.Text) }}

// Find returns the leaks in text, in order.
func (sc *Scanner) Find(text []byte, options Options) []Match {
	return sc.find(text, options, nesting{})
}

func (sc *Scanner) find(source []byte, options Options, within nesting) []Match {
	t := texts.Get().(*detect.Text)
	defer texts.Put(t)
	if tell := options.Folder; tell != nil {
		options.Folder = func(name []byte, at int) { tell(name, t.Decoded.Start(at)) }
	}
	t.Reset(source, options)
	t.Columns = sc.columns

	t.ContinueTable()
	sc.index.search(t)
	for _, sweep := range sc.sweeps {
		sweep(t)
	}
	found := withoutOverlaps(t.Found)
	inBase64 := sc.findInBase64(t, found, within)
	found = append(found, inBase64...)
	for i := range found {
		m := &found[i]
		m.At, m.From, m.To = t.Decoded.Start(m.At), t.Decoded.Start(m.From), t.Decoded.End(m.To)
	}
	if len(inBase64)+len(t.Stored) > 0 {
		found = append(found, t.Stored...)
		slices.SortStableFunc(found, func(a, b Match) int { return a.At - b.At })
	}
	return found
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
