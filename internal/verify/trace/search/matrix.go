package search

import (
	"math"
	"slices"
	"sort"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/sheet"
)

// axisSet has a bit for each axis of a frame.
type axisSet uint32

func (s axisSet) has(axis int) bool { return s>>axis&1 == 1 }

// matrix arranges a frame like a view: a row for each place on the open axes, which may be an item,
// and a column for each place on the others, which may be a line.
type matrix struct {
	frame *catalog.Frame
	axes  []catalog.Axis
	open  axisSet

	rowOf, columnOf []int32   // by entry
	rows, columns   [][]int32 // their entries, in order of value
	cells           map[int64]int32
	distinct        [][]float64 // by measure, its different values in order
}

type matrixName struct {
	frame *catalog.Frame
	open  axisSet
}

func (s *Searcher) matrixOf(frame *catalog.Frame, open axisSet) *matrix {
	const mostKept, costOfEntry = 800_000, 6
	if m := s.matrices[matrixName{frame, open}]; m != nil {
		return m
	}
	s.catalog.Complete(frame)
	s.kept += len(frame.Entries)
	if s.kept > mostKept {
		clear(s.matrices)
		s.kept = len(frame.Entries)
	}
	s.work -= costOfEntry * len(frame.Entries)
	m := &matrix{frame: frame, axes: frame.Axes(), open: open, distinct: make([][]float64, len(frame.Measures))}
	order := s.orderOf(frame)
	m.rowOf, m.rows = m.arrange(open, order)
	m.columnOf, m.columns = m.arrange(^open, order)
	m.cells = make(map[int64]int32, len(order))
	for _, i := range order {
		m.cells[int64(m.rowOf[i])<<32|int64(m.columnOf[i])] = i
		entry := frame.Entries[i]
		if known := m.distinct[entry.Measure]; len(known) == 0 || known[len(known)-1] != entry.Value {
			m.distinct[entry.Measure] = append(known, entry.Value)
		}
	}
	s.matrices[matrixName{frame, open}] = m
	return m
}

// orderOf lists a frame's entries by value.
func (s *Searcher) orderOf(frame *catalog.Frame) []int32 {
	if s.orders[frame] == nil {
		entries := make([]indexed, len(frame.Entries))
		for i, entry := range frame.Entries {
			entries[i] = indexed{value: entry.Value, entry: int32(i)}
		}
		slices.SortFunc(entries, indexed.compare)
		order := make([]int32, len(entries))
		for i, x := range entries {
			order[i] = x.entry
		}
		s.orders[frame] = order
	}
	return s.orders[frame]
}

func (m *matrix) value(entry int32) float64 { return m.frame.Entries[entry].Value }

func (m *matrix) code(entry int32, axis int) int32 { return m.axes[axis].Of(m.frame.Entries[entry]) }

// placeOn hashes an entry's place on some axes.
func (m *matrix) placeOn(axes axisSet, entry int32) (hash uint64) {
	const odd = 0x9e3779b97f4a7c15
	for axis := range m.axes {
		if axes.has(axis) {
			hash = (hash ^ hash>>29 + uint64(m.code(entry, axis)) + 1) * odd
		}
	}
	return hash
}

// arrange numbers the places on some axes as they first appear, and lists the entries of each in an order.
func (m *matrix) arrange(axes axisSet, order []int32) (placeOf []int32, entries [][]int32) {
	placeOf = make([]int32, len(order))
	places := map[uint64]int32{}
	var sizes []int
	for entry := range placeOf {
		hash := m.placeOn(axes, int32(entry))
		place, ok := places[hash]
		if !ok {
			place = int32(len(sizes))
			places[hash], sizes = place, append(sizes, 0)
		}
		placeOf[entry] = place
		sizes[place]++
	}
	room := make([]int32, len(order))
	for _, size := range sizes {
		entries, room = append(entries, room[:0:size]), room[size:]
	}
	for _, entry := range order {
		entries[placeOf[entry]] = append(entries[placeOf[entry]], entry)
	}
	return placeOf, entries
}

func (m *matrix) at(row, column int32) (entry int32, ok bool) {
	entry, ok = m.cells[int64(row)<<32|int64(column)]
	return entry, ok
}

// fitting gives those of some entries, in order of value, that fit a figure at a scale.
func (m *matrix) fitting(entries []int32, f *sheet.Figure, scale float64) []int32 {
	low, high := f.Range(scale, 1)
	start := sort.Search(len(entries), func(i int) bool { return m.value(entries[i]) >= low })
	rest := entries[start:]
	if len(rest) == 0 || m.value(rest[0]) > high {
		return nil
	}
	return rest[:sort.Search(len(rest), func(i int) bool { return m.value(rest[i]) > high })]
}

// bits weighs an agreement: by the figure's digits, or less if the data's values crowd round it.
func (m *matrix) bits(f *sheet.Figure, entry int32, scale float64) float64 {
	const widened, unseen, allowance, often = 11, 10, 1, 3
	bits, column := f.Bits, m.columns[m.columnOf[entry]]
	if same := len(m.fitting(column, f, scale)); same >= often {
		bits = min(bits, math.Log2(float64(len(column))/float64(same))+allowance+f.Bits/4)
	}
	values := m.distinct[m.frame.Entries[entry].Measure]
	low, high := f.Range(scale, widened)
	near := sort.SearchFloat64s(values, high) - sort.SearchFloat64s(values, low) - 1
	if near <= 0 {
		return bits
	}
	return min(bits, math.Log2(widened*float64(len(values)+unseen)/float64(near))+allowance)
}
