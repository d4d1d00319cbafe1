package pdf

import (
	"cmp"
	"io"
	"math"
	"sync"
)

// Text writes the text that a stream draws, given its data. Lines and words are told by where the letters stand,
// since a PDF places pieces of words one by one. A stream that is no page gives nothing.
func (d *Document) Text(stream *Stream, data io.Reader, out io.Writer) error {
	resources := stream.resources
	if own := lookup[dictionary](d, stream.about, "Resources"); own != nil {
		resources = own
	}
	if resources == nil && stream.about.get("Type") != nil && stream.about.get("Subtype") != name("Form") || stream.about.get("N") != nil {
		return nil
	}
	t := typesetters.Get().(*typesetter)
	defer typesetters.Put(t)
	*t = typesetter{
		document: d, fonts: lookup[dictionary](d, resources, "Font"), loaded: t.loaded, out: out,
		style: style{font: plainFont(), size: 1}, scale: 1, text: t.text[:0],
		operands: operands{name: t.name[:0], codes: t.codes[:0], pieces: t.pieces[:0]},
	}
	clear(t.loaded)
	p := newParser(data)
	defer p.release()
	for kind := p.next(); kind != endToken; kind = p.next() {
		switch {
		case kind != keywordToken || t.inArray: // there it is a malformed number
			t.add(p, kind)
		case p.is(kind, "ID"):
			skipInlineImage(p)
		default:
			t.apply(p.text)
			t.reset()
			skipDrawing(p)
		}
	}
	if t.started {
		t.text = append(t.text, '\n')
	}
	t.flush()
	return cmp.Or(t.writeErr, p.failure(), t.err)
}

// operands are the values before an operator, as far as the operators of text need them.
type operands struct {
	numbers [6]float64 // the last ones
	name    []byte
	codes   []byte  // of the last string, or of those in an array
	pieces  []piece // of codes
	inArray bool
}

// piece is a string, and how far the pen moves back after it.
type piece struct {
	end   int
	shift float64
}

func (o *operands) reset() { o.codes, o.pieces, o.inArray = o.codes[:0], o.pieces[:0], false }

func (o *operands) add(p *parser, kind token) {
	switch {
	case kind == numberToken && o.inArray:
		o.pieces[len(o.pieces)-1].shift += p.number
	case kind == numberToken:
		n := &o.numbers
		n[0], n[1], n[2], n[3], n[4], n[5] = n[1], n[2], n[3], n[4], n[5], p.number
	case kind == stringToken:
		if !o.inArray {
			o.reset()
		}
		o.codes = append(o.codes, p.text...)
		o.pieces = append(o.pieces, piece{end: len(o.codes)})
		if len(o.pieces) > mostItems || len(o.codes) > longestToken {
			p.stop(ErrTooComplex)
		}
	case kind == nameToken:
		o.name = append(o.name[:0], p.text...)
	case kind == arrayStart:
		o.codes, o.pieces, o.inArray = o.codes[:0], append(o.pieces[:0], piece{}), true
	case kind == arrayEnd:
		o.inArray = false
	}
}

var (
	// mayBeText has a letter of each operator that Text acts on, and what opens or closes a longer value.
	mayBeText   = setOf(`TqQI'"()<>[]%`)
	numberParts = setOf(whiteSpace + "0123456789.+-")
)

// skipDrawing passes over lines and curves, which are nearly all of a plot. It stops before the operands
// of the next operator that may concern text, and the name of a font before them.
func skipDrawing(p *parser) {
	window := p.peek(1)
	end := mayBeText.index(window)
	for end > 0 && numberParts[window[end-1]] {
		end--
	}
	for end > 0 && !spaces[window[end-1]] {
		end--
	}
	p.pos += end
}

func skipInlineImage(p *parser) {
	for p.skipPast("EI") {
		if after := p.peek(2); len(after) < 2 || spaces[after[0]] && (after[1] == 'Q' || after[1] == 'q' || spaces[after[1]]) {
			return
		}
	}
}

type style struct {
	font                   *font
	size                   float64
	letterSpace, wordSpace float64
}

// typesetter follows the pen along horizontal lines.
type typesetter struct {
	document *Document
	fonts    dictionary
	loaded   map[string]*font
	err      error
	operands

	text     []byte // not yet written
	out      io.Writer
	writeErr error

	style
	saved        []style
	scale        float64
	lineX, x, y  float64
	lastX, lastY float64 // where the last letter ended
	started      bool
}

var typesetters = sync.Pool{New: func() any { return &typesetter{loaded: map[string]*font{}} }}

func (t *typesetter) apply(operator []byte) {
	number := func(i int) float64 { return t.numbers[i] }
	switch string(operator) {
	case "q":
		t.saved = append(t.saved[max(0, len(t.saved)-deepestNesting):], t.style)
	case "Q":
		if top := len(t.saved) - 1; top >= 0 {
			t.style, t.saved = t.saved[top], t.saved[:top]
		}
	case "Tf":
		t.font, t.size = t.namedFont(), number(5)
	case "Tc":
		t.letterSpace = number(5)
	case "Tw":
		t.wordSpace = number(5)
	case "BT":
		t.scale, t.lineX, t.x, t.y = 1, 0, 0, 0
	case "Tm":
		t.scale, t.lineX, t.x, t.y = math.Hypot(number(0), number(1)), number(4), number(4), number(5)
	case "Td", "TD":
		t.lineX += number(4) * t.scale
		t.x, t.y = t.lineX, t.y+number(5)*t.scale
	case "T*":
		t.nextLine()
	case "'", `"`:
		t.nextLine()
		t.showPieces()
	case "Tj", "TJ":
		t.showPieces()
	}
}

func (t *typesetter) namedFont() *font {
	if known := t.loaded[string(t.name)]; known != nil {
		return known
	}
	about := t.fonts.get(name(t.name))
	if about == nil {
		return plainFont()
	}
	t.loaded[string(t.name)] = t.document.font(about)
	return t.loaded[string(t.name)]
}

func (t *typesetter) nextLine() { t.x, t.y = t.lineX, t.y-t.size*t.scale }

func (t *typesetter) showPieces() {
	start := 0
	for _, piece := range t.pieces {
		if start < piece.end {
			t.show(t.codes[start:piece.end])
		}
		t.x, start = t.x-piece.shift/1000*t.size*t.scale, piece.end
	}
}

func (t *typesetter) show(codes []byte) {
	// A gap of a sixth of the font's size is the narrowest space; kerning stays below it.
	switch em, gap := math.Abs(t.size*t.scale), t.x-t.lastX; {
	case !t.started:
	case math.Abs(t.y-t.lastY) > em/2:
		t.text = append(t.text, '\n')
	case gap > em/6 || gap < -em:
		t.text = append(t.text, ' ')
	}
	f := t.font
	if t.err == nil && len(codes) >= f.codeSize {
		t.err = f.err
	}
	for ; len(codes) >= f.codeSize; codes = codes[f.codeSize:] {
		code, known := codeOf(codes[:f.codeSize]), false
		t.text, known = f.appendLetter(t.text, code)
		if !known {
			t.err = ErrNoUnicode
		}
		width := f.widths.get(code)
		if !width.ok {
			width.value = f.defaultWidth
		}
		t.x += (width.value*f.unit*t.size + t.letterSpace) * t.scale
		if code == ' ' && f.codeSize == 1 {
			t.x += t.wordSpace * t.scale
		}
		if len(t.text) >= bufferSize {
			t.flush()
		}
	}
	t.lastX, t.lastY, t.started = t.x, t.y, true
}

func (t *typesetter) flush() {
	if t.writeErr == nil && len(t.text) > 0 {
		_, t.writeErr = t.out.Write(t.text)
	}
	t.text = t.text[:0]
}
