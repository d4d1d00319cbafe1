package search

import "pubcheck/internal/verify/trace/catalog"

// document is what the tables of one document have shown so far. Using it again is no new choice, and costs no evidence.
type document struct {
	known    map[*catalog.Relation]bool
	meanings map[meaning]bool
	names    map[string]map[string]bool // by printed label; see heading.means
}

// meaning is a header with the measure that a table was found to print under it.
type meaning struct {
	header, column string
	slot           int
	statistic      *catalog.Statistic
}

func newDocument() *document {
	return &document{map[*catalog.Relation]bool{}, map[meaning]bool{}, map[string]map[string]bool{}}
}

func (d *document) namesOf(label string) map[string]bool {
	if d.names[label] == nil {
		d.names[label] = map[string]bool{}
	}
	return d.names[label]
}

// remember notes the files of a fit, what its headers mean, and the names that only the figures tied to their labels.
func (d *document) remember(f *fit) {
	d.known[f.frame.Relation] = true
	for _, l := range f.lines {
		if m, ok := f.meaningOf(l); ok && l.gain() >= lineMargin {
			d.meanings[m] = true
		}
	}
	for axis := range f.frame.Keys {
		for i, places := range f.items {
			if f.open != 1<<axis || len(places) == 0 || places[0].isNamed || places[0].gain() < lineMargin {
				continue
			}
			if code := f.code(f.rows[places[0].row][0], axis); !f.axes[axis].Key.Values[code].IsNumber {
				item := f.view.items[i]
				item.means[f.axes[axis].Labels[code].Squashed()] = true
				clear(item.compared)
			}
		}
	}
}

func (a *alignment) meaningOf(p *linePlace) (m meaning, ok bool) {
	measure := a.measureOf(p)
	if a.open>>len(a.frame.Keys) != 0 || measure.Column == nil || p.text.Squashed() == "" {
		return m, false
	}
	return meaning{p.text.Squashed(), measure.Column.SQL, p.slot, measure.Statistic}, true
}

// isRemembered reports whether an earlier table has the same measure under the same header.
func (a *alignment) isRemembered(p *linePlace) bool {
	m, ok := a.meaningOf(p)
	return ok && a.meanings[m]
}
