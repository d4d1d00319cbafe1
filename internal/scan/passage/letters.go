// Package passage finds passages of private texts in other text, however they are wrapped or marked up.
package passage

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// letters is a text reduced to what a quotation keeps: its letters and digits, without case, accents,
// URLs or tags. A letter is one byte and a Chinese character two, so one length serves every script.
// Letters beyond ASCII are hashed to fit.
type letters struct {
	bytes  []byte
	places []int32 // of each byte in the text, if tracked
	track  bool
}

// Marks in asciiLetters for the characters that may start something to leave out.
const (
	urlMark = 1 + iota
	tagMark
	braceMark
	wideMark
)

var asciiLetters = func() (table [256]byte) {
	for c := range table {
		switch {
		case c >= utf8.RuneSelf:
			table[c] = wideMark
		case unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)):
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	table[':'], table['<'], table['{'] = urlMark, tagMark, braceMark
	return table
}()

func (l *letters) reduce(text []byte, track bool) {
	l.bytes, l.places, l.track = l.bytes[:0], l.places[:0], track
	l.add(text, 0)
}

// add takes in text[i:].
func (l *letters) add(text []byte, i int) {
	for i < len(text) {
		if !l.track {
			i = l.addASCII(text, i)
			if i == len(text) {
				return
			}
		}
		switch c := asciiLetters[text[i]]; c {
		case 0:
			i++
		case urlMark:
			i = l.skipURL(text, i)
		case tagMark:
			i = l.skipTag(text, i)
		case braceMark:
			l.dropCommand(text[:i])
			i++
		case wideMark:
			i = l.addWideRun(text, i)
		default:
			l.put(c, i)
			i++
		}
	}
}

// addASCII takes in text from i up to the next mark, and returns its place. It has no branch on
// whether a byte is a letter, which the processor could not predict.
func (l *letters) addASCII(text []byte, i int) int {
	count := len(l.bytes)
	room := slices.Grow(l.bytes, len(text)-i)[:count+len(text)-i]
	for _, b := range text[i:] {
		c := asciiLetters[b]
		if c-1 < wideMark {
			break
		}
		room[count] = c
		count += (int(c) + 0xff) >> 8
		i++
	}
	l.bytes = room[:count]
	return i
}

func (l *letters) put(c byte, place int) {
	l.bytes = append(l.bytes, c)
	if l.track {
		l.places = append(l.places, int32(place))
	}
}

// alphabets has what addWide makes of each character of two bytes, such as Greek, Cyrillic and Arabic:
// one byte, 0 for none, or wideMark for more.
var alphabets = sync.OnceValue(func() *[0x800]byte {
	var table [0x800]byte
	var l letters
	for r := utf8.RuneSelf; r < len(table); r++ {
		l.bytes = l.bytes[:0]
		l.addWide(utf8.AppendRune(nil, rune(r)), 0)
		if len(l.bytes) == 1 {
			table[r] = l.bytes[0]
		} else if len(l.bytes) > 1 {
			table[r] = wideMark
		}
	}
	return &table
})

// addWideRun takes in the characters beyond ASCII from i on, with the spaces among them, and returns where they end.
func (l *letters) addWideRun(text []byte, i int) int {
	table := alphabets()
	for i < len(text) && (text[i] >= utf8.RuneSelf || text[i] == ' ') {
		letter, size := byte(wideMark), 2
		if text[i] == ' ' {
			letter, size = 0, 1
		} else if text[i]&0xe0 == 0xc0 && i+1 < len(text) && !utf8.RuneStart(text[i+1]) {
			letter = table[int(text[i]&0x1f)<<6|int(text[i+1]&0x3f)]
		}
		if letter == wideMark {
			size = l.addWide(text, i)
		} else if letter != 0 {
			l.put(letter, i)
		}
		i += size
	}
	return i
}

func (l *letters) addWide(text []byte, i int) (size int) {
	r, size := utf8.DecodeRune(text[i:])
	switch {
	case isCommonPunctuation(r):
	case countsTwice(r):
		l.put(0x80|byte(r), i)
		l.put(0x80|byte(r>>7), i)
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		plain := norm.NFKD.Properties(text[i:]).Decomposition()
		if plain == nil {
			plain = text[i : i+size]
		}
		for _, r := range string(plain) {
			r = unicode.ToLower(r)
			if r >= utf8.RuneSelf && !unicode.IsMark(r) {
				l.put(0x80|byte(r), i)
			} else if r < utf8.RuneSelf && asciiLetters[r] > wideMark {
				l.put(byte(r), i)
			}
		}
	}
	return size
}

// isCommonPunctuation spares the look-ups for typographic quotes and dashes, and for Chinese stops.
func isCommonPunctuation(r rune) bool {
	return '\u2000' <= r && r <= '\u206f' || '\u3000' <= r && r <= '〄' || '！' <= r && r <= '／'
}

// countsTwice is true of the letters of Chinese, Japanese and Korean.
func countsTwice(r rune) bool {
	const firstOfAll, firstCommon, lastCommon = 0x3005, 0x4e00, 0x9fff
	if firstCommon <= r && r <= lastCommon {
		return true
	}
	return r >= firstOfAll && unicode.IsLetter(r) &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// keep takes back the letters after the first n.
func (l *letters) keep(n int) { l.bytes, l.places = l.bytes[:n], l.places[:min(len(l.places), n)] }

// dropCommand takes back the name of a LaTeX command that ends the text. Unescaping has made a tab of the start of \textbf.
func (l *letters) dropCommand(text []byte) {
	const longestName = 16
	start := len(text)
	for start > max(0, len(text)-longestName) && 'a' <= text[start-1] && text[start-1] <= 'z' {
		start--
	}
	if start == 0 {
		return
	}
	before, name := text[start-1], text[start:]
	if before == '\\' || before == '\t' && bytes.HasPrefix(name, []byte("ext")) {
		l.keep(len(bytes.TrimSuffix(l.bytes, name)))
	}
}

// A plus ends a URL, since a query string may spell a whole passage with them.
var inURL = func() (table [256]bool) {
	for c := '!'; c < utf8.RuneSelf; c++ {
		table[c] = !strings.ContainsRune("\"<>)]}`+,|", c)
	}
	return table
}()

// skipURL is called at a colon, and returns where to go on.
func (l *letters) skipURL(text []byte, i int) int {
	if !bytes.HasPrefix(text[i:], []byte("://")) {
		return i + 1
	}
	for _, scheme := range []string{"https", "http", "ftp"} {
		if kept, found := bytes.CutSuffix(l.bytes, []byte(scheme)); found {
			l.keep(len(kept))
			break
		}
	}
	for i < len(text) && inURL[text[i]] {
		i++
	}
	return i
}

// skipTag is called at a "<", and returns where to go on. An attribute that is long enough to be a passage is kept.
func (l *letters) skipTag(text []byte, i int) int {
	const maxTag, maxWords = 2048, 3
	rest := text[i+1 : min(len(text), i+maxTag)]
	end := bytes.IndexAny(rest, "<>")
	if end <= 0 || rest[end] == '<' || !unicode.IsLetter(rune(rest[0])) && rest[0] != '/' {
		return i + 1
	}
	// Prose between a < and a > has more words than a tag has names without values.
	words, kept := 0, len(l.bytes)
	for at := 0; at < end; at++ {
		switch c := rest[at]; {
		case c == '=':
			words--
		case (c == '"' || c == '\'') && rest[at-1] == '=':
			length := bytes.IndexByte(rest[at+1:end], c)
			if length >= MinLength {
				l.add(text[:i+at+2+length], i+at+2)
			}
			at += length + 1
		case c >= utf8.RuneSelf, c > ' ' && at > 0 && rest[at-1] <= ' ':
			words++
		}
	}
	if words > maxWords {
		l.keep(kept)
		return i + 1
	}
	return i + end + 2
}
