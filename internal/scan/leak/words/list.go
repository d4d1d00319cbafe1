// Package words reads the detectors' word lists, splits names into words, and tells words from random values.
package words

import (
	_ "embed" // for the lists
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/scan/leak/ascii"
)

//go:embed words.txt
var lists File

// The lists that several detectors use.
var (
	Providers      = lists.List("providers")
	FileExtensions = lists.List("file extensions")
	reservedEnds   = lists.List("reserved top-level domains")
)

// File is the text of a words.txt. A line such as "[providers]" starts a list, whose entries are parted
// by white space. An entry in double quotes is a Go string. A line that starts with "#" is a comment.
type File string

// List is one list of a File. It is read on first use.
type List struct {
	file    File
	name    string
	once    sync.Once
	entries []string
	longest int
	set     map[string]bool
	shapes  *[256]uint64 // a bit for each entry, which turns down most words without a look at the set
}

// List returns the list of that name.
func (f File) List(name string) *List { return &List{file: f, name: name} }

func (l *List) read() {
	_, rest, _ := strings.Cut(string(l.file), "["+l.name+"]")
	rest, _, _ = strings.Cut(rest, "\n[")
	for line := range strings.Lines(rest) {
		if !strings.HasPrefix(line, "#") {
			l.entries = appendEntries(l.entries, line)
		}
	}
	if l.entries == nil {
		panic("the built-in word list " + l.name + " is missing")
	}
	l.set, l.shapes = make(map[string]bool, len(l.entries)), new([256]uint64)
	for _, entry := range l.entries {
		row, bit := shapeOf(entry)
		l.set[entry] = true
		l.shapes[row] |= bit
		l.longest = max(l.longest, len(entry))
	}
}

// shapeOf mixes the length and the ends of a word that is not empty.
func shapeOf(word string) (row byte, bit uint64) {
	return word[0] + byte(len(word))<<5, 1 << ((word[len(word)-1] + word[len(word)/2]*5) & 63)
}

func appendEntries(entries []string, line string) []string {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		written, _, _ := strings.Cut(line, " ")
		entry := written
		if line[0] == '"' {
			written, _ = strconv.QuotedPrefix(line)
			entry, _ = strconv.Unquote(written)
		}
		if entry == "" {
			panic("a built-in word list has a broken entry: " + line)
		}
		entries, line = append(entries, entry), line[len(written):]
	}
	return entries
}

// Entries gives the list in its order.
func (l *List) Entries() []string {
	l.once.Do(l.read)
	return l.entries
}

// Has reports whether word is an entry.
func (l *List) Has(word string) bool {
	if word == "" {
		return false
	}
	l.once.Do(l.read)
	row, bit := shapeOf(word)
	return l.shapes[row]&bit != 0 && l.set[word]
}

// HasAny reports whether one of the words is an entry.
func (l *List) HasAny(words []string) bool { return slices.ContainsFunc(words, l.Has) }

// HasAll reports whether there are words, and each is an entry.
func (l *List) HasAll(words []string) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !l.Has(word) })
}

// In reports whether an entry appears anywhere in text.
func (l *List) In(text string) bool {
	return slices.ContainsFunc(l.Entries(), func(entry string) bool { return strings.Contains(text, entry) })
}

// Starts reports whether text starts with an entry.
func (l *List) Starts(text string) bool {
	l.once.Do(l.read)
	for length := min(len(text), l.longest); length > 0; length-- {
		if l.Has(text[:length]) {
			return true
		}
	}
	return false
}

// Ends reports whether text ends with an entry.
func (l *List) Ends(text string) bool {
	l.once.Do(l.read)
	for start := max(0, len(text)-l.longest); start < len(text); start++ {
		if l.Has(text[start:]) {
			return true
		}
	}
	return false
}

// Next finds the first run of letters or of digits from i on. A capital starts a new word, and an
// abbreviation ends before one: "myAPIKey2" is my, API, Key, 2.
func Next(name []byte, i int) (from, to int) {
	for i < len(name) && !ascii.Alnum[name[i]] {
		i++
	}
	if i == len(name) {
		return i, i
	}
	rest := ascii.Lower
	switch {
	case ascii.Digit[name[i]]:
		rest = ascii.Digit
	case ascii.Upper[name[i]] && i+1 < len(name) && ascii.Upper[name[i+1]]:
		rest = ascii.Upper
	}
	to = i + 1 + rest.Prefix(name[i+1:])
	if rest == ascii.Upper && to < len(name) && ascii.Lower[name[to]] {
		to--
	}
	return i, to
}

// Of splits a name into lower-case words, and leaves out its numbers.
func Of(name []byte) []string {
	words, text := make([]string, 0, 4), ascii.Folded(name)
	for from, to := Next(name, 0); from < to; from, to = Next(name, to) {
		if !ascii.Digit[name[from]] {
			words = append(words, text[from:to])
		}
	}
	return words
}

// Last gives the last of the words, or "".
func Last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// Extension gives what follows the last dot of a name, or "".
func Extension(name string) string {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return name[dot+1:]
	}
	return ""
}

// ReservedDomain reports whether a lower-case domain is one for examples or for a local network.
func ReservedDomain(domain string) bool {
	return reservedEnds.Has(Extension("."+domain)) || strings.Contains("."+domain, ".example.")
}
