package record

import (
	"bytes"
	"encoding/binary"
)

// An object with more keys than this keeps them in a map.
const maxListedKeys = 128

// repeated records a key of the innermost object and reports whether it was there already.
func (s *Scanner) repeated(key []byte) bool {
	f := &s.frames[len(s.frames)-1]
	if len(s.keys)-f.firstKey >= maxListedKeys {
		return f.indexed(s.keys[f.firstKey:], key)
	}
	hash := hashKey(key) >> 56
	word, bit := &f.filter[hash>>6], uint64(1)<<(hash&63)
	if *word&bit != 0 {
		for _, earlier := range s.keys[f.firstKey:] {
			if bytes.Equal(earlier, key) {
				return true
			}
		}
	}
	*word |= bit
	if s.keys == nil {
		s.keys = make([][]byte, 0, 24) // spares a new scanner five rounds of growing
	}
	s.keys = append(s.keys, key)
	return false
}

func (f *frame) indexed(listed [][]byte, key []byte) bool {
	if f.index == nil {
		f.index = make(map[string]struct{}, 2*len(listed))
		for _, earlier := range listed {
			f.index[string(earlier)] = struct{}{}
		}
	}
	before := len(f.index)
	f.index[string(key)] = struct{}{}
	return len(f.index) == before
}

// hashKey mixes a key's length and ends into the top bits of the result.
func hashKey(key []byte) uint64 {
	const mixer = 0x9e3779b97f4a7c15
	switch n := len(key); {
	case n >= 4:
		return (uint64(binary.LittleEndian.Uint32(key))<<32 | uint64(binary.LittleEndian.Uint32(key[n-4:])) + uint64(n)) * mixer
	case n > 0:
		return (uint64(key[0])<<24 | uint64(key[n/2])<<16 | uint64(key[n-1])<<8 | uint64(n)) * mixer
	}
	return 0
}
