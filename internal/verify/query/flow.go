package query

import (
	"slices"

	"pubcheck/internal/verify/query/store"
)

// flow is what is known of an expression's values before the statement runs. The zero flow is always NULL.
type flow struct {
	origins []*store.Column // columns of files whose cells it may be, unchanged
	number  bool            // it may be a number that was computed or written in the query
	text    bool            // or such a text
	json    bool            // it may come from inside a JSON array, where no column has given it a type

	inputs    []*store.Column // columns of files that a row's value is computed from
	hidesNull bool            // a NULL among the inputs may not show in the value
	converted bool            // a cell that spelt a number has become that number
	nulled    bool            // a word for "missing" has become NULL
	isKey     bool            // it names a group
	affinity  string          // of a plain column, by which SQLite converts what it is compared with
}

var (
	unknown = flow{number: true, text: true}
	inJSON  = flow{number: true, text: true, json: true}
)

// either is the flow of a value that comes from one of several.
func either(flows ...flow) flow {
	if len(flows) == 1 {
		return flows[0]
	}
	var all flow
	for _, f := range flows {
		all.origins, all.inputs = union(all.origins, f.origins), union(all.inputs, f.inputs)
		all.number, all.text = all.number || f.number, all.text || f.text
		all.json = all.json || f.json
		all.hidesNull, all.isKey = all.hidesNull || f.hidesNull, all.isKey || f.isKey
		all.converted, all.nulled = all.converted || f.converted, all.nulled || f.nulled
	}
	return all
}

// computed is the flow of a number, a text or either, that is computed from some values.
func computed(kind flow, from ...flow) flow {
	all := either(from...)
	kind.inputs, kind.hidesNull = all.inputs, all.hidesNull
	return kind
}

func union(a, b []*store.Column) []*store.Column {
	for _, column := range b {
		if !slices.Contains(a, column) {
			a = append(slices.Clip(a), column)
		}
	}
	return a
}

func (f flow) has(test func(*store.Column) bool) bool { return slices.ContainsFunc(f.origins, test) }

func (f flow) hasType(t store.Type) bool {
	return f.has(func(c *store.Column) bool { return c.Type == t })
}

// mayBeText is false for a value that needs no conversion before a calculation.
func (f flow) mayBeText() bool {
	return f.text || f.has(func(c *store.Column) bool { return c.Holds(store.Text) })
}

// mayBeNumber is about how values are stored.
func (f flow) mayBeNumber() bool {
	return f.number || f.has(func(c *store.Column) bool { return c.Holds(store.Int) || c.Holds(store.Float) })
}

func (f flow) onlyNumbers() bool { return f.mayBeNumber() && !f.mayBeText() }

// needsConversion reports whether the value may be a text that stands for a number.
func (f flow) needsConversion() bool { return f.has((*store.Column).NeedsConversion) }

func (f flow) onlyCodes() bool {
	other := f.has(func(c *store.Column) bool { return c.Type != store.Codes })
	return f.hasType(store.Codes) && !other && !f.number && !f.text
}

func (f flow) onlyYesOrNo() bool {
	return len(f.origins) == 1 && f.origins[0].YesOrNo && !f.number && !f.text
}

func (f flow) hasTruths() bool {
	return f.has(func(c *store.Column) bool { return len(c.Truths) > 0 })
}

// spellsNumbers reports whether some value is a text that equals a number, which a word for "missing" does not.
func (f flow) spellsNumbers() bool {
	return f.has(func(c *store.Column) bool { return c.NeedsConversion() && c.SpellsNumbers() })
}

// isIntegerText reports whether SQLite by itself finds the values that equal an integer, and so can use an index.
func (f flow) isIntegerText() bool {
	return f.affinity == "TEXT" && !f.hasTruths() && !f.has(func(c *store.Column) bool { return c.Fractions })
}

// comparesAsStored reports whether two columns can be joined without converting either.
func comparesAsStored(a, b flow) bool {
	both := either(a, b)
	switch {
	case !both.spellsNumbers():
		return true
	case both.hasTruths():
		spellsDigits := func(f flow) bool { return f.spellsNumbers() && !f.hasTruths() }
		return !both.mayBeNumber() && !spellsDigits(a) && !spellsDigits(b) && !both.spellsTruthsApart()
	case !both.mayBeNumber():
		return true
	}
	// SQLite reads a text as a number when it meets a column of numbers.
	isNumberColumn := func(f flow) bool { return f.onlyNumbers() && f.affinity != "" }
	regional := both.has(func(c *store.Column) bool { return c.Regional() })
	return !regional && (isNumberColumn(a) || isNumberColumn(b))
}

// spellsTruthsApart reports whether the values have both True and true, or the like.
func (f flow) spellsTruthsApart() bool {
	return f.has(func(a *store.Column) bool {
		return slices.ContainsFunc(a.Truths, func(truth string) bool { return f.otherSpelling(truth) != "" })
	})
}

// otherSpelling gives a cell that means the same true or false as a text but is spelt otherwise, or "".
func (f flow) otherSpelling(text string) string {
	wanted, spelling := store.Read(text)
	for _, column := range f.origins {
		for _, truth := range column.Truths {
			if value, _ := store.Read(truth); spelling == store.Truth && value == wanted && truth != text {
				return truth
			}
		}
	}
	return ""
}

// splitsEquals reports whether grouping by the stored values could part two that mean the same number.
func (f flow) splitsEquals() bool {
	if !f.spellsNumbers() || f.onlyCodes() || f.has(hasTwins) {
		return false
	}
	several := f.has(func(c *store.Column) bool { return c.Spellings().Several })
	fractions := f.has(func(c *store.Column) bool { return c.Fractions })
	digitsAndTruths := f.hasTruths() && f.has(func(c *store.Column) bool { return c.SpellsNumbers() && len(c.Truths) == 0 })
	return several || f.mayBeNumber() || len(f.origins) > 1 && (fractions || digitsAndTruths || f.spellsTruthsApart())
}

func hasTwins(c *store.Column) bool { return c.Spellings().Twins[0] != "" }

// showsNumbers reports whether a result gives the values as numbers, and not as their files wrote them.
func (f flow) showsNumbers() bool {
	other := f.has(func(c *store.Column) bool { return c.Type != store.Numeric && c.Type != store.NumberText })
	return f.hasType(store.NumberText) && !other && !f.text && !f.isKey
}

// read is store.Read, with what the files showed about their decimal marks.
func (f flow) read(text string) (store.Value, store.Spelling) {
	for _, column := range f.origins {
		if column.Regional() {
			return column.Read(text)
		}
	}
	return store.Read(text)
}
