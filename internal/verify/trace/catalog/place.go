package catalog

import (
	"path"
	"slices"
)

// Row gives a row of an entry's group, at which to read the frame's keys.
func (f *Frame) Row(e Entry) int32 { return f.first[e.Group] }

// Files lists the indexes in the relation's Files of those that have rows in an entry's group.
func (f *Frame) Files(e Entry) []int {
	r := f.Relation
	if f.IsStored {
		return []int{r.fileOf(f.Row(e))}
	}
	if f.files == nil {
		f.files = make([][]int, len(f.first))
		g := r.group(f.Keys)
		for file := range r.Files {
			start, end := r.rowsOf(file)
			for _, group := range g.of[start:end] {
				if known := f.files[group]; len(known) == 0 || known[len(known)-1] != file {
					f.files[group] = append(known, file)
				}
			}
		}
	}
	return f.files[e.Group]
}

// Shares reports whether all rows of an entry's group have one value of a key.
func (f *Frame) Shares(e Entry, key *Key) bool {
	if f.IsStored || len(key.Values) == 1 || slices.Contains(f.Keys, key) {
		return true
	}
	if f.varies[key] == nil {
		varies := make([]bool, len(f.first))
		for row, group := range f.Relation.group(f.Keys).of {
			varies[group] = varies[group] || key.codes[row] != key.codes[f.first[group]]
		}
		if f.varies == nil {
			f.varies = map[*Key][]bool{}
		}
		f.varies[key] = varies
	}
	return !f.varies[key][e.Group]
}

// FilesWith gives the files in which a field has a value.
func (r *Relation) FilesWith(name string) map[string]bool {
	f := r.byName[name]
	if f.files == nil {
		f.files = map[string]bool{}
		for file, name := range r.Files {
			start, end := r.rowsOf(file)
			for _, rows := range [][]int32{f.numbers.rows, f.texts.rows} {
				if i, _ := slices.BinarySearch(rows, start); i < len(rows) && rows[i] < end {
					f.files[name] = true
				}
			}
		}
	}
	return f.files
}

// Sibling is what another file gives in the place of an entry.
type Sibling struct {
	File  string
	Value float64
}

// Siblings computes an entry that comes from one file again from the files of the same shape that have the
// same name or folder, such as those of other runs. Only the wanted ones are read.
func (c *Catalog) Siblings(f *Frame, e Entry, wanted func(file string) bool) (siblings []Sibling) {
	const mostRows = 200_000
	files, measure := f.Files(e), f.Measures[e.Measure]
	if len(files) != 1 || measure.Column == nil || measure.Statistic.ofAll {
		return nil
	}
	own, rows := f.Relation.Files[files[0]], 0
	for _, r := range c.Relations {
		column := slices.IndexFunc(r.Columns, func(other *Column) bool { return other.SQL == measure.Column.SQL })
		if r.Shape != f.Relation.Shape || column < 0 {
			continue
		}
		for i, file := range r.Files {
			isNear := path.Base(file) == path.Base(own) || path.Dir(file) == path.Dir(own)
			if file == own || !isNear || rows > mostRows || !wanted(file) {
				continue
			}
			start, end := r.rowsOf(i)
			rows += int(end - start)
			values := r.valuesLike(f, e, r.Columns[column], start, end)
			if len(values) == 1 || len(values) > 1 && !f.IsStored {
				slices.Sort(values)
				siblings = append(siblings, Sibling{file, measure.Statistic.of(values)})
			}
		}
	}
	return siblings
}

// valuesLike gives a column's values in those of some rows that have the keys of an entry, its file aside.
func (r *Relation) valuesLike(f *Frame, e Entry, column *Column, start, end int32) (values []float64) {
	wanted := map[*Key]Value{}
	for _, key := range f.Relation.Keys {
		isFixed := slices.Contains(f.Keys, key) || key.Kind == PathKey && len(key.Values) == 1
		if key.Kind == FileKey || !isFixed {
			continue
		}
		same := slices.IndexFunc(r.Keys, func(k *Key) bool {
			return k.Kind == key.Kind && k.Position == key.Position && k.Name == key.Name
		})
		if same < 0 {
			return nil
		}
		wanted[r.Keys[same]] = key.At(f.Row(e))
	}
	first, _ := slices.BinarySearch(column.rows, start)
	for i := first; i < len(column.rows) && column.rows[i] < end; i++ {
		isLike := true
		for key, value := range wanted {
			isLike = isLike && key.At(column.rows[i]) == value
		}
		if isLike {
			values = append(values, column.values[i])
		}
	}
	return values
}
