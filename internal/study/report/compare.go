package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
	"pubcheck/internal/text/position"
)

// comparison walks a computed report beside the published one. Every number on either side becomes a figure.
type comparison struct {
	path      string
	from      string // what the figures are recomputed from, in words
	positions *position.Index
	tolerance float64
	figures   []output.Figure
}

// place is where the walk stands.
type place struct {
	pointer string
	nearest *node  // the published value there, or the nearest above it
	entry   string // names the entry of a list that it is in
	title   string // the same, for a reader
	keys    []string
}

func (p place) below(key string, published *node) place {
	p.pointer, p.keys = p.pointer+"/"+record.Escape(key), append(slices.Clip(p.keys), key)
	if published != nil {
		p.nearest = published
	}
	return p
}

func (c *comparison) compare(at place, computed any, published *node) {
	if isAbsent(published) {
		published = nil
	}
	members, isObject := computed.(object)
	items, isList := computed.(list)
	// A side that has no value takes the shape of the other.
	bothAre := func(kind record.Kind, computedIs bool) bool {
		if published.Is(kind) {
			return computedIs || undefined(computed)
		}
		return computedIs && published == nil
	}
	switch {
	case bothAre(record.Object, isObject):
		c.compareObjects(at, members, published)
	case bothAre(record.Array, isList):
		c.compareLists(at, items, published)
	case isObject, isList, published.Is(record.Object), published.Is(record.Array):
		c.add(at, output.Mismatch, nil, scalar(published),
			"the report has "+published.Kind.String()+" here, which is not the shape that the rows give")
		c.compare(at, computed, nil)
	default:
		c.compareValues(at, computed, scalar(published))
	}
}

func (c *comparison) compareObjects(at place, computed object, published *node) {
	unmatched := make(map[string]any, len(computed))
	for _, m := range computed {
		unmatched[m.key] = m.value
	}
	if published != nil {
		for i := range published.Members {
			child := &published.Members[i]
			c.compare(at.below(child.Key, child), unmatched[child.Key], child)
			delete(unmatched, child.Key)
		}
	}
	for _, m := range computed {
		if _, left := unmatched[m.key]; left {
			c.compare(at.below(m.key, nil), m.value, nil)
		}
	}
}

// compareLists pairs entries by judge and rubric, so that one that is missing does not shift all after it.
func (c *comparison) compareLists(at place, computed list, published *node) {
	names := make([]string, len(computed))
	unmatched := make(map[string]any, len(computed))
	for i, item := range computed {
		members, _ := item.(object)
		names[i] = entryName(at, i, members.get)
		unmatched[names[i]] = item
	}
	visit := func(i int, name string, child *node) {
		inside := at.below(strconv.Itoa(i), child)
		if name != strconv.Itoa(i) {
			members, _ := unmatched[name].(object)
			inside.entry, inside.title = name, cmp.Or(entryTitle(members.get), name)
		}
		c.compare(inside, unmatched[name], child)
		delete(unmatched, name)
	}
	if published != nil {
		for i := range published.Members {
			child := &published.Members[i]
			visit(i, entryName(at, i, func(key string) any { return scalar(child.Get(key)) }), child)
		}
	}
	for i, name := range names {
		if _, left := unmatched[name]; left {
			visit(i, name, nil)
		}
	}
}

func entryName(at place, index int, field func(key string) any) string {
	judge, named := field("judge").(string)
	if !named {
		return strconv.Itoa(index)
	}
	if rubric, ok := field("rubricId").(string); ok && at.pointer == "/gate" {
		return fmt.Sprintf("judge %q, rubric %q", judge, rubric)
	}
	return fmt.Sprintf("judge %q", judge)
}

func (o object) get(key string) any {
	for _, m := range o {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

func (c *comparison) compareValues(at place, computed, published any) {
	tolerance := c.tolerance
	if exact, isCount := computed.(count); isCount {
		computed, tolerance = float64(exact), 0
	}
	want, computedNumber := computed.(float64)
	got, publishedNumber := published.(float64)
	switch {
	case undefined(computed) && publishedNumber:
		c.add(at, output.Mismatch, nil, published, "the rows give no such figure")
	case undefined(computed), computed == "" && published == nil: // words that we do not know are no figures
	case published == nil:
		c.add(at, output.Mismatch, computed, nil, "missing from the report")
	case computedNumber && publishedNumber && math.Abs(want-got) <= tolerance:
		c.add(at, output.OK, computed, published, "")
	case computedNumber && !publishedNumber:
		c.add(at, output.Mismatch, computed, published, "not a number in the report")
	case computed != published:
		c.add(at, output.Mismatch, computed, published, "")
	}
}

func (c *comparison) add(at place, status output.Status, computed, published any, message string) {
	if status != output.OK && at.entry != "" {
		message = strings.TrimSuffix(at.entry+": "+message, ": ")
	}
	line, column := c.positions.At(at.nearest.Start)
	c.figures = append(c.figures, output.Figure{
		Status: status, Path: c.path, Line: line, Column: column, Pointer: at.pointer,
		Published: published, Computed: computed, Message: message, Origin: at.origin(c.from),
	})
}
