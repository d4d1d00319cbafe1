package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// The limits of the search. Work counts the values that are looked at.
const (
	maxStoredValues = 400_000 // of one relation
	maxAllStored    = 1_500_000
	maxAllComputed  = 1_500_000
	maxFrameEntries = 60_000
	maxWork         = 600_000_000
	maxLaterEntries = 2_500_000
)

// addStoredFrames lists the values of the relations as they are stored, the smallest relations first.
func (c *Catalog) addStoredFrames() {
	room := maxAllStored
	for _, r := range c.Relations {
		values := 0
		for _, column := range r.Columns {
			if !column.isTest {
				values += len(column.rows)
			}
		}
		if values > min(room, maxStoredValues) || r.rows > maxStoredValues {
			c.leaveOut(r.Files, "single rows were not searched, only statistics of them: the search holds %d stored values, and %d from files that are alike", maxAllStored, maxStoredValues)
			continue
		}
		if keys, ok := r.identity(); ok && values > 0 && !r.repeats(keys) {
			c.addFrame(newFrame(r, keys, r.group(keys)))
			room -= values
		}
	}
}

func (c *Catalog) addFrame(f *Frame) {
	if len(f.Entries) > 0 {
		c.Frames = append(c.Frames, f)
	}
}

// proposal is a way to group a relation. The likeliest have the lowest rank.
type proposal struct {
	relation *Relation
	keys     []*Key
	rank     int
}

// addGroupedFrames computes statistics for the likeliest groupings of all relations, as far as the limits allow.
func (c *Catalog) addGroupedFrames(ctx context.Context) {
	var proposals []proposal
	for _, r := range c.Relations {
		if r.rows > 1 {
			proposals = append(proposals, r.proposeGroupings()...)
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return a.rank - b.rank })
	room, work := maxAllComputed, maxWork
	groups := map[string]int{} // by relation and keys
	for _, f := range c.Frames {
		groups[nameOf(f.Relation, f.Keys)] = f.Groups()
	}
	for _, p := range proposals {
		r := p.relation
		_, isKnown := groups[nameOf(r, p.keys)]
		if isKnown || ctx.Err() != nil {
			continue
		}
		cost := r.values() + int(r.rows)*len(p.keys)
		if cost > work || room <= 0 {
			c.leaveOut(r.Files, "not every way to group the rows was tried: the search holds %d statistics", maxAllComputed)
			continue
		}
		g := r.group(p.keys)
		work -= int(r.rows) * len(p.keys)
		groups[nameOf(r, p.keys)] = len(g.first)
		hasSpareKey := slices.ContainsFunc(p.keys, func(spare *Key) bool {
			others := slices.DeleteFunc(slices.Clone(p.keys), func(k *Key) bool { return k == spare })
			return spare.Kind == FieldKey && groups[nameOf(r, others)] == len(g.first)
		})
		// Groups of about one row repeat the stored values, which is of use only under printed labels.
		nearlyStored := 3*len(g.first) > 2*int(r.rows) && (len(p.keys) < 2 || slices.ContainsFunc(p.keys, isNotPrinted))
		if hasSpareKey || r.repeats(p.keys) || nearlyStored || len(g.first)*len(r.Columns) > maxFrameEntries {
			continue
		}
		f := newFrame(r, p.keys, g)
		c.addFrame(f)
		room, work = room-len(f.Entries), work-r.values()
	}
}

func isNotPrinted(k *Key) bool { return !k.isPrinted }

func nameOf(r *Relation, keys []*Key) string {
	var positions []int
	for i, key := range r.Keys {
		if slices.Contains(keys, key) {
			positions = append(positions, i)
		}
	}
	return fmt.Sprintf("%p%v", r, positions)
}

// proposeGroupings combines the places of rows, such as their files, with up to three of their fields.
func (r *Relation) proposeGroupings() []proposal {
	const mostFields, mostValues, mostProposals = 9, 300, 200
	var files, places, fields []*Key
	for _, key := range r.Keys {
		isLastIndex := r.isIndex(key) && (key.Kind == RowKey || key.Position == len(r.Shape)-1)
		switch {
		case len(key.Values) == 1 || isLastIndex:
		case key.Kind == FileKey:
			files, places = append(files, key), append(places, key)
		case key.Kind == PathKey:
			places = append(places, key)
		case key.isPrinted || len(key.Values) <= mostValues:
			fields = append(fields, key)
		}
	}
	slices.SortStableFunc(fields, func(a, b *Key) int {
		return cmp.Or(oddness(a)-oddness(b), len(a.Values)-len(b.Values))
	})
	fields = fields[:min(len(fields), mostFields)]

	bases := []proposal{{keys: places}, {}, {keys: files, rank: 1}}
	for i, key := range places {
		bases = append(bases,
			proposal{keys: slices.Delete(slices.Clone(places), i, i+1), rank: 3 - oddness(key)},
			proposal{keys: []*Key{key}, rank: 1 + oddness(key)})
	}
	if printed := slices.DeleteFunc(slices.Clone(places), isNotPrinted); len(printed) > 1 {
		bases = append(bases, proposal{keys: printed, rank: 1})
	}
	var proposals []proposal
	var extend func(p proposal, from, left int)
	extend = func(p proposal, from, left int) {
		proposals = append(proposals, p)
		for i := from; i < len(fields) && left > 0; i++ {
			keys := append(slices.Clip(p.keys), fields[i])
			extend(proposal{r, keys, p.rank + 1 + oddness(fields[i])}, i+1, left-1)
		}
	}
	for _, base := range bases {
		base.relation = r
		extend(base, 0, 3-min(len(base.keys), 1))
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return a.rank - b.rank })
	return proposals[:min(len(proposals), mostProposals)]
}

// oddness says how unlikely it is that a table groups by a key.
func oddness(k *Key) int {
	switch {
	case k.isPrinted && !k.isNumeric():
		return 0
	case k.isAlike:
		return 1
	case !k.isNumeric():
		return 2
	}
	return 3
}
