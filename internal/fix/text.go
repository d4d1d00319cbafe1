package fix

import (
	"bytes"
	"path"
	"slices"
	"sort"
	"strings"

	"pubcheck/internal/check/leaks"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/escape"
	"pubcheck/internal/scan/leak/detect"
)

// text is a window of a file, as it is stored and as the detectors read it, without escapes.
// Places are those of the decoded Bytes, unless they are called raw.
type text struct {
	escape.Text
	raw       []byte
	file      string
	extension string // in lower case, less any compression
}

func newText(file string) *text {
	return &text{file: file, extension: strings.ToLower(path.Ext(unwrap.Uncompressed(file)))}
}

func (t *text) reset(raw []byte) {
	t.raw = raw
	t.Unescape(raw)
}

func (t *text) is(extensions ...string) bool { return slices.Contains(extensions, t.extension) }

// isTable reports whether the file's values may be the keys of rows.
func (t *text) isTable() bool {
	return source.FormatOf(t.file) != nil && !t.is(".yaml", ".yml", ".log")
}

// isNamedAsText knows the files in which a zero or a control character is a stray one, as in text from a PDF.
func (t *text) isNamedAsText() bool {
	return t.is(".txt", ".log", ".out", ".err", ".md", ".csv", ".tsv", ".json", ".jsonl")
}

func (t *text) hasLinks() bool {
	return t.is(".md", ".markdown", ".mdx", ".qmd", ".rmd", ".ipynb", ".html", ".htm", ".css", ".svg", ".rst", ".tex")
}

// span is a part of a text.
type span struct{ from, to int }

// decoded gives the place of a raw one.
func (t *text) decoded(raw int) int {
	if len(t.Bytes) == len(t.raw) { // every escape is longer than what it stands for
		return raw
	}
	return sort.Search(len(t.Bytes), func(i int) bool { return t.Start(i) >= raw })
}

// at gives a byte of the text. Outside it, there are line ends.
func (t *text) at(i int) byte {
	if i < 0 || i >= len(t.Bytes) {
		return '\n'
	}
	return t.Bytes[i]
}

// lineBefore gives the end of the line before i.
func (t *text) lineBefore(i int) string {
	before := t.Bytes[max(0, i-detect.LongestLine):i]
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

// locate gives all that a spot covers, and its value alone, if the text spells that out.
func (t *text) locate(spot leaks.Spot) (whole, value span, found bool) {
	whole = span{t.decoded(spot.From), t.decoded(spot.To)}
	find := bytes.Index
	if spot.Rule == detect.HomeFolder {
		find = bytes.LastIndex
	}
	at := find(t.Bytes[whole.from:whole.to], []byte(spot.Value))
	if at < 0 || spot.Value == "" {
		return whole, whole, false
	}
	return whole, span{whole.from + at, whole.from + at + len(spot.Value)}, true
}

// change puts something in the place of raw bytes.
type change struct {
	from, to int
	with     string
}

func (t *text) replace(s span, with string) change { return change{t.Start(s.from), t.End(s.to), with} }

// apply appends raw[from:to] with the changes that touch it, which are sorted.
func apply(out, raw []byte, from, to int, changes []change) []byte {
	for _, c := range changes {
		if c.to <= from || c.from >= to {
			continue
		}
		out = append(append(out, raw[from:max(from, c.from)]...), c.with...)
		from = c.to
	}
	return append(out, raw[min(from, to):to]...)
}
