package detect

import (
	"bytes"
	"iter"
	"strings"
	"unicode"

	"pubcheck/internal/scan/escape"
	"pubcheck/internal/scan/leak/ascii"
)

// Options say what is known about a text.
type Options struct {
	// Key is the JSON key that the text is the value of, if it was taken out of a record.
	Key string
	// File is the path of the file that the text is from. Authors sign their work in some.
	File string
	// IsPath marks a text that is the path of a file of the release.
	IsPath bool
	// EveryAddress also finds the addresses that are harmless, such as those under example.org.
	EveryAddress bool
	// EveryAmount takes each balance or spend for one with a provider, without a word that says so.
	EveryAmount bool
	// Head is the start of the file, if the text is a later piece of it: a table has its header there.
	Head []byte
	// Commit marks a commit message, whose trailers name people on purpose.
	Commit bool
	// Recoded marks a text that was GBK, and is not decoded again.
	Recoded bool
	// Folder, if set, is told each name in a path that would be reported if it were a known login,
	// in the order of the text. The name is valid only during the call.
	Folder func(name []byte, at int)
}

// Text is one decoded text during its search. Offsets are those of Bytes.
type Text struct {
	Options
	Bytes   []byte
	Source  []byte // before it was decoded
	Decoded escape.Text
	Found   []Match
	Stored  []Match // found in Source, and placed there
	Columns []ColumnReader
	// Done says how far a detector has read, under a key of its own, so that it reads nothing twice.
	Done map[any]int

	tableEnd int
}

// Span is a part of a text.
type Span struct{ From, To int }

// Len is the number of bytes.
func (s Span) Len() int { return s.To - s.From }

// Reset starts the search of another text, and reuses the buffers.
func (t *Text) Reset(source []byte, options Options) {
	t.Decoded.Unescape(source)
	t.Options, t.Source, t.Bytes = options, source, t.Decoded.Bytes
	t.Found, t.Stored, t.tableEnd = nil, nil, 0
	if t.Done == nil {
		t.Done = map[any]int{}
	}
	clear(t.Done)
}

// Report records that Bytes[from:to] is a leak. The result may be amended until the next call.
func (t *Text) Report(rule Rule, kind string, from, to int) *Match {
	t.Found = append(t.Found, Match{Rule: rule, Kind: kind, Value: string(t.Bytes[from:to]), At: from, From: from, To: to})
	return &t.Found[len(t.Found)-1]
}

// FileName is the last part of the file's path, in lower case.
func (t *Text) FileName() string {
	return strings.ToLower(t.File[strings.LastIndexAny(t.File, "/!")+1:])
}

// At gives a byte of the text. Outside it, there are line ends.
func (t *Text) At(i int) byte {
	if uint(i) < uint(len(t.Bytes)) {
		return t.Bytes[i]
	}
	return '\n'
}

// Is reports whether the byte at i is in the set.
func (t *Text) Is(i int, set *ascii.Set) bool { return set[t.At(i)] }

// OneOf reports whether the byte at i is among a few.
func (t *Text) OneOf(i int, members string) bool { return ascii.OneOf(t.At(i), members) }

// Slice gives as much of Bytes[from:to] as there is.
func (t *Text) Slice(from, to int) []byte {
	to = max(0, min(to, len(t.Bytes)))
	return t.Bytes[min(max(from, 0), to):to]
}

// Of gives the bytes of a span.
func (t *Text) Of(s Span) []byte { return t.Bytes[s.From:s.To] }

// Folded gives as much of Bytes[from:to] as there is, in lower case.
func (t *Text) Folded(from, to int) string { return ascii.Folded(t.Slice(from, to)) }

// Forward passes at most limit bytes of the set from i on.
func (t *Text) Forward(i, limit int, set *ascii.Set) int { return i + set.Prefix(t.Slice(i, i+limit)) }

// Backward passes at most limit bytes of the set before i.
func (t *Text) Backward(i, limit int, set *ascii.Set) int {
	text := t.Bytes
	for end := max(i-limit, 0); i > end && set[text[i-1]]; {
		i--
	}
	return i
}

// Skip passes bytes of the set from i on, for the length of a name at most.
func (t *Text) Skip(i int, set *ascii.Set) int { return t.Forward(i, LongestName, set) }

// SkipBack passes bytes of the set before i, for the length of a name at most.
func (t *Text) SkipBack(i int, set *ascii.Set) int { return t.Backward(i, LongestName, set) }

// SkipOne passes the byte at i if it is in the set.
func (t *Text) SkipOne(i int, set *ascii.Set) int { return t.Forward(i, 1, set) }

// Follows reports whether a lower-case word starts at i, in either case.
func (t *Text) Follows(i int, word string) bool {
	return uint(i) <= uint(len(t.Bytes)) && ascii.HasPrefixFold(t.Bytes[i:], word)
}

// Precedes reports whether a lower-case word ends at i, in either case.
func (t *Text) Precedes(i int, word string) bool { return t.Follows(i-len(word), word) }

// Elided reports whether an ellipsis starts at i.
func (t *Text) Elided(i int) bool { return t.Follows(i, "...") || t.Follows(i, "…") }

// LineBefore gives at most limit bytes of the line before i.
func (t *Text) LineBefore(i, limit int) []byte {
	before := t.Slice(i-limit, i)
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// LineAfter gives at most limit bytes of the line from i on.
func (t *Text) LineAfter(i, limit int) []byte {
	line, _, _ := bytes.Cut(t.Slice(i, i+limit), []byte{'\n'})
	return line
}

// Index gives the next place of c from i on, or the end of the text.
func (t *Text) Index(i int, c byte) int {
	if found := bytes.IndexByte(t.Slice(i, len(t.Bytes)), c); found >= 0 {
		return i + found
	}
	return len(t.Bytes)
}

// Each yields every place of c.
func (t *Text) Each(c byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := t.Index(0, c); i < len(t.Bytes) && yield(i); {
			i = t.Index(i+1, c)
		}
	}
}

// Unspaced reports whether r is of a script that puts no space between a word and the name or address beside it.
func Unspaced(r rune) bool {
	const firstCJK = 0x2e80
	return r >= firstCJK || unicode.Is(unicode.Thai, r)
}
