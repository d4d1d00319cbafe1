package detect

import (
	_ "embed" // for the lists
	"unicode/utf8"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

//go:embed words.txt
var lists words.File

var (
	fillers     = lists.List("fillers")
	valueLabels = lists.List("labels of a value")
	tableFiles  = lists.List("extensions of tables")

	// SpaceOrQuote is what stands between an opening brace and the first name.
	SpaceOrQuote = ascii.Space.Or(ascii.Quote)
	inLongerWord = ascii.Word.With("+/.")
	inTagName    = ascii.Letter.With("/")
	inTag        = ascii.AllBut(">")
	inQuotedType = ascii.Alnum.With("_.|[], ")
	inTypeName   = ascii.Alnum.With("_.:?&'*")
)

// Gap is what stands between a name and its value.
type Gap struct {
	End      int
	Assigns  bool // "=", ":" or the like
	Compares bool // "==" or ">"
	Lists    bool // a comma, a bar or a tab
	Breaks   bool // a line end
	Indents  bool // the last line is indented, or is an item of a list
	Labelled bool // the word "value" or a tag: the name was a field of its own
	Binary   bool
	fillers  int
}

// GapAfter passes the punctuation, tags, types and filler words of any syntax that gives a name a value.
func (t *Text) GapAfter(nameEnd int) Gap {
	g := Gap{End: t.passAnnotation(nameEnd)}
	for limit := min(nameEnd+longestGap, len(t.Bytes)); g.End < limit; {
		next := t.passPiece(&g)
		if next == g.End {
			break
		}
		g.End = min(next, len(t.Bytes))
	}
	return g
}

// passAnnotation passes the type in `name: dict[str, int] | None = value`, up to the equals sign.
func (t *Text) passAnnotation(nameEnd int) int {
	colon := t.SkipOne(nameEnd, ascii.Blank)
	if t.At(colon) != ':' {
		return nameEnd
	}
	start, depth := t.Skip(colon+1, ascii.Blank), 0
	if t.Is(start, ascii.Quote) { // Python takes a type in a string too
		if end := t.Skip(start+1, inQuotedType); t.At(end) == t.At(start) && t.Follows(end+1, " = ") {
			return end + 1
		}
	}
	for i := start; i < colon+longestGap && t.At(i) != '\n'; i++ {
		switch c := t.Bytes[i]; {
		case c == '[' || c == '<' || c == '(':
			depth++
		case c == ']' || c == '>' || c == ')':
			depth--
		case depth > 0, inTypeName[c], c == '|':
		case c == ' ' && (t.OneOf(i+1, "|=") || t.At(i-1) == '|' || t.At(start) == '&'):
		case c == '=' && depth == 0 && !words.Opaque(t.Bytes[start:i]): // or else it is the padding of a value
			return i
		default:
			return nameEnd
		}
	}
	return nameEnd
}

// passPiece notes what the piece at the gap's end says, and gives the place after it. It gives the
// same place where the value starts.
func (t *Text) passPiece(g *Gap) int {
	i := g.End
	switch t.Bytes[i] {
	case ' ', '"', '\'', '`', ']', ')', '(', '[', '*', '\r', '?':
	case ':':
		g.Assigns = true
	case '=':
		g.Assigns, g.Compares = true, g.Compares || t.At(i+1) == '='
	case '>':
		afterName := !g.Assigns && (t.At(i-1) == ' ' || t.At(i+1) == '=')
		g.Assigns, g.Compares = true, g.Compares || afterName
	case ',', '|', '\t', ';':
		g.Lists = true
	case '\n':
		g.Breaks, g.Indents = true, t.OneOf(i+1, " \t-")
	case '-':
		listItem := t.Is(i+1, ascii.Space) // or YAML's ">-"
		shellDefault := t.At(i-1) == ':' && t.Is(i-2, ascii.Alnum)
		if !listItem && !shellDefault {
			return i
		}
	case '{':
		return t.passBrace(i)
	default:
		next := t.passFiller(i, g)
		isLength := g.Binary && !t.Is(i, ascii.Alnum)
		if next > i || !isLength {
			return next
		}
	}
	return i + 1
}

// passBrace enters {"value": …}, and the first row of a column that pandas wrote.
func (t *Text) passBrace(i int) int {
	label := t.Skip(i+1, SpaceOrQuote)
	switch {
	case t.Follows(label, `0":`):
		return label + 1
	case valueLabels.Has(t.Folded(label, t.Skip(label, ascii.Letter))):
		return i + 1
	}
	return i
}

func (t *Text) passFiller(i int, g *Gap) int {
	const wandbPrefix = "desc: null" // W&B writes this before each value of a run's configuration
	switch c := t.Bytes[i]; {
	case t.Follows(i, wandbPrefix):
		return i + len(wandbPrefix)
	case (c == '&' || c == '!') && t.At(i-1) == ' ': // an anchor or a tag of YAML
		if end := t.Skip(i+2, ascii.Word); t.At(end) == ' ' && g.Assigns {
			return end
		}
	case ascii.Letter[c]:
		return t.passWord(i, g)
	case c == '<':
		return t.passTag(i, g)
	case c >= utf8.RuneSelf || c < ' ':
		return t.passCharacter(i, g)
	}
	return i
}

func (t *Text) passWord(i int, g *Gap) int {
	end := t.Skip(i, ascii.Letter)
	if t.Is(end, inLongerWord) {
		return i
	}
	word := t.Folded(i, end)
	switch {
	case valueLabels.Has(word):
		g.Labelled = true
	case fillers.Has(word) && g.fillers < mostFillers:
		g.fillers++
		g.Assigns = g.Assigns || word == "is"
	default:
		return i
	}
	return end
}

func (t *Text) passCharacter(i int, g *Gap) int {
	r, size := utf8.DecodeRune(t.Bytes[i:])
	switch r {
	case '：', '是', '为':
		g.Assigns = true
	case '“', '‘', '\u00a0':
	default:
		if r != utf8.RuneError && r >= ' ' {
			return i
		}
		g.Binary = true
		if t.Bytes[i] == PickledString {
			size++
		}
	}
	return i + size
}

// passTag passes the markup between a name's element and its value's, and R's arrow.
func (t *Text) passTag(i int, g *Gap) int {
	const cdata = "<![cdata["
	if t.Follows(i, cdata) {
		return i + len(cdata)
	}
	if t.Follows(i, "<-") {
		g.Assigns = true
		return i + len("<-")
	}
	end := t.Skip(i+1, inTagName)
	if t.Follows(i, "<span ") || t.Follows(i, "<td ") {
		end = t.Forward(end, longestGap, inTag)
	}
	closesName := t.At(i+1) == '/'
	if t.At(end) != '>' || (!g.Labelled && !closesName) {
		return i
	}
	g.Labelled = true
	return end + 1
}
