package drift

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/drift/fetch"
)

// store keeps responses in a temporary file, so that memory holds only where each one begins.
// The zero value is ready, and safe for concurrent use.
type store struct {
	lock    sync.Mutex
	file    *os.File
	size    int64
	offsets map[uint64]int64 // by the hash of a name
	err     error
}

// stored is a response, or the reason why there is none.
type stored struct {
	Name       string         `json:"name"`
	Response   fetch.Response `json:"response"`
	At         string         `json:"at,omitzero"`
	Failure    Status         `json:"failure,omitzero"`
	Reason     string         `json:"reason,omitzero"`
	Archive    bool           `json:"archive,omitzero"`    // a web archive may have it
	SilentHost string         `json:"silentHost,omitzero"` // the host that gave no answer
}

var nameSeed = maphash.MakeSeed()

func hashName(name string) uint64 { return maphash.String(nameSeed, name) }

// put files an entry under its own name and any others, in place of what they had.
func (s *store) put(entry stored, aliases ...string) {
	body := entry.Response.Body
	entry.Response.Body = nil
	meta, _ := json.Marshal(entry, jsontext.AllowInvalidUTF8(true)) // it holds nothing that could fail
	record := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(meta))), uint32(len(body)))
	record = append(record, meta...)

	s.lock.Lock()
	defer s.lock.Unlock()
	if s.file == nil && s.err == nil {
		s.create()
	}
	for _, data := range [][]byte{record, body} {
		if s.err == nil {
			_, s.err = s.file.Write(data)
		}
	}
	if s.err != nil {
		return
	}
	for _, name := range append(aliases, entry.Name) {
		s.offsets[hashName(name)] = s.size
	}
	s.size += int64(len(record) + len(body))
}

func (s *store) create() {
	s.offsets = map[uint64]int64{}
	s.file, s.err = os.CreateTemp("", "pubcheck-pages-")
	if s.err == nil {
		_ = os.Remove(s.file.Name()) // where an open file cannot be removed, close does it
	}
}

func (s *store) has(name string) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	_, known := s.offsets[hashName(name)]
	return known
}

func (s *store) get(name string) (entry stored, known bool) {
	s.lock.Lock()
	offset, known := s.offsets[hashName(name)]
	s.lock.Unlock()
	if !known {
		return entry, false
	}
	var sizes [8]byte
	_, sizesErr := s.file.ReadAt(sizes[:], offset)
	metaSize := binary.BigEndian.Uint32(sizes[:])
	data := make([]byte, metaSize+binary.BigEndian.Uint32(sizes[4:]))
	_, dataErr := s.file.ReadAt(data, offset+int64(len(sizes)))
	metaErr := json.UnmarshalRead(bytes.NewBuffer(data[:metaSize]), &entry, jsontext.AllowInvalidUTF8(true))
	if errors.Join(sizesErr, dataErr, metaErr) != nil {
		return stored{Failure: Unchecked, Reason: "the page cannot be read back from the temporary folder"}, true
	}
	entry.Response.Body = data[metaSize:]
	return entry, true
}

func (s *store) failure() error {
	if s.err != nil {
		return fmt.Errorf("cannot keep the pages in the temporary folder: %w\nset TMPDIR to a folder with room for them", s.err)
	}
	return nil
}

func (s *store) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
		_ = os.Remove(s.file.Name())
	}
}

// recentCopies spares the rows that quote one page, which are mostly neighbours, from each parsing it.
type recentCopies struct {
	lock    sync.Mutex
	entries [8]struct {
		name string
		page func() *Copy
	}
	next int
}

func (r *recentCopies) get(name string, load func() *Copy) *Copy {
	return r.loader(name, load)()
}

func (r *recentCopies) loader(name string, load func() *Copy) func() *Copy {
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, entry := range r.entries {
		if entry.page != nil && entry.name == name {
			return entry.page
		}
	}
	entry := &r.entries[r.next%len(r.entries)]
	r.next++
	entry.name, entry.page = name, sync.OnceValue(load)
	return entry.page
}
