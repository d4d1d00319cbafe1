package record

import (
	"bytes"
	"encoding/binary"
)

// layout is a run of keys, none of them repeated, that an earlier object started with. Rows mostly have
// the same keys in the same order, and a key that continues a layout takes one comparison: it needs
// neither reading nor a search for its duplicate.
type layout struct {
	head, mask [2]uint64 // the start of text
	// text reaches from the value before the last key, or the opening brace, to that key's colon.
	text             []byte
	keyStart, keyEnd int // in text

	before  *layout // without the last key; nil if there are no keys
	next    *layout // the first that has one more key
	sibling *layout // the next that has another last key
	inside  *layout // the empty layout of the last key's value

	memo any
}

// layouts is what a Scanner remembers of the objects that it has read.
type layouts struct {
	root   *layout
	at     *layout // nil in an object that has left the known layouts
	count  int
	misses int // keys that had to be read
}

const (
	// A scanner that reads only a few keys is not worth teaching.
	missesToLearn = 64
	// Layouts that fit this badly are those of another file.
	missesToForget = 1 << 16

	maxLayouts    = 1024
	maxSiblings   = 8
	maxLayoutText = 128
)

func (m *layouts) restart() {
	if m.misses > missesToForget {
		*m = layouts{}
	}
	m.at = nil
}

// descend moves into an object or array.
func (m *layouts) descend() {
	switch {
	case m.at != nil:
		if m.at.inside == nil && m.count < maxLayouts {
			m.at.inside, m.count = new(layout), m.count+1
		}
		m.at = m.at.inside
	case m.root == nil && m.misses > missesToLearn:
		m.root = new(layout)
		fallthrough
	default:
		m.at = m.root
	}
}

// follower returns the layout that data continues l to, or nil.
func (l *layout) follower(data []byte) *layout {
	if l == nil {
		return nil
	}
	if len(data) < 16 {
		for l = l.next; l != nil && !bytes.HasPrefix(data, l.text); {
			l = l.sibling
		}
		return l
	}
	first, second := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	for l = l.next; l != nil; l = l.sibling {
		if first&l.mask[0] == l.head[0] && second&l.mask[1] == l.head[1] && (len(l.text) <= 16 || bytes.HasPrefix(data, l.text)) {
			break
		}
	}
	return l
}

// learn extends the present layout by the key that was just read, which starts at an offset of text.
// If it cannot, it hands the object's earlier keys to the search for duplicates, and returns false.
func (s *Scanner) learn(text []byte, keyStart int) bool {
	s.misses++
	if s.at == nil {
		return false
	}
	last, siblings := &s.at.next, 0
	for ; *last != nil; last = &(*last).sibling {
		siblings++
	}
	hasRoom := s.count < maxLayouts && siblings < maxSiblings && len(text) <= maxLayoutText
	fits := hasRoom && bytes.IndexByte(text, '\\') < 0 && !s.failed
	for l := s.at; fits && l.before != nil; l = l.before {
		fits = !bytes.Equal(l.key(), s.key)
	}
	if !fits {
		for ; s.at.before != nil; s.at = s.at.before {
			s.repeated(s.at.key())
		}
		s.at = nil
		return false
	}
	l := &layout{text: bytes.Clone(text), keyStart: keyStart, keyEnd: keyStart + len(s.key), before: s.at}
	for i, c := range text[:min(16, len(text))] {
		l.head[i/8] |= uint64(c) << (i % 8 * 8)
		l.mask[i/8] |= 0xff << (i % 8 * 8)
	}
	*last, s.at, s.count = l, l, s.count+1
	return true
}

// Memo returns a place where the caller may keep what it has worked out for the key that NextKey just
// moved to, and find it again in later objects of the same layout. It is nil if there is none.
func (s *Scanner) Memo() *any {
	if s.at == nil {
		return nil
	}
	return &s.at.memo
}

func (l *layout) key() []byte { return l.text[l.keyStart:l.keyEnd] }

// skipKnown takes members for as long as they continue the layout. It is the loop in which a check of
// well-formedness spends its time, so it takes plain strings itself.
func (s *Scanner) skipKnown() {
	data, pos := s.data, s.pos
	for l := s.at.follower(data[pos:]); l != nil; l = l.follower(data[pos:]) {
		s.at, s.first = l, false
		pos += len(l.text)
		if pos < len(data) && data[pos] == ' ' {
			pos++
		}
		if pos < len(data) && data[pos] == '"' {
			if end, wide := plainRun(data, pos+1); end < len(data) && data[end] == '"' && !wide {
				pos = end + 1
				continue
			}
		}
		s.pos = pos
		s.skip()
		pos = s.pos
	}
	s.pos = pos
}
