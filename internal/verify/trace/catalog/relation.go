package catalog

import (
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/config"
)

// Relation is rows of one kind from files that are alike. SQL can read it as one table.
type Relation struct {
	Files []string
	// Reading is how the files are read, less the path to the rows.
	Reading config.Reading
	// Shape has a KeyStep or an IndexStep for each step from the top of a document to a row.
	Shape string
	// Layout is the files' paths, cut into pieces. Joining a file's pieces gives its path.
	Layout  []Piece
	Keys    []*Key
	Columns []*Column

	fields
	rows        int32
	steps       [][]int32
	starts      []int32  // the first row of each of Files; a file may be there more than once
	isFlattened bool     // see part
	typical     []string // the names in the first part
}

// HasField reports whether SQL would have a column of this name.
func (r *Relation) HasField(name string) bool {
	return slices.ContainsFunc(r.list, func(f *field) bool { return strings.EqualFold(f.name, name) })
}

// repeats reports whether grouping by some keys only gives what other relations do. Flattened objects are
// of use only under a label that one of their fields holds, and no path does.
func (r *Relation) repeats(keys []*Key) bool {
	const leastRows, mostFields = 3, 120
	isOwnLabel := func(k *Key) bool {
		values := len(k.Values) - 1
		return k.Kind == FieldKey && k.isAlike && values > 1 && !slices.ContainsFunc(r.Keys, func(place *Key) bool {
			return place.Kind != FieldKey && place.isPrinted && len(r.group([]*Key{k, place}).first) == len(place.Values)
		})
	}
	return r.isFlattened && (r.rows < leastRows || len(r.list) > mostFields || !slices.ContainsFunc(keys, isOwnLabel))
}

// fileOf gives the index in Files of a row's file.
func (r *Relation) fileOf(row int32) int {
	i, _ := slices.BinarySearch(r.starts, row+1)
	return i - 1
}

// rowsOf gives the range of rows for an index in Files.
func (r *Relation) rowsOf(file int) (start, end int32) {
	if file+1 < len(r.starts) {
		return r.starts[file], r.starts[file+1]
	}
	return r.starts[file], r.rows
}

// shelf holds the relations whose files have one depth, extension and shape.
type shelf []*Relation

// A part is compared with this many of the latest relations on its shelf.
const shelfSearch = 300

func (c *Catalog) addPart(file string, reading config.Reading, p *part) {
	hasValues := slices.ContainsFunc(p.list, func(f *field) bool { return len(f.numbers.rows)+len(f.texts.rows) > 0 })
	if worthCounting := p.rows > 1 && len(p.list) > 0; !hasValues && !worthCounting {
		return
	}
	// A saved report of verify holds every printed figure, and would back them all.
	if isOurReport := p.byName["published"] != nil && p.byName["printed"] != nil && p.byName["status"] != nil; isOurReport {
		return
	}
	extension := extensionOf(file)
	place := fmt.Sprint(strings.Count(file, "/"), extension, p.shape, p.isFlattened, reading)
	others := c.shelves[place]
	others = others[max(0, len(others)-shelfSearch):]
	var best *Relation
	bestShare := 0.0
	for _, r := range others {
		if share := r.shareOfNames(p); share > bestShare {
			best, bestShare = r, share
		}
	}
	if best == nil {
		best = &Relation{Reading: reading, Shape: p.shape, isFlattened: p.isFlattened, steps: make([][]int32, len(p.steps))}
		for _, f := range p.list {
			best.typical = append(best.typical, f.name)
		}
		c.Relations, c.shelves[place] = append(c.Relations, best), append(c.shelves[place], best)
	}
	best.append(file, p)
}

// shareOfNames says how many names a part shares with the relation. It is 0 if they are too few.
func (r *Relation) shareOfNames(p *part) float64 {
	shared := 0
	for _, name := range r.typical {
		if p.byName[name] != nil {
			shared++
		}
	}
	fewer, more := min(len(r.typical), len(p.list)), max(len(r.typical), len(p.list))
	// The objects of one depth in a document are a mixed lot, but the records of one list are alike.
	isRecord := !strings.HasSuffix(p.shape, string(KeyStep))
	if 2*shared < fewer || 4*shared < more || isRecord && 2*shared <= more && (shared < fewer || shared < 2) {
		return 0
	}
	return float64(shared) / float64(more)
}

func (r *Relation) append(file string, p *part) {
	r.Files, r.starts = append(r.Files, file), append(r.starts, r.rows)
	for i, steps := range p.steps {
		r.steps[i] = append(r.steps[i], steps...)
	}
	for _, from := range p.list {
		to := r.byName[from.name]
		if to == nil && len(r.list) >= maxFields {
			continue
		} else if to == nil {
			to = r.add(from.name, from.parent)
		}
		to.numbers.extend(from.numbers, r.rows)
		to.texts.extend(from.texts, r.rows)
		to.freeText = to.freeText || from.freeText
	}
	r.rows += p.rows
}
