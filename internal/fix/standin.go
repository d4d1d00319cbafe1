package fix

import (
	"bytes"
	"hash/maphash"
	"io"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/window"
)

// series numbers the values of one kind in the order in which they appear, so a stand-in says nothing
// about its value. Values that differ only in letter case get stand-ins that do too.
type series struct {
	word string
	// Values are kept as hashes, which bounds the memory that each takes.
	exact, folded map[uint64]label
	last          int32

	mu    sync.Mutex
	taken map[int32]bool // by text that the release has already
}

// label is a stand-in. Each bit of spelling changes the case of one letter.
type label struct{ number, spelling int32 }

var seed = maphash.MakeSeed()

func hash(value string) uint64 { return maphash.String(seed, value) }

func newSeries(word string) *series {
	return &series{word: word, exact: map[uint64]label{}, folded: map[uint64]label{}, taken: map[int32]bool{}}
}

func (s *series) of(value string) string {
	l, known := s.exact[hash(value)]
	if !known {
		l = s.next(hash(strings.ToLower(value)))
		s.exact[hash(value)] = l
	}
	word := []byte(s.word)
	for i := range word {
		if l.spelling>>i&1 == 1 {
			word[i] ^= 'a' - 'A'
		}
	}
	return string(word) + strconv.Itoa(int(l.number))
}

func (s *series) next(folded uint64) label {
	l, known := s.folded[folded]
	l.spelling++
	if !known || l.spelling == 1<<len(strings.TrimSuffix(s.word, "-")) {
		s.last++
		for s.taken[s.last] {
			s.last++
		}
		l = label{number: s.last}
	}
	s.folded[folded] = l
	return l
}

// reserve notes the numbers that follow the series' word in a text in lower case.
func (s *series) reserve(text []byte) {
	const mostDigits = 7
	word := []byte(strings.ToLower(s.word))
	for {
		_, rest, found := bytes.Cut(text, word)
		if !found {
			return
		}
		text = rest
		if digits := ascii.Digit.Prefix(text); digits > 0 && digits <= mostDigits {
			number, _ := strconv.ParseInt(string(text[:digits]), 10, 32) // a few digits always fit
			s.mu.Lock()
			s.taken[int32(number)] = true
			s.mu.Unlock()
		}
	}
}

type standIns struct{ secret, login, person, site, amount *series }

func newStandIns() standIns {
	return standIns{
		newSeries("REDACTED-"), newSeries("anon"), newSeries("person"), newSeries("site"), newSeries("amount-"),
	}
}

// Reserver is a check that finds nothing. It notes the stand-ins that the release has already, from an
// earlier fix or by chance, so that no new value gets one of them.
func (f *Fixer) Reserver() check.Check {
	names := f.names
	fold := func(w *window.Window) []byte { return []byte(ascii.Folded(w.Data)) }
	reserve := func(_ *window.Window, text []byte) {
		for _, s := range []*series{names.secret, names.login, names.person, names.site, names.amount} {
			s.reserve(text)
		}
	}
	read := func(r io.Reader) error { return window.Scan(r, fold, reserve) }
	var rules []output.Rule
	for _, name := range output.LeakChecks() {
		rules = append(rules, output.Rule{Check: name})
	}
	return check.Check{
		Rules: rules, Leaks: true,
		Start: func(*check.Release) (check.Examiner, error) {
			return check.Examiner{Want: func(tree.File, unwrap.Part) func(io.Reader) error { return read }}, nil
		},
	}
}
