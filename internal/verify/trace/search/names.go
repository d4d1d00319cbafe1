package search

import (
	"cmp"
	"math/bits"
	"slices"

	"pubcheck/internal/verify/trace/catalog"
)

// names finds the keys whose values are like a table's labels.
type names struct {
	keysOf   map[string][]*catalog.Key // by a value, squashed, or by a word of one
	framesOf map[*catalog.Key][]*catalog.Frame
}

// Of a key with more values than this, only those that a table spells out are indexed.
const mostAlikeValues = 200

func indexNames(frames []*catalog.Frame) names {
	n := names{map[string][]*catalog.Key{}, map[*catalog.Key][]*catalog.Frame{}}
	add := func(name string, key *catalog.Key) {
		if known := n.keysOf[name]; len(known) == 0 || known[len(known)-1] != key {
			n.keysOf[name] = append(known, key)
		}
	}
	for _, frame := range frames {
		for _, key := range frame.Keys {
			n.framesOf[key] = append(n.framesOf[key], frame)
			if len(n.framesOf[key]) > 1 || !key.IsPrinted() && len(key.Values) > mostAlikeValues {
				continue
			}
			for i, text := range key.Labels() {
				if key.IsPrinted() {
					add(text.Squashed(), key)
				}
				for _, word := range text.Words() {
					if !key.Values[i].IsNumber && len(key.Values) <= mostAlikeValues && word[0] > '9' && len(word) > 1 {
						add(word, key)
					}
				}
			}
		}
	}
	return n
}

// labelSeeds guesses that a view's items run along a key that has a value like most of them.
func (t *tracing) labelSeeds(v *view) []seed {
	const mostWeighed, mostKeys = 12, 3
	sharing := map[*catalog.Key]int{}
	var keys []*catalog.Key
	for _, item := range v.items {
		counted := map[*catalog.Key]bool{}
		for _, name := range slices.Concat(item.names, item.text.Words()) {
			t.work -= len(t.keysOf[name])
			for _, key := range t.keysOf[name] {
				if sharing[key] == 0 {
					keys = append(keys, key)
				}
				if !counted[key] {
					sharing[key], counted[key] = sharing[key]+1, true
				}
			}
		}
	}
	keepBest := func(score map[*catalog.Key]int, most int) {
		keys = slices.DeleteFunc(keys, func(key *catalog.Key) bool { return score[key] < max(2, len(v.items)/2) })
		slices.SortStableFunc(keys, func(a, b *catalog.Key) int { return cmp.Or(score[b]-score[a], len(a.Values)-len(b.Values)) })
		keys = keys[:min(len(keys), most)]
	}
	keepBest(sharing, mostWeighed)
	named := map[*catalog.Key]int{}
	for _, key := range keys {
		places := map[int]bool{}
		for _, item := range v.items {
			if place, ok := t.namedValue(item, key); ok {
				places[place] = true
			}
		}
		named[key] = len(places)
	}
	keepBest(named, mostKeys)
	var seeds []seed
	for _, key := range keys {
		const likeliest, mostFrames, fewGroups = 3, 12, 60 // small frames are cheap to try
		for i, frame := range t.framesOf[key][:min(len(t.framesOf[key]), mostFrames)] {
			if i >= likeliest && (frame.Groups() > fewGroups || !t.known[frame.Relation]) {
				continue
			}
			seeds = append(seeds, seed{view: v, frame: frame, open: 1 << slices.Index(frame.Keys, key)})
		}
	}
	return seeds
}

// namedValue gives the value of a key that a heading spells out, or else the one that is most like it.
func (t *tracing) namedValue(h *heading, key *catalog.Key) (place int, ok bool) {
	best := 0.0
	t.work -= len(key.Values) / 4
	for i, name := range key.Labels() {
		if slices.Contains(h.names, name.Squashed()) {
			return i, true
		}
		if len(key.Values) > mostAlikeValues {
			continue
		}
		if likeness := h.text.Likeness(h.text.Overlap(name)); likeness >= best {
			place, best, ok = i, likeness, likeness > best
		}
	}
	return place, ok && best >= alike
}

func (a *alignment) placeItemsByName() {
	axis := bits.TrailingZeros32(uint32(a.open))
	rows := map[int]int32{}
	for row, entries := range a.rows {
		rows[int(a.code(entries[0], axis))] = int32(row)
	}
	for i, item := range a.view.items {
		place, isNamed := a.namedValue(item, a.axes[axis].Key)
		if row, ok := rows[place]; ok && isNamed {
			a.items[i] = []itemPlace{{row: row, factor: 1, isNamed: true}}
		}
	}
}
