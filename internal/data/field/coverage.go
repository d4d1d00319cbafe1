package field

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/weburl"
)

// LongText is the length in bytes from which a string may be a passage of a page.
const LongText = 100

// HasLongString is the quick test of whether some JSON may hold a string of LongText bytes.
func HasLongString(raw []byte) bool {
	for len(raw) > LongText {
		quote := bytes.LastIndexByte(raw[:LongText], '"')
		for quote > 0 && raw[quote-1] == '\\' {
			quote = bytes.LastIndexByte(raw[:quote], '"')
		}
		if quote <= 0 {
			return true
		}
		raw = raw[quote:]
	}
	return false
}

// IsLongText tells prose, markup or an encoded file, as a JSON string, from a long URL or identifier.
func IsLongText(quoted []byte) bool {
	const fewSpaces, longestIdentifier = 5, 1000
	switch {
	case len(quoted) < LongText:
		return false
	case bytes.Count(quoted, []byte(" ")) > fewSpaces:
		return true
	}
	text := record.Unquote(quoted)
	if bytes.Count(text, []byte("\n"))+bytes.Count(text, []byte("\t")) > fewSpaces {
		return true
	}
	if bytes.HasPrefix(text, []byte("http")) {
		_, end := weburl.Leading(string(text))
		if end >= min(len(text), weburl.LongestLead) {
			return false
		}
		text = text[end:]
	}
	return len(text) > longestIdentifier || len(text) >= LongText && utf8.RuneCount(text) < len(text)
}

// isTextInPieces reports whether the next value is a list of strings, such as sentences or tokens,
// with as many words as a long text.
func (w *Walker) isTextInPieces() bool {
	const manyWords = 25
	words, size := 0, 0
	w.ahead.Reset(w.piece.Raw[w.value.Offset:])
	for w.ahead.Enter(record.Array); w.ahead.NextElement(); {
		if w.ahead.Peek() != record.String {
			return false
		}
		text := w.ahead.Value()
		words, size = words+1+bytes.Count(text, []byte(" ")), size+len(text)-len(`""`)
	}
	return words >= manyWords && size >= LongText
}

// Coverage says how well the rules fitted some rows.
type Coverage struct {
	Rows    bool // there was one
	Reached bool // a pointer matched, or led to an empty list or a condition that did not hold

	matched []bool // by the pointers' indexes
	// Long texts are published beside a removed field, or in rows that lack it. One that is only ever
	// seen in those is probably the field, under another name.
	beside  map[neighbour]bool
	instead map[neighbour]Stray
}

type neighbour struct {
	field   *Pointer
	pattern string
}

// Stray is a long text in a row that lacks a field which a rule removes.
type Stray struct {
	Field   *Pointer
	Pattern string // the text's pointer, with * for each index
	File    string
	Line    int
}

// maxNeighbours bounds the memory for files whose keys are data.
const maxNeighbours = 10_000

// longText is one that no rule names.
type longText struct {
	pattern string
	line    int
}

// Pattern writes a path as a rule would, with * for each index, and for each key that the rules leave open.
func Pattern(path record.Path, rules *Cursor) string {
	var pattern strings.Builder
	for _, step := range path {
		isOpen := rules != nil && rules.others != nil && rules.Step(step) == rules.others
		if step.Index >= 0 || isOpen {
			pattern.WriteString("/*")
		} else {
			pattern.WriteString("/" + record.Escape(string(step.Key)))
		}
		rules = rules.Step(step)
	}
	return pattern.String()
}

func (w *Walker) addText() {
	if w.root.Removal() != nil {
		w.texts = append(w.texts, longText{Pattern(w.path, w.root), w.Line()})
	}
}

// Line is that of the value which is being visited.
func (w *Walker) Line() int {
	// Lines are counted on from the last call, since the offsets in a piece only grow.
	w.line += bytes.Count(w.piece.Raw[w.counted:w.value.Offset], []byte("\n"))
	w.counted = w.value.Offset
	return w.line
}

// compactTexts keeps one text of each pattern for the array or object that goes on in the next piece.
func (w *Walker) compactTexts() {
	start := w.frames[len(w.frames)-1].texts
	texts := w.texts[start:]
	slices.SortStableFunc(texts, func(a, b longText) int { return cmp.Compare(a.pattern, b.pattern) })
	texts = slices.CompactFunc(texts, func(a, b longText) bool { return a.pattern == b.pattern })
	w.texts = w.texts[:start+min(len(texts), maxNeighbours)]
}

// endFrame sorts the long texts of the innermost frame by whether it has the fields that rules remove.
func (w *Walker) endFrame() {
	f := w.frames[len(w.frames)-1]
	if texts := w.texts[f.texts:]; len(texts) > 0 && f.cursor != nil {
		for _, field := range f.cursor.fields {
			if p := w.expected(field); p != nil {
				w.Coverage.addTexts(p, texts, f.present&field.bit != 0)
			} else if len(w.frames) > 1 {
				// The rule's condition was tested here, so this is the field that those above look for.
				w.markPresent(field)
			}
		}
	}
	w.frames = w.frames[:len(w.frames)-1]
}

// expected returns a pointer that would remove something from a field of the innermost frame.
func (w *Walker) expected(field *Cursor) *Pointer {
	for _, pointers := range [...][]*Pointer{field.ending, field.through} {
		for _, p := range pointers {
			if removes(p) && w.judge(p) != fails {
				return p
			}
		}
	}
	return nil
}

func (c *Coverage) addTexts(field *Pointer, texts []longText, present bool) {
	for _, text := range texts {
		if present {
			c.addBeside(neighbour{field, text.pattern})
		} else {
			c.addInstead(Stray{Field: field, Pattern: text.pattern, Line: text.line})
		}
	}
}

func (c *Coverage) addBeside(n neighbour) {
	if c.beside == nil {
		c.beside = map[neighbour]bool{}
	}
	if len(c.beside) < maxNeighbours {
		c.beside[n] = true
	}
}

func (c *Coverage) addInstead(stray Stray) {
	if c.instead == nil {
		c.instead = map[neighbour]Stray{}
	}
	n := neighbour{stray.Field, stray.Pattern}
	// With more of these than there is room for in beside, one is certain to be reported.
	earlier, known := c.instead[n]
	if known && compareStrays(stray, earlier) < 0 || !known && len(c.instead) <= maxNeighbours {
		c.instead[n] = stray
	}
}

func compareStrays(a, b Stray) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Pattern, b.Pattern), a.Field.index-b.Field.index)
}

func (c *Coverage) match(p *Pointer) {
	for len(c.matched) <= p.index {
		c.matched = append(c.matched, false)
	}
	c.matched[p.index], c.Reached = true, true
}

// Match counts the pointers at and below a cursor as matched where they name a part of a value that
// is removed as a whole.
func (c *Coverage) Match(at *Cursor, value []byte) {
	if at == nil {
		return
	}
	for _, p := range at.ending {
		c.match(p)
	}
	if len(at.through) == 0 {
		return
	}
	for key, member := range record.Members(value) {
		c.Match(at.Key(key), member)
	}
	for i, element := range record.Elements(value) {
		c.Match(at.Index(i), element)
	}
}

// Matched reports whether a pointer met a value.
func (c *Coverage) Matched(p *Pointer) bool { return p.index < len(c.matched) && c.matched[p.index] }

// Add takes in the coverage of more rows, which are of the named file.
func (c *Coverage) Add(other *Coverage, file string) {
	c.Rows, c.Reached = c.Rows || other.Rows, c.Reached || other.Reached
	c.matched = append(c.matched, make([]bool, max(0, len(other.matched)-len(c.matched)))...)
	for i, matched := range other.matched {
		c.matched[i] = c.matched[i] || matched
	}
	for n := range other.beside {
		c.addBeside(n)
	}
	for _, stray := range other.instead {
		stray.File = file
		c.addInstead(stray)
	}
}

// ForgetStrays is for rows in which every key is known.
func (c *Coverage) ForgetStrays() { c.instead = nil }

// Strays lists the first place of each text that seems to be a removed field under another name.
func (c *Coverage) Strays() []Stray {
	var strays []Stray
	for n, stray := range c.instead {
		if !c.beside[n] {
			strays = append(strays, stray)
		}
	}
	slices.SortFunc(strays, compareStrays)
	return slices.CompactFunc(strays, func(a, b Stray) bool { return a.Pattern == b.Pattern && a.File == b.File })
}
