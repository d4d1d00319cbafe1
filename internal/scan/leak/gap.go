package leak

import "unicode/utf8"

// gap is what stands between a name and its value.
type gap struct {
	end      int
	assigns  bool // "=", ":" or the like
	lists    bool // a comma, a bar or a tab
	breaks   bool // a line end
	indents  bool // the last line is indented, or is an item of a list
	labelled bool // the word "value" or a tag: the name was a field of its own
	binary   bool
	fillers  int
}

const mostFillers = 4

// fillers may stand between a name and its value.
var (
	fillers     = vocabulary{words: `is was provided str string secretstr optional byte b r u f bearer token key apikey or new final field type hidden`}
	valueLabels = vocabulary{words: `value val default parametervalue secretstring stringvalue content amount remaining`}
)

// gapAfter passes the punctuation, tags and filler words of any syntax that gives a name a value.
func (s *scan) gapAfter(i int) gap {
	const longest = 160
	var g gap
	for limit := min(i+longest, len(s.text)); i < limit; i++ {
		switch c := s.text[i]; c {
		case ' ', '"', '\'', '`', ']', ')', '(', '[', '*', '\r', '?':
		case '=', ':', '>':
			g.assigns = true
		case ',', '|', '\t', ';':
			g.lists = true
		case '\n':
			g.breaks, g.indents = true, isBlank(s.at(i+1)) || s.at(i+1) == '-'
		case '-':
			// An item of a list, a shell's "${NAME:-" and YAML's ">-" come before a value.
			if !isSpace(s.at(i+1)) && (s.at(i-1) != ':' || !isAlnum(s.at(i-2))) {
				g.end = i
				return g
			}
		case '{':
			label := s.forward(i+1, 32, func(c byte) bool { return isSpace(c) || isQuote(c) })
			if s.follows(label, `0":`) { // the first row of a column that pandas wrote
				i = label
			} else if !valueLabels.has(lowered(s.text[label:s.forward(label, 15, isLetter)])) {
				g.end = i
				return g
			}
		default:
			next := s.passFiller(i, &g)
			if next == i && g.binary && !isAlnum(c) {
				continue // the length of the value
			}
			if next == i {
				g.end = i
				return g
			}
			i = next - 1
		}
	}
	g.end = i
	return g
}

func (s *scan) passFiller(i int, g *gap) int {
	switch c := s.text[i]; {
	case c == 'd' && s.follows(i, "desc: null"): // W&B writes this before each value of a run's configuration
		return i + len("desc: null")
	case (c == '&' || c == '!') && s.at(i-1) == ' ': // an anchor or a tag of YAML, or a type of Rust
		if end := s.forward(i+2, 12, isWord); s.at(end) == ' ' && g.assigns {
			return end
		}
	case isLetter(c):
		end := s.forward(i, 15, isLetter)
		if next := s.at(end); isWord(next) || oneOf(next, "+/.") {
			break
		}
		var buffer [15]byte
		for k, c := range s.text[i:end] {
			buffer[k] = c | 0x20
		}
		if word := string(buffer[:end-i]); valueLabels.has(word) {
			g.labelled = true
			return end
		} else if fillers.has(word) && g.fillers < mostFillers {
			g.fillers++
			g.assigns = g.assigns || word == "is"
			return end
		}
	case c == '<':
		return s.passTag(i, g)
	case c >= utf8.RuneSelf || c < ' ':
		r, size := utf8.DecodeRune(s.text[i:])
		switch {
		case r == utf8.RuneError || r < ' ':
			g.binary = true
			if c == shortString {
				size++
			}
		case r == '：' || r == '是' || r == '为':
			g.assigns = true
		case r != '“' && r != '‘' && r != '\u00a0':
			size = 0
		}
		return min(i+size, len(s.text))
	}
	return i
}

// passTag passes the markup between a name's element and its value's, and R's arrow.
func (s *scan) passTag(i int, g *gap) int {
	if s.follows(i, "<![cdata[") {
		return i + len("<![cdata[")
	}
	if s.at(i+1) == '-' {
		g.assigns = true
		return i + 2
	}
	end := s.forward(i+1, 24, func(c byte) bool { return isLetter(c) || c == '/' })
	if s.follows(i, "<span ") || s.follows(i, "<td ") {
		end = s.forward(end, 80, func(c byte) bool { return c != '>' })
	}
	if s.at(end) != '>' || (!g.labelled && s.at(i+1) != '/') {
		return i
	}
	g.labelled = true
	return end + 1
}
