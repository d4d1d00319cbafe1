package pdf

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// font says which text a code shows, and how far it moves the pen.
type font struct {
	codeSize     int
	letters      codeMap[string]
	widths       codeMap[float64]
	defaultWidth float64
	unit         float64 // of the widths, as a share of the font's size
	unicodeCodes bool
	err          error
}

// codeMap is asked about each letter of a page, so it keeps the usual codes, those of one byte, in a slice.
type codeMap[T any] struct {
	low  []mapped[T]
	high map[int]mapped[T]
}

type mapped[T any] struct {
	value T
	ok    bool
}

func (m *codeMap[T]) get(code int) mapped[T] {
	if uint(code) < uint(len(m.low)) {
		return m.low[code]
	}
	return m.high[code]
}

func (m *codeMap[T]) set(code int, value T) {
	const lowCodes = 256
	if m.high == nil {
		m.low, m.high = make([]mapped[T], lowCodes), map[int]mapped[T]{}
	}
	if uint(code) < lowCodes {
		m.low[code] = mapped[T]{value, true}
	} else {
		m.high[code] = mapped[T]{value, true}
	}
}

func plainFont() *font { return &font{codeSize: 1, defaultWidth: 500, unit: 0.001} }

func (d *Document) font(value any) *font {
	id, shared := value.(reference)
	if known := d.fonts[id]; shared && known != nil {
		return known
	}
	f, about := plainFont(), as[dictionary](d.resolve(value))
	if parts := d.several(about.get("DescendantFonts")); len(parts) > 0 {
		encoding := string(lookup[name](d, about, "Encoding"))
		f.codeSize, f.unicodeCodes = 2, strings.Contains(encoding, "UCS2") || strings.Contains(encoding, "UTF16")
		d.compositeWidths(f, as[dictionary](d.resolve(parts[0])))
	} else {
		d.simpleFont(f, about)
	}
	if mapping := lookup[*Stream](d, about, "ToUnicode"); mapping != nil {
		f.err = d.readMapping(f, mapping)
	} else if lookup[name](d, about, "ToUnicode") != "" {
		f.unicodeCodes = true
	}
	if shared {
		d.fonts[id] = f
	}
	return f
}

func (d *Document) simpleFont(f *font, about dictionary) {
	if matrix := lookup[array](d, about, "FontMatrix"); len(matrix) > 0 {
		f.unit = as[float64](matrix[0])
	}
	first := int(lookup[float64](d, about, "FirstChar"))
	for i, width := range lookup[array](d, about, "Widths") {
		f.widths.set(first+i, as[float64](width))
	}
	code := 0
	for _, item := range lookup[array](d, lookup[dictionary](d, about, "Encoding"), "Differences") {
		glyph, isGlyph := item.(name)
		if !isGlyph {
			code = int(as[float64](item))
			continue
		}
		if letter := letterOf(glyph); letter != "" {
			f.letters.set(code, letter)
		}
		code++
	}
}

// letterOf knows the glyph names of what keys, paths and addresses are made of.
func letterOf(glyph name) string {
	const names = " zero:0 one:1 two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 at:@ period:. hyphen:- minus:-" +
		` underscore:_ slash:/ backslash:\ colon:: equal:= plus:+ dollar:$ percent:% fi:fi fl:fl ff:ff ffi:ffi ffl:ffl `
	if len(glyph) == 1 {
		return string(glyph)
	} else if glyph == "space" {
		return " "
	}
	_, rest, _ := strings.Cut(names, " "+string(glyph)+":")
	letter, _, _ := strings.Cut(rest, " ")
	return letter
}

// compositeWidths reads entries of the forms "first [widths]" and "first last width".
func (d *Document) compositeWidths(f *font, about dictionary) {
	f.defaultWidth = 1000
	if about.get("DW") != nil {
		f.defaultWidth = lookup[float64](d, about, "DW")
	}
	for items := lookup[array](d, about, "W"); len(items) >= 2; {
		first := int(as[float64](items[0]))
		if widths, ok := d.resolve(items[1]).(array); ok || len(items) == 2 {
			d.span(first, first+len(widths)-1, func(i int) { f.widths.set(first+i, as[float64](widths[i])) })
			items = items[2:]
		} else {
			d.span(first, int(as[float64](items[1])), func(i int) { f.widths.set(first+i, as[float64](items[2])) })
			items = items[3:]
		}
	}
}

const mostMappedCodes = 1 << 20

// span calls set with the position of each code from first to last, within the limit for all fonts.
func (d *Document) span(first, last int, set func(int)) {
	for i := 0; i <= last-first && d.mapped < mostMappedCodes; i++ {
		d.mapped++
		set(i)
	}
}

// readMapping reads a ToUnicode map: blocks of "code text" and of "first last text-or-texts".
func (d *Document) readMapping(f *font, stream *Stream) error {
	data, err := d.Open(stream)
	if err != nil {
		return err
	}
	defer func() { _ = data.Close() }()
	p := newParser(data)
	defer p.release()
	var block keyword
	var entry []any
	for value := p.value(); value != nil; value = p.value() {
		if word, ok := value.(keyword); ok {
			block, entry = word, nil
			continue
		}
		entry = append(entry, value)
		switch {
		case block == "beginbfchar" && len(entry) == 2:
			d.mapRange(f, entry[0], entry[0], entry[1])
		case block == "beginbfrange" && len(entry) == 3:
			d.mapRange(f, entry[0], entry[1], entry[2])
		case len(entry) < 3:
			continue
		}
		entry = nil
	}
	if d.mapped >= mostMappedCodes {
		return ErrTooComplex
	}
	return p.failure()
}

func (d *Document) mapRange(f *font, from, to, target any) {
	first, last := codeOf(as[string](from)), codeOf(as[string](to))
	if text, ok := target.(string); ok && first == 0 && last == 0xffff && codeOf(text) == 0 {
		f.unicodeCodes = true
		return
	}
	const longestText = 32
	start := []rune(fromUTF16(as[string](target)))
	start = start[:min(len(start), longestText)]
	d.span(first, last, func(i int) {
		if texts := as[array](target); i < len(texts) {
			f.letters.set(first+i, fromUTF16(as[string](texts[i])))
		} else if end := len(start) - 1; end >= 0 {
			f.letters.set(first+i, string(start[:end])+string(start[end]+rune(i)))
		}
	})
}

func codeOf[T string | []byte](bytes T) (code int) {
	for i := range min(len(bytes), 4) {
		code = code<<8 | int(bytes[i])
	}
	return code
}

// appendLetter appends the text of a code, and reports whether the font says anything about its codes.
func (f *font) appendLetter(text []byte, code int) ([]byte, bool) {
	switch letter := f.letters.get(code); {
	case letter.ok:
		return append(text, letter.value...), true
	case f.unicodeCodes || (f.codeSize == 1 && code < utf8.RuneSelf):
		return utf8.AppendRune(text, rune(code)), true
	case f.codeSize == 1:
		return utf8.AppendRune(text, charmap.Windows1252.DecodeByte(byte(code))), true
	}
	return append(text, ' '), f.letters.low != nil
}

func fromUTF16(text string) string {
	text, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().String(text)
	return text
}

// decodeString decodes a string outside a page, which is UTF-16 if it has a byte order mark.
func decodeString(text string) string {
	if strings.HasPrefix(text, "\xfe\xff") || strings.HasPrefix(text, "\xff\xfe") {
		return fromUTF16(text)
	}
	return text
}
