package names

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"

	"pubcheck/internal/scan/leak/ascii"
)

// These are lengths of keys, in bytes.
const (
	shortKey     = 3 // up to here a key is also a tag, an operator or a symbol
	shortestGlue = 5 // from here two words that are written as one are no third word
	longKey      = 8 // from here a key is never there by chance
)

// accepts tells a name from the same letters in a longer word, in markup or in random data.
func (s *scene) accepts(c candidate) bool {
	text := s.bytes
	isTight := c.term.Kind == Login || c.term.Kind == NamePart
	switch {
	case !isWholeWord(text, c):
		return false
	case isTight && c.widest > len(" , "):
		return false
	case c.glued && c.length < shortestGlue && bytes.IndexFunc(text[c.from+1:c.to], isCapital) < 0:
		return false
	case c.common && !isWrittenAsName(text, c):
		return false
	case isDigit(text[c.from]) && at(text, c.from-1) == '.' && isDigit(at(text, c.from-2)):
		return false // the decimals of a number
	case c.length >= longKey:
		return true
	case s.drawing || s.layout == PDFSyntax && c.length <= shortKey && !inPDFString(text, c):
		return false
	case c.length <= shortKey && (isMarkup(text, c) || isLicence(text, c)):
		return false
	}
	return !amongBase64(text, c.from, c.to) && !amongBinary(s.decoded.Bytes, s.edits.Start(c.from), s.edits.End(c.to))
}

func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' }

// isWholeWord takes a name in AnaLundThesis, lund2024 and li2024deep, and none in LiDAR, Lundberg or 3ada7f.
func isWholeWord(text []byte, c candidate) bool {
	before, after, last := at(text, c.from-1), at(text, c.to), text[c.to-1]
	if isLetter(before) || isLetter(after) {
		isLong := c.length >= longKey || c.gaps != 0 && c.length >= shortestGlue
		endsPiece := !isLetter(after) || isDigit(last) || isUpper(after) && !isUpper(last)
		return isLong && endsPiece && !c.common && !isDigit(text[c.from])
	}
	digits := 0
	for isDigit(at(text, c.to+digits)) && digits <= len("2024") {
		digits++
	}
	switch {
	case digits == 0 && !isDigit(before):
		return true
	case digits > 0 && isDigit(last), isDigit(before) && isDigit(text[c.from]):
		return false
	case c.length >= longKey:
		return true
	case isDigit(before):
		return c.length > shortKey && !isHex(text[c.from:c.to])
	}
	century := string(text[c.to:min(len(text), c.to+2)])
	isYear := digits == len("2024") && (century == "19" || century == "20")
	if isHex(text[c.from:min(len(text), c.to+digits+4)]) {
		return false
	}
	return isYear || c.length > shortKey
}

func isHex(text []byte) bool {
	for _, c := range text {
		if !isDigit(c) && toLower(c)-'a' >= 6 {
			return false
		}
	}
	return true
}

// A name that is also an ordinary word counts with a capital. A short one, with which many sentences start,
// must also be inside a sentence, be a whole value, or have one of these beside it.
var (
	endsValue = ascii.Of("\x00\"',;|\t\r\n")

	beforeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\b(?:[A-Z]|Dr|Prof|Mr|Ms|Mrs)\.[ ~]?|(?i:\b(?:by|thanks|thanks to|thank|ask|contact|` +
			`authors?|dr|prof|professor|copyright|\(c\)( \d{4})?|family.names|given.names|surname)"?:? "?))$`)
	})
	beforeLogin = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:[/\\](?:home|users)[/\\]|(?:github\.com|gitlab\.com|huggingface\.co)[/:]|todo\()$`)
	})
	afterName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[ ~]et[ ~]al|,? \((?:19|20)\d\d\)|, [A-Z]\.|(?:19|20)\d\d[a-z]{3})`)
	})
)

func isWrittenAsName(text []byte, c candidate) bool {
	const reach = 20
	before, after := text[max(0, c.from-reach):c.from], text[c.to:min(len(text), c.to+reach)]
	isCapitalised := isUpper(text[c.from]) && !isUpper(text[c.to-1])
	// In a title the next word has a capital too.
	followsWord := at(text, c.from-1) == ' ' && (isLower(at(text, c.from-2)) || at(text, c.from-2) == ',')
	isInSentence := followsWord && (at(text, c.to) != ' ' || !isUpper(at(text, c.to+1)))
	isWholeValue := endsValue[at(text, c.from-1)] && endsValue[at(text, c.to)]
	switch {
	case isCapitalised && c.length > shortKey && c.term.Kind == NamePart:
		return true
	case isCapitalised && (isInSentence || isWholeValue || beforeName().Match(before)):
		return true
	case (isCapitalised || isDigit(at(text, c.to))) && afterName().Match(after):
		return true
	}
	return bytes.IndexByte([]byte(`/\:(`), at(text, c.from-1)) >= 0 && beforeLogin().Match(before)
}

var (
	tagOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:</?|</?[a-z]+:)$`) })
	selector   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^li[-\w .:#>+,()*\[\]]*\{`) })
)

// isMarkup knows tags such as <li> and <rdf:li>, and the list items of a style sheet.
func isMarkup(text []byte, c candidate) bool {
	const reach = 80
	endsTagName := bytes.IndexByte([]byte("> /\t\r\n"), at(text, c.to)) >= 0
	if endsTagName && tagOpening().Match(text[max(0, c.from-len("</xmlns:")):c.from]) {
		return true
	}
	return selector().Match(text[c.from:min(len(text), c.to+reach)])
}

// isLicence knows the one institute after which most code's licence is named.
func isLicence(text []byte, c candidate) bool {
	const reach = 40
	around := text[max(0, c.from-reach):min(len(text), c.to+reach)]
	return bytes.EqualFold(text[c.from:c.to], []byte("mit")) && bytes.Contains(bytes.ToLower(around), []byte("licen"))
}

// drawsText reports whether a stream is a page, where kerning cuts words into pieces. Its text is a part of its own.
func drawsText(stream []byte) bool {
	shows := bytes.Contains(stream, []byte("TJ")) || bytes.Contains(stream, []byte("Tj"))
	return shows && bytes.Contains(stream, []byte(" Tf")) && bytes.Contains(stream, []byte("BT"))
}

// inPDFString tells a string or XML text from an operator or the name of a glyph.
func inPDFString(text []byte, c candidate) bool {
	const reach = 200
	before := text[max(0, c.from-reach):c.from]
	opener := bytes.LastIndexAny(before, "()<>\n")
	isText := opener >= 0 && (before[opener] == '(' || before[opener] == '>' && at(before, opener-1) != '>')
	return isText && (at(text, c.from-1) != '/' || bytes.Contains(before[opener:], []byte("://")))
}

func isBase64(c byte) bool {
	return c < utf8.RuneSelf && isAlnum(c) || c == '+' || c == '/' || c == '-' || c == '_'
}

// amongBase64 reports whether a stretch lies in a run that has no words, as a path or a file's name would.
func amongBase64(text []byte, from, to int) bool {
	const reach, leastContext, longContext = 48, 12, 60
	start, end := from, to
	for from-start < reach && isBase64(at(text, start-1)) {
		start--
	}
	for end-to < reach && isBase64(at(text, end)) {
		end++
	}
	context := end - start - (to - from)
	if context < leastContext {
		return false
	}
	var capitals, changes, pieces int
	for _, side := range [][]byte{text[start:from], text[to:end]} {
		for piece := range bytes.FieldsFuncSeq(side, func(r rune) bool { return !isAlnum(byte(r)) }) {
			if isPlainWord(piece) {
				return false
			}
			pieces++
			for i, c := range piece {
				capitals += btoi(isUpper(c))
				changes += btoi(i > 0 && classes[c] != classes[piece[i-1]])
			}
		}
	}
	// In base64 two in five characters are capitals, and three in five differ in kind from the one before.
	isJumbled, isUnbroken := changes*3 >= context, context >= longContext && pieces*10 <= context
	return capitals*8 >= context && (isJumbled || isUnbroken)
}

// isPlainWord reports whether a piece of a run is lower case but for its first letter, and too long for chance.
func isPlainWord(piece []byte) bool {
	const shortest = 6
	return len(piece) >= shortest && bytes.IndexFunc(piece[1:], func(r rune) bool { return !isLower(byte(r)) }) < 0
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

func isControl(r rune) bool { return r < ' ' && (r < '\t' || r > '\r') && r != '\x1b' }

// amongBinary reports whether a stretch lies among bytes that are no text, and is likely there by chance.
func amongBinary(text []byte, from, to int) bool {
	// Random bytes hold a stretch that is worth so many tenths of a bit once in a terabyte.
	const enough, perLetter, perNeighbour, perFrame = 400, 70, 14, 130
	const reach = 128
	if !bytes.ContainsFunc(text[max(0, from-reach):min(len(text), to+reach)], isControl) {
		return false
	}
	if !utf8.Valid(text[from:to]) {
		return true
	}
	isText := func(i int) bool { return uint(i) < uint(len(text)) && (text[i]-' ' < 0x7f-' ' || text[i] == '\n') }
	start, end := from, to
	for from-start < reach && isText(start-1) {
		start--
	}
	for end-to < reach && isText(end) {
		end++
	}
	worth := perNeighbour * (end - start - (to - from))
	for _, c := range text[from:to] {
		worth += perLetter * btoi(isAlnum(c))
	}
	// A stored string has its length before it, or zeros around it.
	if before := at(text, start-1); int(before) == end-start || before == 0 && at(text, end) == 0 {
		worth += perFrame
	}
	if isPickled := at(text, start-2) == 0x8c && at(text, end) == 0x94; isPickled {
		worth += perFrame
	}
	return worth < enough
}
