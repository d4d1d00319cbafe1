package catalog

import (
	"bytes"
	"errors"
	"math"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/number"
)

const (
	maxFields    = 1500   // of one part; SQL takes 2,000 columns
	maxLabelSize = 160    // bytes; a longer text labels nothing
	maxLabels    = 20_000 // new texts in one field of one part; with more it is free text
	maxDepth     = 8      // of the path to a row
	// An object with this many members, all numbers, maps ids to values.
	leastMapSize = 40
)

// The kinds of step on the way from the top of a JSON document to a row.
const (
	KeyStep   = 'k'
	IndexStep = 'i'
)

var errTooManyValues = errors.New("too many values")

// sparse is a column that may lack rows.
type sparse[T any] struct {
	rows   []int32
	values []T
}

func (s *sparse[T]) add(row int32, value T) {
	if len(s.rows) == 0 || s.rows[len(s.rows)-1] != row {
		s.rows, s.values = append(s.rows, row), append(s.values, value)
	}
}

func (s *sparse[T]) extend(other sparse[T], offset int32) {
	if offset == 0 { // the first file may be the largest by far, so it is not copied
		*s = other
		return
	}
	for _, row := range other.rows {
		s.rows = append(s.rows, row+offset)
	}
	s.values = append(s.values, other.values...)
}

// field holds the values of one name. A text such as "12%" is among both the texts and the numbers.
type field struct {
	name    string // as SQL has it
	parent  string // the part of the name that comes from the objects round it
	numbers sparse[float64]
	texts   sparse[int32]

	freeText bool
	newTexts int
	files    map[string]bool // see FilesWith
}

// fields keeps the order in which names first appear.
type fields struct {
	list   []*field
	byName map[string]*field
}

func (f *fields) add(name, parent string) *field {
	if f.byName == nil {
		f.byName = map[string]*field{}
	}
	added := &field{name: name, parent: parent}
	f.list, f.byName[name] = append(f.list, added), added
	return added
}

// part is rows of one kind from one file.
type part struct {
	fields
	shape string    // the kinds of step that lead to a row; empty for the file's own rows
	steps [][]int32 // for each step and row: a text's number, or an index
	rows  int32
	// isFlattened says that each row is an object together with the objects in it, which are rows of other parts too.
	isFlattened bool
}

// texts numbers the short texts of all files.
type texts struct {
	numbers map[string]int32
	list    []string
}

func (t *texts) number(text []byte) (n int32, isNew bool) {
	if n, ok := t.numbers[string(text)]; ok {
		return n, false
	}
	n = int32(len(t.list))
	t.list = append(t.list, string(text))
	t.numbers[t.list[n]] = n
	return n, true
}

// gatherer sorts the values of one file into parts.
type gatherer struct {
	texts  *texts
	room   int // for values
	parts  []*part
	byKind map[string]*part
	name   []byte
	// flattens says that the file is small enough to be gathered twice; see addFlattened.
	flattens bool
}

// route leads to a value in a JSON document.
type route struct {
	shape string
	steps []int32
}

func (p route) then(kind byte, step int32) route {
	return route{p.shape + string(kind), append(p.steps[:len(p.steps):len(p.steps)], step)}
}

// newRow starts a row in the part for a path and a kind of row.
func (g *gatherer) newRow(at route, kind string) (*part, int32) {
	p := g.byKind[at.shape+"/"+kind]
	if p == nil {
		p = &part{shape: at.shape, steps: make([][]int32, len(at.steps))}
		g.parts, g.byKind[at.shape+"/"+kind] = append(g.parts, p), p
	}
	for i, step := range at.steps {
		p.steps[i] = append(p.steps[i], step)
	}
	g.room -= 1 + len(at.steps)/2
	p.rows++
	return p, p.rows - 1
}

// field returns nil for a part that has too many.
func (p *part) field(name []byte, parentSize int) *field {
	if known := p.byName[string(name)]; known != nil || len(p.list) >= maxFields {
		return known
	}
	return p.add(string(name), string(name[:parentSize]))
}

func (g *gatherer) addNumber(f *field, row int32, value float64) {
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		f.numbers.add(row, value)
		g.room--
	}
}

func (g *gatherer) addText(f *field, row int32, text []byte) {
	if len(text) > maxLabelSize || f.freeText {
		return
	}
	if mayBeNumber(text) {
		if value, ok := number.Parse(string(text), nil); ok {
			g.addNumber(f, row, value)
		}
	}
	n, isNew := g.texts.number(text)
	if isNew {
		f.newTexts++
		g.room -= len(text) / 8
	}
	f.texts.add(row, n)
	g.room--
	if f.newTexts > maxLabels {
		f.freeText, f.texts, f.numbers = true, sparse[int32]{}, sparse[float64]{}
	}
}

func mayBeNumber(text []byte) bool {
	const longest = 32
	return len(text) > 0 && len(text) <= longest && strings.IndexByte("0123456789+-.$", text[0]) >= 0
}

func (g *gatherer) addScalar(f *field, row int32, raw []byte) {
	if f == nil {
		return
	}
	switch record.KindOf(raw) {
	case record.Number:
		g.addNumber(f, row, record.Float(raw))
	case record.Bool:
		g.addNumber(f, row, truth(raw[0] == 't'))
	case record.String:
		if len(raw) <= 2*maxLabelSize {
			g.addText(f, row, record.Unquote(raw))
		}
	}
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func isScalar(raw []byte) bool {
	kind := record.KindOf(raw)
	return kind != record.Object && kind != record.Array
}

// addValue takes any value of a document. Each object outside a list is a row of its own scalars.
func (g *gatherer) addValue(raw []byte, at route) {
	if len(at.steps) > maxDepth || g.room < 0 {
		return
	}
	if record.KindOf(raw) == record.Array {
		g.addList(raw, at)
		return
	}
	g.addFlattened(raw, at)
	isMap := mapsToNumbers(raw)
	var own *part
	var row int32
	for key, value := range record.Members(raw) {
		if !isMap && isScalar(value) {
			if own == nil {
				own, row = g.newRow(at, "")
			}
			g.addScalar(own.field(key, 0), row, value)
			continue
		}
		step, _ := g.texts.number(key)
		if isMap {
			g.addElement(value, at.then(KeyStep, step))
		} else {
			g.addValue(value, at.then(KeyStep, step))
		}
	}
}

// addFlattened makes one row of an object near the top and of the few objects in it, so that the settings
// in one can label the results in another, as in {"config": {"model": …}, "metrics": {…}}.
func (g *gatherer) addFlattened(object []byte, at route) {
	const deepest, mostInner = 2, 8
	if !g.flattens || len(at.steps) > deepest {
		return
	}
	inner := 0
	for _, value := range record.Members(object) {
		if record.KindOf(value) == record.Object {
			inner++
		}
	}
	if inner > 0 && inner <= mostInner {
		p, row := g.newRow(at, "flattened")
		p.isFlattened = true
		g.addRecord(p, row, object, nil)
	}
}

func mapsToNumbers(object []byte) bool {
	count := 0
	for _, value := range record.Members(object) {
		if !isScalar(value) || record.KindOf(value) == record.String {
			return false
		}
		count++
	}
	return count >= leastMapSize
}

func (g *gatherer) addList(raw []byte, at route) {
	kind := ""
	for i, element := range record.Elements(raw) {
		below := at.then(IndexStep, int32(i))
		switch {
		case g.room < 0:
			return
		case record.KindOf(element) == record.Array:
			g.addValue(element, below)
		case record.KindOf(element) == record.Object:
			if kind == "" {
				kind = firstKey(element)
			}
			p, row := g.newRow(below, kind)
			g.addRecord(p, row, element, &below)
		default:
			g.addElement(element, below)
		}
	}
}

// firstKey tells lists of different things apart.
func firstKey(object []byte) string {
	for key := range record.Members(object) {
		return "{" + string(key)
	}
	return "{"
}

// addElement makes a row of one scalar, which SQL calls value.
func (g *gatherer) addElement(raw []byte, at route) {
	if record.KindOf(raw) != record.String || mayBeNumber(raw[1:]) {
		p, row := g.newRow(at, "value")
		g.addScalar(p.field([]byte("value"), 0), row, raw)
	}
}

// addRecord flattens an object as SQL does. The lists in it are followed if at is not nil.
func (g *gatherer) addRecord(p *part, row int32, raw []byte, at *route) {
	var flatten func(object []byte, start int, at *route, depth int)
	flatten = func(object []byte, start int, at *route, depth int) {
		end := len(g.name)
		for key, value := range record.Members(object) {
			g.name = append(g.name[:end], key...)
			if isScalar(value) {
				g.addScalar(p.field(g.name[start:], end-start), row, value)
				continue
			}
			var below *route
			if at != nil {
				step, _ := g.texts.number(key)
				below = new(at.then(KeyStep, step))
			}
			if record.KindOf(value) == record.Object && depth < maxDepth {
				g.name = append(g.name, '_')
				flatten(value, start, below, depth+1)
			} else if below != nil && !bytes.Equal(value, []byte("[]")) {
				g.addValue(value, *below)
			}
		}
		g.name = g.name[:end]
	}
	flatten(raw, len(g.name), at, 0)
}
