package catalog

import (
	"math"
	"slices"

	"pubcheck/internal/verify/trace/label"
)

// Frame is the numbers that a relation gives when its rows are grouped by some keys.
// Each has a place on every axis: one for each key, two for the column's name, and one for the statistic.
type Frame struct {
	Relation *Relation
	Keys     []*Key
	Entries  []Entry
	Measures []Measure
	// IsStored says that each group is one row.
	IsStored bool

	first    []int32         // for each group, a row
	sizes    []int32         // for each group, unless it is stored
	files    [][]int         // for each group; see Files
	varies   map[*Key][]bool // for each group; see Shares
	axes     []Axis
	complete bool
}

// Entry is one number of a frame.
type Entry struct {
	Value   float64
	Group   int32
	Measure int16
	// IsRaw says that the number was computed from rows that differ.
	IsRaw bool
	// IsSingle says that it comes from one value.
	IsSingle bool
	// IsSparse says that most rows of its group have no value.
	IsSparse bool
}

// Measure is a statistic of a column. The count of rows has no column.
type Measure struct {
	Column    *Column
	Statistic *Statistic
}

// Axis is one of the ways in which the entries of a frame differ.
type Axis struct {
	// Key is nil for an axis of the measure.
	Key    *Key
	Labels []*label.Text

	codes []int32 // by group, or by measure
}

// Of gives an entry's index in Labels.
func (a *Axis) Of(e Entry) int32 {
	if a.Key != nil {
		return a.codes[e.Group]
	}
	return a.codes[e.Measure]
}

// Axes lists those on which the entries differ. They change with Complete.
func (f *Frame) Axes() []Axis {
	if f.axes != nil {
		return f.axes
	}
	f.axes = []Axis{}
	for _, key := range f.Keys {
		axis := Axis{Key: key, Labels: key.Labels(), codes: make([]int32, len(f.first))}
		for group, row := range f.first {
			axis.codes[group] = key.codes[row]
		}
		f.axes = append(f.axes, axis)
	}
	f.addMeasureAxis(func(m Measure) (any, string) { return m.column().head, m.column().head })
	f.addMeasureAxis(func(m Measure) (any, string) { return m.column().tail, m.column().tail })
	f.addMeasureAxis(func(m Measure) (any, string) { return m.Statistic, m.Statistic.words })
	return f.axes
}

var noColumn = &Column{Name: "rows"}

func (m Measure) column() *Column {
	if m.Column == nil {
		return noColumn
	}
	return m.Column
}

func (f *Frame) addMeasureAxis(place func(Measure) (identity any, words string)) {
	var axis Axis
	known := map[any]int32{}
	for _, m := range f.Measures {
		identity, words := place(m)
		code, ok := known[identity]
		if !ok {
			code = int32(len(axis.Labels))
			known[identity], axis.Labels = code, append(axis.Labels, label.Read(words))
		}
		axis.codes = append(axis.codes, code)
	}
	f.axes = append(f.axes, axis)
}

// Size counts the rows in an entry's group.
func (f *Frame) Size(e Entry) int {
	if f.IsStored {
		return 1
	}
	return int(f.sizes[e.Group])
}

// Groups counts the frame's groups.
func (f *Frame) Groups() int { return len(f.first) }

// columns are those that the frame measures. A key is a label, never a figure.
func (f *Frame) columns() []*Column {
	return slices.DeleteFunc(slices.Clone(f.Relation.Columns), func(c *Column) bool {
		isKey := func(k *Key) bool { return k.Kind == FieldKey && slices.Contains(c.Fields, k.Name) }
		return slices.ContainsFunc(f.Keys, isKey) && !c.isRate || c.isTest && f.IsStored
	})
}

// Sorting more values than this for their medians waits until the frame is completed.
const maxSortedAtFirst = 200_000

func (r *Relation) values() (n int) {
	for _, column := range r.Columns {
		n += len(column.rows)
	}
	return n
}

func newFrame(r *Relation, keys []*Key, g grouping) *Frame {
	f := &Frame{Relation: r, Keys: keys, first: slices.Clone(g.first), IsStored: len(g.first) == int(r.rows)}
	if f.IsStored {
		f.complete = true
		f.measure(g, []*Statistic{Stored})
		return f
	}
	f.sizes = make([]int32, len(g.first))
	for _, group := range g.of {
		f.sizes[group]++
	}
	f.Measures = []Measure{{Statistic: rowCount}}
	for group, size := range f.sizes {
		f.Entries = append(f.Entries, Entry{Value: float64(size), Group: int32(group), IsRaw: size > 1, IsSingle: size == 1})
	}
	statistics := []*Statistic{mean, Sum, share}
	if r.values() <= maxSortedAtFirst {
		statistics = append(statistics, median)
	}
	f.measure(g, statistics)
	return f
}

// measure adds an entry for each group, column and statistic that has a value.
func (f *Frame) measure(g grouping, statistics []*Statistic) {
	sorts := slices.ContainsFunc(statistics, func(s *Statistic) bool { return s.sorts })
	var buckets buckets
	defer func() { f.Entries = slices.Clone(f.Entries) }() // without spare room
	for _, column := range f.columns() {
		hasGaps := len(column.rows) < len(g.of) && 2*len(column.rows) > len(g.of)
		suited := slices.DeleteFunc(slices.Clone(statistics), func(s *Statistic) bool {
			return !s.suits(column) || s.ofAll && !hasGaps
		})
		base := len(f.Measures)
		if base+len(suited) > math.MaxInt16 {
			return
		}
		for _, s := range suited {
			f.Measures = append(f.Measures, Measure{column, s})
		}
		for group, values := range buckets.fill(column, g) {
			varies := slices.ContainsFunc(values, func(v float64) bool { return v != values[0] })
			if sorts && varies && !column.isBinary {
				slices.Sort(values)
			}
			isSparse := !f.IsStored && 2*len(values) < int(f.sizes[group])
			for i, s := range suited {
				// Of a single row, all else is its mean again.
				repeats := len(values) == 1 && s != mean && s != Stored && !column.isBinary
				if repeats || len(values) < s.leastValues || s.spread && !varies && len(values) < 3 {
					continue
				}
				value := s.of(values)
				if s.ofAll {
					value /= float64(f.sizes[group])
				}
				if !math.IsNaN(value) && !math.IsInf(value, 0) {
					f.Entries = append(f.Entries, Entry{value, group, int16(base + i), varies, len(values) == 1, isSparse})
				}
			}
		}
	}
}

// buckets is room for the values of a column, group after group.
type buckets struct {
	ends   []int32
	values []float64
}

func (b *buckets) fill(column *Column, g grouping) func(yield func(int32, []float64) bool) {
	return func(yield func(int32, []float64) bool) {
		if len(g.first) == len(g.of) {
			for i, row := range column.rows {
				if !yield(g.of[row], column.values[i:i+1]) {
					return
				}
			}
			return
		}
		b.ends = slices.Grow(b.ends[:0], len(g.first)+1)[:len(g.first)+1]
		b.values = slices.Grow(b.values[:0], len(column.rows))[:len(column.rows)]
		clear(b.ends)
		for _, row := range column.rows {
			b.ends[g.of[row]+1]++
		}
		for group := range g.first {
			b.ends[group+1] += b.ends[group]
		}
		for i, row := range column.rows {
			b.values[b.ends[g.of[row]]] = column.values[i]
			b.ends[g.of[row]]++
		}
		start := int32(0)
		for group, end := range b.ends[:len(g.first)] {
			if end > start && !yield(int32(group), b.values[start:end]) {
				return
			}
			start = end
		}
	}
}

// Complete adds the rarer statistics to a frame, after its other entries, as far as there is room.
func (c *Catalog) Complete(f *Frame) {
	if f.complete {
		return
	}
	f.complete = true
	const costOfSorting, mostEntries = 8, 300_000
	entries, work := len(f.Entries)*len(rareStatistics)/3, costOfSorting*f.Relation.values()
	if entries > mostEntries || entries > c.laterEntries || work > c.laterWork {
		return
	}
	statistics := rareStatistics
	if f.Relation.values() > maxSortedAtFirst {
		statistics = append([]*Statistic{median}, statistics...)
	}
	before := len(f.Entries)
	f.measure(f.Relation.group(f.Keys), statistics)
	c.laterEntries, c.laterWork, f.axes = c.laterEntries-(len(f.Entries)-before), c.laterWork-work, nil
}
