// Package names finds given names, logins, addresses and affiliations in text, however they are spelled.
//
// A text's escapes are undone and its letters folded. Each word is then looked up in a filter, and the few
// that pass are followed through a tree of all the names, so the time does not grow with their number.
package names

import (
	"bytes"

	"pubcheck/internal/scan/escape"
)

// Index holds the terms to search for. It is safe for concurrent use.
type Index struct {
	starts   [filterBits / 64]uint64 // the first bytes of every key
	edges    map[uint64]int32        // from a node and a byte to a node; the root is 0
	keys     [][]key                 // that end at each node
	unspaced bool                    // a key is in a script without spaces
}

const (
	filterBits = 1 << 18
	startBytes = 4
)

// key is one spelling of a term: its letters and digits, in lower case.
type key struct {
	term   *Term
	length int
	gaps   gaps // where its words meet
	common bool // it is also an ordinary word
}

// gaps is a set of places in a key.
type gaps uint64

func (g gaps) with(place int) gaps { return g | 1<<(place%64) }

// NewIndex prepares a search for the terms. Of those that are spelled alike, the first is found.
func NewIndex(terms []*Term) *Index {
	x := &Index{edges: map[uint64]int32{}, keys: make([][]key, 1)}
	for _, term := range terms {
		for _, spelling := range term.spellings {
			x.add(term, spelling)
		}
	}
	return x
}

// wordsOf gives the folded words of a text, in lower case.
func wordsOf(text string) []string {
	var decoded escape.Text
	decoded.Unescape([]byte(text))
	f := folder{folded: new(folded), text: &decoded, keepUnspaced: true}
	f.fold()
	var words []string
	for word := range bytes.FieldsFuncSeq(f.bytes, func(r rune) bool { return r < 0x80 && !isAlnum(byte(r)) }) {
		words = append(words, string(bytes.ToLower(word)))
	}
	return words
}

func (x *Index) add(term *Term, spelling string) {
	k, node := key{term: term}, int32(0)
	var letters []byte
	words := wordsOf(spelling)
	for i, word := range words {
		if i > 0 {
			k.gaps = k.gaps.with(len(letters))
		}
		letters = append(letters, word...)
		x.unspaced = x.unspaced || hasUnspaced(word)
		bit := startOf(letters, 0)
		x.starts[bit/64] |= 1 << (bit % 64)
	}
	for _, c := range letters {
		edge := uint64(node)<<8 | uint64(c)
		if x.edges[edge] == 0 {
			x.edges[edge], x.keys = int32(len(x.keys)), append(x.keys, nil)
		}
		node = x.edges[edge]
	}
	k.length, k.common = len(letters), !term.listed && len(words) == 1 && isCommon(words[0])
	if k.common && spelling == term.Text {
		term.Common = true
	}
	x.keys[node] = append(x.keys[node], k)
}

// startOf hashes the first few letters and digits from i on.
func startOf(text []byte, i int) uint32 {
	const golden, unusedBits = 0x9e3779b1, 32 - 18
	var start uint32
	for end := min(len(text), i+startBytes); i < end && classes[text[i]] != other; i++ {
		if i+1 < len(text) && classes[text[i]] != digit && classes[text[i+1]] == digit {
			end = i + 1 // a year may follow a short name
		}
		start = start<<8 | uint32(text[i]|0x20)
	}
	return start * golden >> unusedBits
}

// The classes of a folded text's bytes.
const (
	other = iota
	lower
	upper
	digit
)

var classes = func() (table [256]uint8) {
	for i := range table {
		switch c := byte(i); {
		case isUpper(c):
			table[c] = upper
		case isLetter(c):
			table[c] = lower
		case isDigit(c):
			table[c] = digit
		}
	}
	return table
}()

// startsPiece has a bit for each pair of classes between which a word, or a piece of one, starts.
const startsPiece = 1<<(other<<2|lower) | 1<<(other<<2|upper) | 1<<(other<<2|digit) |
	1<<(lower<<2|upper) | 1<<(digit<<2|lower) | 1<<(digit<<2|upper)

// candidate is a key in a folded text.
type candidate struct {
	key
	from, to int
	glued    bool // the text joins words that the key parts
	widest   int  // of the gaps between its words
}

// search yields the longest key at each place that accept takes.
func (x *Index) search(text []byte, accept func(candidate) bool, yield func(candidate)) {
	var pair uint8
	done := 0
	for i, c := range text {
		pair = (pair<<2 | classes[c]) & 15
		if uint16(startsPiece)>>pair&1 == 0 || i < done {
			continue
		}
		if found := x.longestAt(text, i, accept); found.term != nil {
			yield(found)
			done = found.to
		}
	}
}

// widestGap lets a name go on in the next line of a comment.
const widestGap = 12

func (x *Index) longestAt(text []byte, from int, accept func(candidate) bool) (longest candidate) {
	if bit := startOf(text, from); x.starts[bit/64]&(1<<(bit%64)) == 0 {
		return longest
	}
	var seen gaps
	var node int32
	length, gap, widest := 0, 0, 0
	for i := from; i < len(text) && gap <= widestGap; i++ {
		if classes[text[i]] == other {
			seen, gap = seen.with(length), gap+1
			continue
		}
		node = x.edges[uint64(node)<<8|uint64(toLower(text[i]))]
		if node == 0 {
			break
		}
		length, gap, widest = length+1, 0, max(widest, gap)
		for _, k := range x.keys[node] {
			found := candidate{key: k, from: from, to: i + 1, glued: seen != k.gaps, widest: widest}
			if seen&^k.gaps == 0 && accept(found) {
				longest = found
				break
			}
		}
	}
	return longest
}
