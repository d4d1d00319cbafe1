package dataset

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/glob"
)

// fileKey, among the unique keys, stands for the record's file.
const fileKey = "_file"

// key is the keys whose values together tell records apart.
type key struct {
	names   []string
	paths   [][]string
	perFile bool
	seeds   [2]maphash.Seed
	// fixed has, as JSON, the values that a file's path gives for some of the names.
	fixed map[int][]byte
}

func newSeeds() [2]maphash.Seed { return [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()} }

// wholeRecord is the key of uniqueItems.
func wholeRecord() *key { return &key{paths: [][]string{nil}, seeds: newSeeds()} }

func newKey(names []string) (*key, error) {
	k := &key{seeds: newSeeds()}
	for _, name := range names {
		path, err := record.SplitPointer(name)
		switch {
		case name == fileKey:
			k.perFile = true
			continue
		case err != nil:
			path = []string{name}
		}
		k.names, k.paths = append(k.names, name), append(k.paths, path)
	}
	if len(k.names) == 0 || len(k.names) > 64 {
		return nil, errors.New("unique takes 1 to 64 keys besides " + fileKey)
	}
	return k, nil
}

// with returns the key for a file whose pattern has some {name} parts.
func (k *key) with(parts []glob.Part) *key {
	own := *k
	own.fixed = map[int][]byte{}
	for _, part := range parts {
		if i := slices.Index(k.names, part.Name); i >= 0 {
			own.fixed[i] = record.AppendQuote(nil, part.Text)
		}
	}
	return &own
}

// keyList holds a 128-bit hash of the key of each record of a file or batch.
type keyList struct {
	key       *key
	path      string
	linesOnly bool

	runs    []keyRun
	records int
	present uint64 // a bit for each of the keys that some record has
	scratch []byte
}

// keyRun is records of one batch that lie in the same array, or in none.
type keyRun struct {
	base   string
	hashes []keyHash
}

type keyHash struct {
	hash                  [2]uint64
	line, column, element uint32
}

// add takes a record's key, unless all of its values are missing or null.
func (l *keyList) add(k *key, rec *record.Record, scanner *record.Scanner) {
	l.records++
	l.scratch = l.scratch[:0]
	present, first := uint64(0), 0
	for i, path := range k.paths {
		value, offset := scanner.Find(rec.Raw, path)
		if value != nil && (record.KindOf(value) != record.Null || path == nil) {
			l.scratch, present = record.AppendCanonical(l.scratch, value), present|1<<i
		}
		if value == nil && k.fixed[i] != nil {
			l.scratch, l.present = record.AppendCanonical(l.scratch, k.fixed[i]), l.present|1<<i
		}
		l.scratch = append(l.scratch, ',')
		if i == 0 {
			first = offset
		}
	}
	l.present |= present
	if present == 0 {
		return
	}
	if len(l.runs) == 0 || l.runs[len(l.runs)-1].base != rec.Base {
		l.runs = append(l.runs, keyRun{base: rec.Base})
	}
	run := &l.runs[len(l.runs)-1]
	line, column := rec.Position(first)
	hash := [2]uint64{maphash.Bytes(k.seeds[0], l.scratch), maphash.Bytes(k.seeds[1], l.scratch)}
	run.hashes = append(run.hashes, keyHash{hash, uint32(line), uint32(column), uint32(rec.Element)})
}

func (l *keyList) merge(later *keyList) {
	l.runs, l.records, l.present = append(l.runs, later.runs...), l.records+later.records, l.present|later.present
}

// occurrence is a record's key with its place.
type occurrence struct {
	list *keyList
	base string
	keyHash
}

func (o occurrence) pointer() string {
	return (&record.Record{Base: o.base, Element: int(o.element)}).Pointer()
}

func (o occurrence) sighting(message string) sighting {
	place := sighting{int(o.line), int(o.column), o.pointer(), message}
	for _, name := range o.list.key.paths[0] {
		place.pointer += "/" + record.Escape(name)
	}
	if o.list.linesOnly {
		place.column = 0
	}
	return place
}

// describe names the occurrence for a message about a later one.
func (o occurrence) describe(later occurrence) string {
	var text strings.Builder
	if pointer := o.pointer(); pointer != "" {
		text.WriteString(pointer + " ")
	}
	fmt.Fprintf(&text, "on line %d", o.line)
	if o.list != later.list {
		text.WriteString(" of " + o.list.path)
	}
	return text.String()
}

// findRepeats visits, in order, each record whose key an earlier one has. Its table holds only
// places in the lists, where a map would copy every hash.
func findRepeats(lists []*keyList, visit func(repeat, first occurrence)) {
	type ownedRun struct {
		list *keyList
		keyRun
	}
	runs, total := []ownedRun{{}}, uint(0) // run 0 marks a free slot
	for _, list := range lists {
		for _, run := range list.runs {
			runs, total = append(runs, ownedRun{list, run}), total+uint(len(run.hashes))
		}
	}
	type place struct{ run, index uint32 }
	at := func(p place) occurrence {
		return occurrence{runs[p.run].list, runs[p.run].base, runs[p.run].hashes[p.index]}
	}
	table := make([]place, 1<<bits.Len(total+total/2))
	mask := uint64(len(table) - 1)
	for r, run := range runs {
		for i, entry := range run.hashes {
			slot := entry.hash[0] & mask
			for table[slot].run != 0 && runs[table[slot].run].hashes[table[slot].index].hash != entry.hash {
				slot = (slot + 1) & mask
			}
			if here := (place{uint32(r), uint32(i)}); table[slot].run == 0 {
				table[slot] = here
			} else {
				visit(at(here), at(table[slot]))
			}
		}
	}
}
