package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/yaml"
	"pubcheck/internal/files/unwrap"
)

const (
	// folderURL stands for the folder. It is one level deep, so that a reference which climbs out shows.
	folderURL = "file:///folder/"
	maxSize   = 16 << 20
	// v5 takes a time to compile that grows with the square of this.
	maxSubschemas = 20_000
)

// loader reads the documents of one schema, and nothing outside its folder.
type loader struct {
	fsys fs.FS
	// bases maps the start of a URL to the folder that holds its files.
	bases        map[string]string
	documents    map[string]*document // by file
	latest       *document
	subschemas   int
	assertFormat bool
	draft        *jsonschema.Draft // for a schema without $schema
	*sources
}

// document is one schema file.
type document struct {
	name   string
	value  any
	locate func(pointer string) (line, column int)
}

func (d *document) errorAt(pointer, message string) error {
	line, _ := d.locate(pointer)
	return fmt.Errorf("%s:%d: %s", d.name, line, message)
}

// id is the URL that the document gives itself, or "".
func (d *document) id() string {
	object, _ := d.value.(map[string]any)
	for _, key := range []string{"$id", "id"} {
		if id, ok := object[key].(string); ok {
			return strings.TrimSuffix(id, "#")
		}
	}
	return ""
}

func newLoader(fsys fs.FS) *loader {
	return &loader{
		fsys: fsys, bases: map[string]string{folderURL: "."}, documents: map[string]*document{},
		assertFormat: true, draft: jsonschema.Draft2020,
		sources: &sources{files: map[string]string{}, patterns: map[string]string{}, nodes: map[string]*node{}},
	}
}

func (l *loader) compile(name string) (schema *Schema, err error) {
	file, fragment, _ := strings.Cut(name, "#")
	if strings.Contains(file, "://") {
		return nil, fmt.Errorf("the schema %s is not fetched; save it in the folder and name that file", file)
	}
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	if !fs.ValidPath(file) {
		return nil, fmt.Errorf("the schema %s lies outside the folder", name)
	}
	defer func() {
		// v5 trusts its metaschemas, which do not cover every keyword that it reads.
		if cause := recover(); cause != nil {
			schema, err = nil, fmt.Errorf("%s: not a usable schema: %v", file, cause)
		}
	}()
	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.AssertFormat, compiler.LoadURL = l.draft, l.assertFormat, l.open
	for name := range jsonschema.Formats {
		compiler.Formats[name] = formatCheck(name)
	}
	compiler.RegisterExtension("effort", nil, &l.effort)
	compiled, err := compiler.Compile(folderURL + (&url.URL{Path: file}).EscapedPath() + "#" + fragment)
	if err != nil {
		return nil, l.explainCompile(file, err)
	}
	b := builder{nodes: l.nodes, assertFormat: l.assertFormat}
	schema = &Schema{compiled: compiled, fast: b.build(compiled), sources: l.sources}
	if b.loops() {
		return nil, fmt.Errorf("%s: %s", file, endless)
	}
	if b.dynamic {
		schema.fast = nil
	} else if schema.fast.acceptsAll() {
		l.unchecked = append(l.unchecked, name+` accepts every value; the rules for keys go under "properties"`)
	}
	return schema, nil
}

const endless = "the schema refers to itself without end"

// loadError is an error that already names its file.
type loadError struct{ error }

// open gives v5 the document at a URL.
func (l *loader) open(address string) (io.ReadCloser, error) {
	name, err := l.resolve(address)
	if err != nil {
		return nil, err
	}
	doc, err := l.read(name)
	if err != nil {
		return nil, loadError{err}
	}
	l.latest, l.files[address] = doc, name
	own := address
	if base, err := url.Parse(address); err == nil && doc.id() != "" {
		if id, err := base.Parse(doc.id()); err == nil {
			own = id.String()
		}
	}
	l.files[own] = name
	if !strings.HasPrefix(own, folderURL) && strings.Contains(own, "://") {
		if base := own[:strings.LastIndexByte(own, '/')+1]; l.bases[base] == "" {
			l.bases[base] = path.Dir(name)
		}
	}
	adapted, err := l.adapt(doc, doc.value, "")
	if err != nil {
		return nil, loadError{err}
	}
	text, err := json.Marshal(adapted)
	return io.NopCloser(bytes.NewReader(text)), err
}

// resolve finds the file for a URL: by its path, by where it lies from the $id of a schema already
// read, or by the $id of a file beside one.
func (l *loader) resolve(address string) (string, error) {
	bases := slices.Sorted(maps.Keys(l.bases))
	for _, base := range slices.Backward(bases) {
		if name, ok := relativeFile(base, l.bases[base], address); ok {
			if _, err := fs.Stat(l.fsys, name); err == nil || base == folderURL {
				return name, nil
			}
		}
	}
	if strings.Contains(address, "://json-schema.org/draft") {
		return "", fmt.Errorf("the draft %s is not read; write the schema for draft 4, 6, 7, 2019-09 or 2020-12", address)
	}
	if strings.HasPrefix(address, "file:") {
		return "", errors.New("a $ref leads out of the folder; copy the schema that it names into the folder")
	}
	for _, known := range slices.Compact(slices.Sorted(maps.Values(l.files))) {
		entries, _ := fs.ReadDir(l.fsys, path.Dir(known))
		for _, entry := range entries {
			name := path.Join(path.Dir(known), entry.Name())
			if isYAML(name) || strings.EqualFold(path.Ext(name), ".json") {
				if doc, err := l.read(name); err == nil && doc.id() == address {
					return name, nil
				}
			}
		}
	}
	return "", fmt.Errorf("it refers to %s, and schemas are not fetched; save that one beside it, with this address as its $id", address)
}

// relativeFile follows the way from a base URL to an address, starting in the base's folder.
func relativeFile(base, folder, address string) (name string, ok bool) {
	for !strings.HasPrefix(address, base) {
		if folder == "." || strings.Count(base, "/") <= len("///") {
			return "", false
		}
		base, folder = base[:strings.LastIndexByte(base[:len(base)-1], '/')+1], path.Dir(folder)
	}
	rest, err := url.PathUnescape(address[len(base):])
	name = path.Join(folder, rest)
	return name, err == nil && fs.ValidPath(name)
}

func isYAML(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

func (l *loader) read(name string) (*document, error) {
	if doc := l.documents[name]; doc != nil {
		return doc, nil
	}
	text, err := l.readText(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema %s: %w", name, err)
	}
	doc := &document{name: name, locate: func(pointer string) (int, int) { return record.Locate(text, pointer) }}
	if isYAML(name) {
		tree, err := yaml.Decode(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text, doc.locate = tree.JSON(), tree.Locate
	}
	if faults := (&record.Record{Raw: text, Line: 1, Column: 1}).Faults(); faults != nil {
		return nil, fmt.Errorf("%s:%d: %s", name, faults[0].Line, faults[0].Message)
	}
	var scanner record.Scanner
	scanner.Reset(text)
	doc.value = decode(&scanner)
	l.documents[name] = doc
	return doc, nil
}

func (l *loader) readText(name string) ([]byte, error) {
	// Opening a named pipe would block.
	switch info, err := fs.Stat(l.fsys, name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file in the release")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	}
	content, err := unwrap.OpenFile(l.fsys.Open(name))
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return unwrap.ReadAll(content, maxSize)
}

// explainCompile words v5's error without its URLs.
func (l *loader) explainCompile(file string, err error) error {
	var load loadError
	var invalid *jsonschema.ValidationError
	var loop jsonschema.InfiniteLoopError
	switch {
	case errors.As(err, &load):
		return load.error
	case errors.As(err, &loop):
		return fmt.Errorf("%s: %s", file, endless)
	case errors.As(err, &invalid):
		meta := &Schema{sources: &sources{nodes: map[string]*node{}}}
		b := builder{nodes: meta.nodes}
		if draft, err := jsonschema.Compile(strings.TrimSuffix(invalid.AbsoluteKeywordLocation, "#")); err == nil {
			b.build(draft)
		}
		problem := ordered(meta.explain(invalid, l.latest.value))[0]
		return l.latest.errorAt(problem.Pointer, fmt.Sprintf("not a valid schema at #%s: %s%s", problem.Pointer, problem.Message, draftHint(problem.Pointer)))
	}
	message := strings.TrimPrefix(errors.Unwrap(err).Error(), "jsonschema: ")
	return fmt.Errorf("%s: %s", file, strings.ReplaceAll(message, folderURL, ""))
}

// draftHint is for keywords that take another type in older drafts.
func draftHint(pointer string) string {
	switch path.Base(pointer) {
	case "items", "exclusiveMinimum", "exclusiveMaximum":
		return "; if it is written for another draft, name that in $schema"
	case "required":
		return "; list the required keys in the object's schema"
	}
	return ""
}
