package claim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/text/suggest"
)

// jsonClaim is a claim about the objects at a JSON pointer, some of whose segments are keys.
type jsonClaim struct {
	*fields
	segments    record.Pattern
	pointerKeys []int
}

func (c *check) jsonPlace() (place, error) {
	switch {
	case strings.Join(c.claim.Under, "") != "":
		return nil, errors.New("under does not apply to json; the pointer says where to look")
	case c.claim.Cells.All != "":
		return nil, errors.New("cells: write {field: template}")
	}
	segments, err := record.ParsePattern(*c.claim.JSON)
	if err != nil {
		return nil, fmt.Errorf("json: %w", err)
	}
	j := &jsonClaim{segments: segments}
	j.pointerKeys, err = c.keyColumns(segments.Names())
	if err != nil {
		return nil, fmt.Errorf("json: %w", err)
	}
	j.fields, err = c.fields()
	return j.checkGroup, err
}

// target is a value that the pointer leads to, with the keys on the way.
type target struct {
	*document.Value
	labels []string
}

func (j *jsonClaim) targets() ([]target, error) {
	targets := []target{{Value: j.doc.Root}}
	for _, segment := range j.segments {
		var next []target
		var present []string
		for _, t := range targets {
			for i, member := range t.Members {
				if segment.Name != "" {
					next = append(next, target{&t.Members[i], append(slices.Clip(t.labels), member.Key)})
				} else if segment.Matches(member.Key) {
					next = append(next, target{&t.Members[i], t.labels})
				} else if len(present) < 1000 {
					present = append(present, excerpt(member.Key))
				}
			}
		}
		targets = next
		if len(targets) == 0 {
			return nil, fmt.Errorf("json: the document has nothing at %s of %s%s",
				quote(segment.Text), quote(*j.claim.JSON), suggest.Hint(segment.Text, present))
		}
	}
	return targets, nil
}

func (j *jsonClaim) checkGroup(g group) error {
	index, err := j.indexRows(g.rows, j.pointerKeys)
	if err != nil {
		return err
	}
	targets, err := j.targets()
	if err != nil {
		return err
	}
	words := j.vocabularies(g.rows, j.pointerKeys)
	// A pointer may end at the values themselves if the query has only one to offer.
	values := j.valueColumns()
	bare := len(values) == 1 && !slices.ContainsFunc(targets, func(t target) bool { return t.Kind == record.Object })
	var slots []slot
	var names, unknown []string
	seen := map[int]bool{}
	for _, t := range targets {
		row := lookUp(index, words, t.labels)
		if row >= 0 && seen[row] {
			return fmt.Errorf("duplicate key: the document has %s more than once", quoteLabels(t.labels))
		}
		seen[row] = true
		if row < 0 {
			unknown = append(unknown, strings.Join(t.labels, " "))
		}
		add := func(v *document.Value, f field) {
			slots = append(slots, slot{Span: v.Span, field: f, row: row, labels: t.labels, labelAt: noWidth(t.Span), value: v})
		}
		if bare {
			add(t.Value, field{column: values[0]})
		} else if t.Kind == record.Object {
			names = append(names, j.walkFields(t.Value, "", add)...)
		}
		if row >= 0 && len(values) == 0 {
			j.rowFound[row] = true
			j.compareHolds(noWidth(t.Span), row)
		}
	}
	if len(slots) == 0 && len(values) > 0 {
		name := j.result.Columns[values[0]]
		return fmt.Errorf("json: no object at %s has a field such as %q%s", quote(*j.claim.JSON), name, suggest.Hint(name, names))
	}
	j.checkSlots(slots, g, targets[0].Span, unused{choices(names), choices(names), choices(unknown)})
	return nil
}

type visitor func(*document.Value, field)

// walkFields visits the fields that the query names, and returns the names of the others. Inner
// objects flatten as the data's do: {"ci": {"low": 1}} has the field ci_low.
func (j *jsonClaim) walkFields(object *document.Value, prefix string, visit visitor) (others []string) {
	for i, member := range object.Members {
		if member.Kind == record.Object {
			others = append(others, j.walkFields(&object.Members[i], prefix+member.Key+"_", visit)...)
		} else if f, ok := j.named(exact, prefix+member.Key); ok {
			visit(&object.Members[i], f)
		} else {
			others = append(others, prefix+member.Key)
		}
	}
	return others
}
