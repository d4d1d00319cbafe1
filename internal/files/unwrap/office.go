package unwrap

import (
	"bytes"
	"path"
	"strings"
)

// IsOfficeText reports whether a member holds the text of a docx, pptx or xlsx file.
func IsOfficeText(name string) bool {
	return path.Ext(name) == ".xml" &&
		(strings.Contains(name, "!word/") || strings.Contains(name, "!ppt/") || strings.HasSuffix(name, "!xl/sharedStrings.xml"))
}

// splitWords collects the words that an Office document stores in pieces. A new run of text starts
// wherever an edit, a change of style or the spell checker left a mark, also within a key.
type splitWords struct {
	found  spool
	tag    []byte // the start of the tag that is being read
	inTag  bool
	inText bool // within <w:t>, <a:t> or <t>
	word   []byte
	closed bool // a run has ended since the word began
	split  bool // and the word went on
}

func (s *splitWords) Write(data []byte) (int, error) {
	const longestTag = 16
	for _, c := range data {
		switch {
		case c == '<':
			s.inTag, s.tag = true, s.tag[:0]
		case s.inTag && c == '>':
			s.endTag()
		case s.inTag && len(s.tag) < longestTag:
			s.tag = append(s.tag, c)
		case s.inTag || !s.inText:
		case c <= ' ' || len(s.word) >= bufferSize:
			s.endWord()
		default:
			s.word, s.split = append(s.word, c), s.closed
		}
	}
	return len(data), nil
}

func (s *splitWords) endTag() {
	name, _, _ := bytes.Cut(s.tag, []byte(" "))
	name, closing := bytes.CutPrefix(name, []byte("/"))
	s.inTag, s.inText, s.closed = false, false, len(s.word) > 0
	switch string(bytes.TrimSuffix(name[bytes.IndexByte(name, ':')+1:], []byte("/"))) {
	case "t":
		s.inText = !closing
	case "p", "si", "br", "tab":
		s.endWord()
	}
}

func (s *splitWords) endWord() {
	if s.split && len(s.word) >= shortestRun {
		s.found.line(string(s.word))
	}
	s.word, s.closed, s.split = s.word[:0], false, false
}
