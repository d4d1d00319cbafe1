package pdf

import (
	"bufio"
	"cmp"
	"io"
	"math"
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
	t := typesetter{
		document: d, fonts: lookup[dictionary](d, resources, "Font"), loaded: map[name]*font{}, out: bufio.NewWriter(out),
		style: style{font: plainFont(), size: 1}, scale: 1,
	}
	p := newParser(data)
	var operands [6]any // the last ones
	for value := p.value(); value != nil; value = p.value() {
		if operator, ok := value.(keyword); !ok {
			copy(operands[:], operands[1:])
			operands[len(operands)-1] = value
		} else if operator == "ID" {
			skipInlineImage(p)
		} else {
			t.apply(operator, operands)
			skipDrawing(p)
		}
	}
	if t.started {
		_ = t.out.WriteByte('\n')
	}
	return cmp.Or(t.out.Flush(), p.failure(), t.err)
}

var (
	// mayBeText has a letter of each operator that Text acts on, and what opens or closes a longer value.
	mayBeText   = setOf(`TqQI'"()<>[]%`)
	numberParts = setOf(whiteSpace + "0123456789.+-")
)

// skipDrawing passes over lines and curves, which are nearly all of a plot. It stops before the operands
// of the next operator that may concern text, and the name of a font before them.
func skipDrawing(p *parser) {
	window := p.window()
	end := mayBeText.index(window)
	for end > 0 && numberParts[window[end-1]] {
		end--
	}
	for end > 0 && !isSpace(window[end-1]) {
		end--
	}
	if end > 0 {
		p.skip(end)
	}
}

func skipInlineImage(p *parser) {
	for p.skipPast("EI") {
		if after, _ := p.in.Peek(2); len(after) < 2 || isSpace(after[0]) && (after[1] == 'Q' || after[1] == 'q' || isSpace(after[1])) {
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
	loaded   map[name]*font
	out      *bufio.Writer
	err      error

	style
	saved        []style
	scale        float64
	lineX, x, y  float64
	lastX, lastY float64 // where the last letter ended
	started      bool
}

func (t *typesetter) apply(operator keyword, operands [6]any) {
	last := operands[5]
	number := func(i int) float64 { return as[float64](operands[i]) }
	switch operator {
	case "q":
		t.saved = append(t.saved[max(0, len(t.saved)-deepestNesting):], t.style)
	case "Q":
		if top := len(t.saved) - 1; top >= 0 {
			t.style, t.saved = t.saved[top], t.saved[:top]
		}
	case "Tf":
		key := as[name](operands[4])
		if t.loaded[key] == nil && t.fonts.get(key) != nil {
			t.loaded[key] = t.document.font(t.fonts.get(key))
		}
		t.font, t.size = t.loaded[key], number(5)
		if t.font == nil {
			t.font = plainFont()
		}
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
		t.show(as[string](last))
	case "Tj":
		t.show(as[string](last))
	case "TJ":
		for _, item := range as[array](last) {
			t.x -= as[float64](item) / 1000 * t.size * t.scale
			t.show(as[string](item))
		}
	}
}

func (t *typesetter) nextLine() { t.x, t.y = t.lineX, t.y-t.size*t.scale }

func (t *typesetter) show(codes string) {
	if codes == "" {
		return
	}
	// A gap of a sixth of the font's size is the narrowest space; kerning stays below it.
	switch em, gap := math.Abs(t.size*t.scale), t.x-t.lastX; {
	case !t.started:
	case math.Abs(t.y-t.lastY) > em/2:
		_ = t.out.WriteByte('\n') // Flush reports failures
	case gap > em/6 || gap < -em:
		_ = t.out.WriteByte(' ')
	}
	for size := t.font.codeSize; len(codes) >= size; codes = codes[size:] {
		code := codeOf(codes[:size])
		letter, known := t.font.letter(code)
		t.err = cmp.Or(t.err, t.font.err)
		if !known {
			t.err = ErrNoUnicode
		}
		_, _ = t.out.WriteString(letter)
		width, listed := t.font.widths[code]
		if !listed {
			width = t.font.defaultWidth
		}
		t.x += (width*t.font.unit*t.size + t.letterSpace) * t.scale
		if codes[:size] == " " {
			t.x += t.wordSpace * t.scale
		}
	}
	t.lastX, t.lastY, t.started = t.x, t.y, true
}
