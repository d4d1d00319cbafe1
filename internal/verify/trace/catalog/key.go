package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/verify/trace/label"
)

// KeyKind says where the values of a key come from.
type KeyKind int

// The kinds of key.
const (
	FileKey  KeyKind = iota // a piece of the file's path
	PathKey                 // a step on the way to the row
	FieldKey                // a field of the row
	RowKey                  // the row's number in its file
)

// Key is something that tells rows apart, or groups them.
type Key struct {
	Kind KeyKind
	// Position is the index in the relation's Layout or Shape.
	Position int
	// Name is that of a field.
	Name   string
	Values []Value

	codes     []int32 // for each row, the index in Values
	isPrinted bool    // its values label rows or columns of some table
	isAlike   bool    // most of their words occur in such labels
	labels    []*label.Text
}

// Value is one value of a key.
type Value struct {
	Text              string
	IsNumber, IsEmpty bool
}

// isPrecise reports whether a number has too many digits to be a setting, as 0.5, 1000 and 512 are.
func (v Value) isPrecise() bool {
	const mostDigits = 2
	whole, err := strconv.Atoi(v.Text)
	isPowerOfTwo := err == nil && whole&(whole-1) == 0
	return len(strings.Trim(strings.ReplaceAll(v.Text, ".", ""), "-0")) > mostDigits && !isPowerOfTwo && !v.IsEmpty
}

// At gives the key's value in a row.
func (k *Key) At(row int32) Value { return k.Values[k.codes[row]] }

// Labels gives each of Values as words.
func (k *Key) Labels() []*label.Text {
	if k.labels == nil {
		k.labels = make([]*label.Text, len(k.Values))
		for i, value := range k.Values {
			k.labels[i] = label.Read(value.Text)
		}
	}
	return k.labels
}

// isIndex reports whether the key only counts rows.
func (r *Relation) isIndex(k *Key) bool {
	return k.Kind == RowKey || k.Kind == PathKey && r.Shape[k.Position] == IndexStep
}

// coder numbers the values of a key as they appear.
type coder[T comparable] struct {
	key   *Key
	known map[T]int32
	spell func(T) Value
}

func newCoder[T comparable](key *Key, spell func(T) Value) coder[T] {
	return coder[T]{key, map[T]int32{}, spell}
}

func (c coder[T]) code(value T) int32 {
	code, ok := c.known[value]
	if !ok {
		code = int32(len(c.key.Values))
		c.known[value], c.key.Values = code, append(c.key.Values, c.spell(value))
	}
	return code
}

func spellIndex(index int32) Value { return Value{Text: strconv.Itoa(int(index)), IsNumber: true} }

func (c *Catalog) spellText(n int32) Value { return Value{Text: c.texts.list[n]} }

// findKeys gives a relation its keys: all pieces and steps, and the fields that could label a row.
func (c *Catalog) findKeys(r *Relation) {
	r.Layout = layoutOf(r.Files)
	var zeros []int32 // shared by the keys that have one value
	for position, piece := range r.Layout {
		key := &Key{Kind: FileKey, Position: position}
		texts := newCoder(key, func(text string) Value { return Value{Text: text} })
		if countDistinct(piece.Texts) == 1 && zeros != nil {
			texts.code(piece.Texts[0])
			key.codes = zeros
		} else {
			key.codes = r.codesByFile(func(file int, _ int32) int32 { return texts.code(piece.Texts[file]) })
		}
		if len(key.Values) == 1 {
			zeros = key.codes
		}
		r.Keys = append(r.Keys, key)
	}
	for position, steps := range r.steps {
		key := &Key{Kind: PathKey, Position: position, codes: steps}
		values := newCoder(key, c.spellText)
		if r.Shape[position] == IndexStep {
			values.spell = spellIndex
		}
		for row, step := range steps {
			key.codes[row] = values.code(step)
		}
		r.Keys = append(r.Keys, key)
	}
	for _, f := range r.list {
		if key := c.fieldKey(r, f); key != nil {
			r.Keys = append(r.Keys, key)
		}
	}
	if r.Shape == "" && int(r.rows) > len(r.Files) && r.rows <= maxStoredValues {
		key := &Key{Kind: RowKey}
		numbers := newCoder(key, spellIndex)
		key.codes = r.codesByFile(func(_ int, index int32) int32 { return numbers.code(index + 1) })
		r.Keys = append(r.Keys, key)
	}
	for _, key := range r.Keys {
		key.isPrinted = !r.isIndex(key) && c.isPrinted(key)
		key.isAlike = key.isPrinted || key.Kind == FieldKey && c.isAlike(key)
	}
}

func (r *Relation) codesByFile(code func(file int, index int32) int32) []int32 {
	codes := make([]int32, r.rows)
	for file := range r.Files {
		start, end := r.rowsOf(file)
		for row := start; row < end; row++ {
			codes[row] = code(file, row-start)
		}
	}
	return codes
}

// settings are words in the name of a numeric field that was chosen, not measured.
var settings = []string{"seed", "run", "epoch", "step", "fold", "k", "size", "layer", "trial", "round", "rounds", "id", "year"}

// A numeric field with more values than this is a measurement.
const maxSettings = 64

// fieldKey returns nil for a field that is no key.
func (c *Catalog) fieldKey(r *Relation, f *field) *Key {
	const rarest = 16 // a field that fewer than one row in so many has is not worth a code for every row
	if f.freeText || rarest*max(len(f.texts.rows), len(f.numbers.rows)) < int(r.rows) {
		return nil
	}
	key := &Key{Kind: FieldKey, Name: f.name, Values: []Value{{IsEmpty: true}}}
	numbers := newCoder(key, func(value float64) Value {
		return Value{Text: strconv.FormatFloat(value, 'f', -1, 64), IsNumber: true}
	})
	isNumeric := len(f.texts.rows) <= len(f.numbers.rows) && 2*len(f.numbers.rows) > len(f.texts.rows)
	if len(f.texts.rows) == 0 {
		for _, value := range f.numbers.values {
			numbers.code(value)
			if len(key.Values) > maxSettings {
				return nil
			}
		}
	}
	key.codes = make([]int32, r.rows)
	texts := newCoder(key, c.spellText)
	for i, row := range f.texts.rows {
		key.codes[row] = texts.code(f.texts.values[i])
	}
	for i, row := range f.numbers.rows {
		if key.codes[row] == 0 {
			key.codes[row] = numbers.code(f.numbers.values[i])
		}
	}
	values := len(key.Values) - 1
	if values == 0 {
		return nil
	}
	looksChosen := 2*values <= len(f.numbers.rows) && !slices.ContainsFunc(key.Values, Value.isPrecise) && key.isBalanced(3)
	isSetting := looksChosen || label.Read(f.name).HasWord(settings...) || c.isPrinted(key)
	if isNumeric && !isSetting || values == 1 && !slices.Contains(key.codes, 0) {
		return nil
	}
	return key
}

// isBalanced reports whether no value of a key is over so many times as common as another, as in a design. A flag always is.
func (k *Key) isBalanced(mostUneven int) bool {
	const flag = 2
	counts := make([]int, len(k.Values))
	for _, code := range k.codes {
		counts[code]++
	}
	return len(counts)-1 <= flag || slices.Max(counts[1:]) <= mostUneven*slices.Min(counts[1:])
}

// isPrinted reports whether enough of a key's values label something in a document.
func (c *Catalog) isPrinted(key *Key) bool {
	const sampled, enough = 5000, 5
	found, numbers := 0, 0
	for _, value := range key.Values[:min(len(key.Values), sampled)] {
		if c.printed[label.Squash(value.Text)] {
			found++
		}
		if value.IsNumber {
			numbers++
		}
	}
	if numbers > 0 { // small numbers are printed everywhere
		return found >= 2 && 4*found >= 3*numbers && (found > 2 || c.printed[label.Squash(key.Name)])
	}
	return found >= enough || found > 0 && 3*found >= len(key.Values)-1
}

func (c *Catalog) isAlike(key *Key) bool {
	if len(key.Values) > maxSettings || key.isNumeric() {
		return false
	}
	alike := count(key.Labels(), func(name *label.Text) bool {
		words := slices.DeleteFunc(slices.Clone(name.Words()), func(word string) bool { return word[0] <= '9' })
		return len(words) > 0 && 2*count(words, func(word string) bool { return c.printedWords[word] }) > len(words)
	})
	return alike >= max(2, len(key.Values)/2)
}

// IsPrinted reports whether the key's values label the rows or columns of some table.
func (k *Key) IsPrinted() bool { return k.isPrinted }

func (k *Key) isNumeric() bool { return k.Values[len(k.Values)-1].IsNumber }

// grouping sorts the rows of a relation into groups, numbered as they first appear.
type grouping struct {
	of    []int32 // for each row
	first []int32 // for each group
}

func (r *Relation) group(keys []*Key) grouping {
	g := grouping{of: make([]int32, r.rows), first: []int32{0}}
	for _, key := range keys {
		width, size := int64(len(key.Values)), int64(len(g.first))*int64(len(key.Values))
		var dense []int32
		spread := map[int64]int32{}
		if size <= 8*int64(r.rows) {
			dense = make([]int32, size)
		}
		g.first = g.first[:0]
		for row, group := range g.of {
			pair := int64(group)*width + int64(key.codes[row])
			var number int32 // the group's, plus 1
			if dense != nil {
				number = dense[pair]
			} else {
				number = spread[pair]
			}
			if number == 0 {
				g.first = append(g.first, int32(row))
				number = int32(len(g.first))
				if dense != nil {
					dense[pair] = number
				} else {
					spread[pair] = number
				}
			}
			g.of[row] = number - 1
		}
	}
	return g
}

// identity chooses few keys that tell all rows apart, as a person would name a row. It returns false if none do.
func (r *Relation) identity() ([]*Key, bool) {
	var keys, optional []*Key
	for _, key := range r.Keys {
		switch {
		case len(key.Values) == 1:
		case key.Kind == FieldKey || r.isIndex(key):
			optional = append(optional, key)
		default:
			keys = append(keys, key)
		}
	}
	// The most wanted come first, and the least wanted are dropped first.
	rank := func(key *Key) int {
		switch {
		case r.isIndex(key):
			return 4
		case key.isNumeric() && key.isPrinted:
			return 1
		case key.isNumeric():
			return 3
		case key.isPrinted:
			return 0
		}
		return 2
	}
	slices.SortStableFunc(optional, func(a, b *Key) int { return cmp.Compare(rank(a), rank(b)) })
	const mostFields = 10
	fields := len(optional) - count(optional, r.isIndex)
	optional = slices.Delete(optional, min(fields, mostFields), fields)
	isUnique := func(extra []*Key) bool { return len(r.group(slices.Concat(keys, extra)).first) == int(r.rows) }
	if !isUnique(optional) {
		return nil, false
	}
	for i := len(optional) - 1; i >= 0; i-- {
		without := slices.Delete(slices.Clone(optional), i, i+1)
		labelsAnIndex := i == 0 && optional[0].isPrinted && slices.ContainsFunc(without, r.isIndex)
		if !labelsAnIndex && isUnique(without) {
			optional = without
		}
	}
	return append(keys, optional...), true
}

func count[T any](items []T, holds func(T) bool) int {
	n := 0
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
