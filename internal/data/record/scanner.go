package record

// Scanner walks one JSON value and checks its syntax as it goes. Kept and Reset for each record, it
// does not allocate.
//
//	s.Reset(rec.Raw)
//	for s.Enter(Object); s.NextKey(); {
//		key := s.Key()
//		value := s.Value() // or Enter it; each value must be taken
//	}
//	if !s.End() {
//		return rec.Err()
//	}
//
// After a fault every method returns its zero value. NaN and Infinity are read as numbers, and a
// repeated key is given again; both make Strict false.
type Scanner struct {
	data   []byte
	pos    int
	first  bool // a container was just entered, so no comma is due
	failed bool
	key    []byte
	frames []frame
	keys   [][]byte // of all open objects
	marks  []mark
	layouts
}

// frame is an open object or array.
type frame struct {
	outer    *layout             // where the enclosing value stood
	firstKey int                 // index into keys
	filter   [4]uint64           // a bit for each key's hash, so that most keys need no comparison
	index    map[string]struct{} // replaces keys in a large object
}

// mark is a fault whose place is still an offset.
type mark struct {
	kind    FaultKind
	offset  int
	message string
}

const maxMarks = 100

// Reset starts on a new value.
func (s *Scanner) Reset(raw []byte) {
	s.data, s.pos, s.first, s.failed = raw, 0, false, false
	s.frames, s.keys, s.marks = s.frames[:0], s.keys[:0], s.marks[:0]
	s.restart()
}

// Offset is the position in the value: after Peek, the start of the next value.
func (s *Scanner) Offset() int { return s.pos }

// Since returns the text from an earlier Offset to the present one, or nil after a fault.
func (s *Scanner) Since(offset int) []byte {
	if s.failed {
		return nil
	}
	return s.data[offset:s.pos]
}

// End reports whether the value was well formed, taken to its end, and followed by nothing.
func (s *Scanner) End() bool {
	s.next()
	if s.pos < len(s.data) && len(s.frames) == 0 {
		if c := s.data[s.pos]; c == '{' || c == '[' || c == ',' {
			s.fail(Syntax, s.pos, "the line goes on after its record; in JSON Lines a line feed ends each record, with no comma")
		}
		s.expected("the end of the record")
	}
	return !s.failed && len(s.frames) == 0
}

// Strict reports whether all so far was standard JSON, with no NaN, Infinity or duplicate key.
func (s *Scanner) Strict() bool { return len(s.marks) == 0 }

// Valid resets the scanner and reports whether raw is one strict value.
func (s *Scanner) Valid(raw []byte) bool {
	s.Reset(raw)
	s.skip()
	return s.End() && s.Strict()
}

// Peek gives the kind of the next value.
func (s *Scanner) Peek() Kind { return kindOfByte(s.next()) }

// Value takes the next value, of any kind, and returns its text.
func (s *Scanner) Value() []byte {
	s.next()
	start := s.pos
	s.skip()
	if s.failed {
		return nil
	}
	return s.data[start:s.pos]
}

// Text takes the next value, which must be a string, and returns it decoded. The bytes are the
// record's own unless the string has escapes.
func (s *Scanner) Text() []byte {
	if s.next() != '"' {
		s.expected("a string")
		return nil
	}
	return s.text()
}

// Enter steps into the next value. If that is not of the given kind, Object or Array, the scanner
// fails; use Peek first to tell a wrong type from bad syntax.
func (s *Scanner) Enter(kind Kind) {
	switch {
	case s.Peek() != kind:
		s.expected(kind.String())
	case len(s.frames) == MaxDepth:
		s.fail(Limit, s.pos, ErrTooDeep.Error())
	default:
		s.pos++
		s.first = true
		s.frames = append(s.frames, frame{outer: s.at, firstKey: len(s.keys)})
		s.descend()
	}
}

// NextKey moves to the next member of the entered object, or leaves the object and returns false.
func (s *Scanner) NextKey() bool {
	if l := s.at.follower(s.data[s.pos:]); l != nil {
		s.key = s.data[s.pos+l.keyStart : s.pos+l.keyEnd : s.pos+l.keyEnd]
		s.pos, s.at, s.first = s.pos+len(l.text), l, false
		return true
	}
	return s.readKey()
}

func (s *Scanner) readKey() bool {
	from := s.pos
	if rest := s.data[s.pos:]; !s.first && len(rest) > 1 && rest[0] == ',' && rest[1] == '"' {
		s.pos++ // the usual case, without the calls below
	} else if !s.more('}') {
		return false
	} else if s.next() != '"' {
		s.expected("a key in double quotes")
		return false
	}
	start := s.pos
	s.key = s.text()
	if s.next() != ':' {
		s.expected(`":" after the key`)
		return false
	}
	s.pos++
	if !s.learn(s.data[from:s.pos], start+1-from) && s.repeated(s.key) {
		s.note(DuplicateKey, start, duplicateMessage(s.key))
	}
	return true
}

// Key is the decoded key that NextKey last moved to. It is valid as long as the record.
func (s *Scanner) Key() []byte { return s.key }

// NextElement moves to the next element of the entered array, or leaves the array and returns false.
func (s *Scanner) NextElement() bool { return s.more(']') }

func (s *Scanner) more(closer byte) bool {
	c, first := s.next(), s.first
	s.first = false
	switch {
	case c == ',' && !first:
		s.pos++
		if s.next() == closer {
			s.fail(Relaxed, s.pos, trailingComma)
		}
	case c == closer && len(s.frames) > 0:
		s.pos++
		last := len(s.frames) - 1
		s.keys, s.at, s.frames = s.keys[:s.frames[last].firstKey], s.frames[last].outer, s.frames[:last]
		return false
	case !first:
		s.expected(`"," or "` + string(closer) + `"`)
	}
	return !s.failed
}

const trailingComma = "a comma comes before the closing bracket, which JSON does not allow"

// next skips white space and returns the byte after it, or 0 at the end.
func (s *Scanner) next() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || !isSpace(c) {
			return c
		}
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func (s *Scanner) skip() {
	switch s.next() {
	case '"':
		s.skipString()
	case '{':
		s.Enter(Object)
		for s.skipKnown(); s.NextKey(); s.skipKnown() {
			s.skip()
		}
	case '[':
		for s.Enter(Array); s.NextElement(); {
			s.skip()
		}
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.skipNumber()
	}
}

func (s *Scanner) expected(what string) {
	if !s.failed {
		kind, message := unexpected(s.data[s.pos:], what)
		s.fail(kind, s.pos, message)
	}
}

// fail records the first fault and moves to the end, where every method stops.
func (s *Scanner) fail(kind FaultKind, offset int, message string) {
	if !s.failed {
		s.marks = append(s.marks, mark{kind, offset, message})
		s.failed, s.pos = true, len(s.data)
	}
}

// note records a fault that the scanner can read past. No number of NaNs hides a duplicate key.
func (s *Scanner) note(kind FaultKind, offset int, message string) {
	if len(s.marks) < maxMarks || s.marks[len(s.marks)-1].kind < kind {
		s.marks = append(s.marks, mark{kind, offset, message})
	}
}
