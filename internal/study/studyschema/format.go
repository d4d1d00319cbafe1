package studyschema

import (
	"strings"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/schemas"
)

// format is one embedded schema.
type format struct {
	*schema.Schema
	source   []byte
	verdicts sync.Map // of advisory, by pointer
}

var loaders sync.Map

// load compiles a schema when it is first needed.
func load(name string) (*format, error) {
	loader, _ := loaders.LoadOrStore(name, sync.OnceValues(func() (*format, error) {
		source, err := schemas.FS.ReadFile(name + ".schema.json")
		if err != nil {
			return nil, err
		}
		compiled, err := schema.Compile(schemas.FS, name+".schema.json")
		return &format{Schema: compiled, source: source}, err
	}))
	return loader.(func() (*format, error))()
}

// advisory reports whether a keyword lies in a schema that is marked x-advisory.
func (f *format) advisory(keyword string) bool {
	if verdict, known := f.verdicts.Load(keyword); known {
		return verdict.(bool)
	}
	marked := false
	for end := len(keyword); end >= 0 && !marked; end = strings.LastIndexByte(keyword[:end], '/') {
		mark, _ := record.Find(f.source, keyword[:end]+"/x-advisory")
		marked = string(mark) == "true"
	}
	f.verdicts.Store(keyword, marked)
	return marked
}
