package draft

import (
	"bytes"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
)

const (
	// An object with more keys than this is a map, whose keys are data.
	maxKeys = 200
	// Below this depth a draft allows anything.
	maxDepth = 12
	// Nobody would edit a draft with more subschemas than this.
	maxPlaces = 500
)

// trait is something that was seen at a place in the data.
type trait uint16

const (
	sawNull trait = 1 << iota
	sawBool
	sawInteger
	sawFraction
	sawString
	sawArray
	sawObject
	sawNonDate
	sawNonTimestamp
)

// shape is all that was seen at one place in the data. It holds keys, and never a value.
type shape struct {
	traits  trait
	count   int // of the values here
	objects int
	strings textCounts
	keys    []string // in the order of their first appearance
	members map[string]*shape
	values  *shape // replaces members in a map
	items   *shape
}

// observe takes in the scanner's next value.
func (s *shape) observe(scanner *record.Scanner, depth int) {
	s.count++
	switch kind := scanner.Peek(); {
	case depth == maxDepth:
		scanner.Value()
	case kind == record.Object:
		s.traits |= sawObject
		s.objects++
		for scanner.Enter(kind); scanner.NextKey(); {
			s.member(scanner.Key()).observe(scanner, depth+1)
		}
	case kind == record.Array:
		s.traits |= sawArray
		for scanner.Enter(kind); scanner.NextElement(); {
			s.item().observe(scanner, depth+1)
		}
	case kind == record.String:
		s.traits |= sawString
		s.observeText(scanner.Text())
	case kind == record.Number:
		s.observeNumber(scanner.Value())
	case scanner.Value() != nil && kind == record.Bool:
		s.traits |= sawBool
	default:
		s.traits |= sawNull
	}
}

func (s *shape) observeText(text []byte) {
	s.strings.observe(text)
	if s.traits&sawNonDate == 0 && !jsonschema.Formats["date"](string(text)) {
		s.traits |= sawNonDate
	}
	if s.traits&sawNonTimestamp == 0 && !jsonschema.Formats["date-time"](string(text)) {
		s.traits |= sawNonTimestamp
	}
}

func (s *shape) observeNumber(number []byte) {
	switch {
	case bytes.ContainsAny(number, "NI"):
		s.traits |= sawFraction | sawNull // what NaN is to be replaced by
	case bytes.ContainsAny(number, ".eE"):
		s.traits |= sawFraction
	default:
		s.traits |= sawInteger
	}
}

func (s *shape) observeCell(table *record.Table, cell []byte) {
	s.count++
	s.observeText(cell)
	if s.traits&sawString != 0 {
		return
	}
	number, _ := table.Number(cell)
	switch _, isBool := record.Boolean(cell); {
	case number != nil:
		s.observeNumber(number)
	case record.Missing(cell):
		s.traits |= sawNull
	case isBool:
		s.traits |= sawBool
	default:
		s.traits |= sawString
	}
}

func (s *shape) item() *shape {
	if s.items == nil {
		s.items = &shape{}
	}
	return s.items
}

// member returns the shape below a key. A key that is data, or could be a leak, makes the object a map.
func (s *shape) member(key []byte) *shape {
	if known := s.members[string(key)]; known != nil {
		return known
	}
	if s.values == nil && (len(s.keys) == maxKeys || isData(string(key))) {
		s.becomeMap()
	}
	if s.values != nil {
		return s.values
	}
	return s.named(string(key))
}

func isData(key string) bool { return len(key) > 80 || leak.Mask(key) != key }

func (s *shape) named(key string) *shape {
	if s.members[key] == nil {
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		s.keys, s.members[key] = append(s.keys, key), &shape{}
	}
	return s.members[key]
}

func (s *shape) becomeMap() {
	if s.values == nil {
		s.values = &shape{}
	}
	for _, key := range s.keys {
		s.values.merge(s.members[key])
	}
	s.keys, s.members = nil, nil
}

func (s *shape) merge(other *shape) {
	s.traits, s.count, s.objects = s.traits|other.traits, s.count+other.count, s.objects+other.objects
	s.strings.add(other.strings)
	if other.items != nil {
		s.item().merge(other.items)
	}
	if other.values != nil {
		s.becomeMap()
		s.values.merge(other.values)
	}
	for _, key := range other.keys {
		s.member([]byte(key)).merge(other.members[key])
	}
}

// prune leaves open the levels that would take a draft past maxPlaces, from the deepest up.
func (s *shape) prune() {
	level, places := []*shape{s}, 1
	for len(level) > 0 {
		var below []*shape
		for _, place := range level {
			below = append(slices.AppendSeq(below, maps.Values(place.members)), place.values, place.items)
		}
		below = slices.DeleteFunc(below, func(place *shape) bool { return place == nil })
		places += len(below)
		if places > maxPlaces {
			for _, place := range level {
				place.keys, place.members, place.values, place.items = nil, nil, nil, nil
			}
			return
		}
		level = below
	}
}

// row is the shape of one record, also where a file is an array of them.
func (s *shape) row() *shape {
	if s.traits == sawArray && s.items != nil {
		return s.items
	}
	return s
}

// resembles reports whether two files hold the same kind of record: most keys are common to both.
func (s *shape) resembles(other *shape) bool {
	if s.count == 0 || other.count == 0 || (s.traits == sawArray && other.traits == sawArray && (s.items == nil || other.items == nil)) {
		return true
	}
	a, b := s.row(), other.row()
	if s.traits != other.traits || (a.values == nil) != (b.values == nil) {
		return false
	}
	common := len(slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool { return a.members[key] == nil }))
	return 2*common > max(len(a.keys), len(b.keys)) || len(a.keys)+len(b.keys) == 0
}
