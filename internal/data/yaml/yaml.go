// Package yaml reads YAML into a tree with positions, and writes single values.
package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	parser "go.yaml.in/yaml/v3"
)

const (
	maxBytes  = 16 << 20
	maxDepth  = 100
	maxValues = 1_000_000
)

// Node is a YAML value with its place. Aliases and merge keys are expanded.
type Node struct {
	Line, Column int
	Kind         Kind
	Text         string  // a scalar as it was written; a date is a String
	Keys         []*Node // of a Mapping, one for each item
	Items        []*Node // of a List or a Mapping
	Flow         bool    // written in brackets or braces
	Literal      string  // a Number or a Bool in JSON's spelling
}

// Kind is the JSON type of a Node.
type Kind int

// The kinds of Node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Mapping
)

// LineError is a fault at a line of a YAML file. Line is 0 where the parser gives none.
type LineError struct {
	Line    int
	Message string
}

func (e *LineError) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// ErrorAt makes a *LineError.
func ErrorAt(line int, format string, args ...any) error {
	return &LineError{line, fmt.Sprintf(format, args...)}
}

// Decode reads one YAML document in UTF-8 or UTF-16. A fault in it is a *LineError.
func Decode(r io.Reader) (*Node, error) {
	documents, err := DecodeAll(r)
	switch {
	case err != nil:
		return nil, err
	case len(documents) > 1:
		return nil, ErrorAt(documents[1].Line, "a second YAML document starts here; remove the --- above it")
	case len(documents) == 0:
		return &Node{Line: 1, Column: 1}, nil
	}
	return documents[0], nil
}

// DecodeAll reads the documents of a file that are not empty.
func DecodeAll(r io.Reader) (documents []*Node, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, ErrorAt(0, "larger than the limit of %d MiB for YAML", maxBytes>>20)
	}
	var values expander
	for decoder := parser.NewDecoder(bytes.NewReader(data)); ; {
		var document parser.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(err)
		}
		node, err := values.expand(document.Content[0], 0)
		if err != nil {
			return nil, err
		}
		if node.Kind != Null {
			documents = append(documents, node)
		}
	}
}

func syntaxError(err error) error {
	parts := regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?((?s).*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	remedy := "check the indentation (spaces, not tabs), and quote text that starts with { [ * @ % or holds \": \""
	if strings.Contains(parts[2], "UTF-") || strings.Contains(parts[2], "control characters") {
		remedy = "save the file as UTF-8"
	}
	return ErrorAt(line, "not valid YAML: %s; %s", parts[2], remedy)
}

// expander counts what the aliases of a file expand to.
type expander struct{ values, bytes int }

func (e *expander) expand(source *parser.Node, depth int) (*Node, error) {
	e.values, e.bytes = e.values+1, e.bytes+len(source.Value)
	if e.bytes > 4*maxBytes {
		return nil, ErrorAt(source.Line, "more than the limit of %d MiB once aliases are expanded", 4*maxBytes>>20)
	}
	if e.values > maxValues {
		return nil, ErrorAt(source.Line, "more than the limit of %d values once aliases are expanded", maxValues)
	}
	if depth > maxDepth {
		return nil, ErrorAt(source.Line, "nested deeper than the limit of %d levels", maxDepth)
	}
	if source.Kind == parser.AliasNode {
		return e.expand(source.Alias, depth+1)
	}
	node := &Node{Line: source.Line, Column: source.Column, Flow: source.Style&parser.FlowStyle != 0}
	if source.Kind == parser.ScalarNode {
		node.setScalar(source)
		return node, nil
	}
	children := make([]*Node, len(source.Content))
	for i, child := range source.Content {
		var err error
		children[i], err = e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
	}
	if source.Kind == parser.SequenceNode {
		node.Kind, node.Items = List, children
		return node, nil
	}
	return node, node.setPairs(children)
}

func (n *Node) setScalar(source *parser.Node) {
	n.Kind, n.Text = String, source.Value
	var number float64
	switch tag := source.ShortTag(); {
	case tag == "!!null":
		n.Kind = Null
	case tag == "!!bool":
		n.Kind, n.Literal = Bool, strconv.FormatBool(strings.EqualFold(n.Text, "true"))
	case tag != "!!int" && tag != "!!float":
	case jsontext.Value(n.Text).IsValid():
		n.Kind, n.Literal = Number, n.Text
	case source.Decode(&number) != nil:
	case math.IsNaN(number):
		n.Kind, n.Literal = Number, "null"
	case math.IsInf(number, 0):
		n.Kind, n.Literal = Number, strconv.Itoa(int(math.Copysign(1, number)))+"e999"
	default:
		n.Kind, n.Literal = Number, strconv.FormatFloat(number, 'g', -1, 64)
	}
}

// setPairs makes n a mapping of alternating keys and values.
func (n *Node) setPairs(children []*Node) error {
	n.Kind = Mapping
	lines := map[string]int{}
	add := func(key, value *Node) {
		lines[key.Text] = key.Line
		n.Keys, n.Items = append(n.Keys, key), append(n.Items, value)
	}
	var merged []*Node
	for pair := range slices.Chunk(children, 2) {
		switch key, value := pair[0], pair[1]; {
		case key.Kind >= List:
			return ErrorAt(key.Line, "a key must be text; quote text that starts with { or [")
		case lines[key.Text] != 0:
			return ErrorAt(key.Line, "the key %q is already on line %d; join the two", key.Text, lines[key.Text])
		case key.Text == "<<" && value.Kind == Mapping:
			merged = append(merged, value)
		case key.Text == "<<" && value.Kind == List:
			merged = append(merged, value.Items...)
		default:
			add(key, value)
		}
	}
	for _, other := range merged {
		for i, key := range other.Keys {
			if lines[key.Text] == 0 {
				add(key, other.Items[i])
			}
		}
	}
	return nil
}

// Get returns a mapping's value for a key, or a list's item for an index, or nil.
func (n *Node) Get(token string) *Node {
	_, value := n.Entry(token)
	return value
}

// Entry returns the node that starts an entry (its key, or the list item itself) and its value.
func (n *Node) Entry(token string) (start, value *Node) {
	if n == nil {
		return nil, nil
	}
	if i := slices.IndexFunc(n.Keys, func(key *Node) bool { return key.Text == token }); i >= 0 {
		return n.Keys[i], n.Items[i]
	}
	if i, err := strconv.Atoi(token); err == nil && n.Kind == List && i >= 0 && i < len(n.Items) {
		return n.Items[i], n.Items[i]
	}
	return nil, nil
}

// Locate returns where the entry at a JSON pointer starts, or the nearest entry above it that exists.
func (n *Node) Locate(pointer string) (line, column int) {
	place := n
	for token := range jsontext.Pointer(pointer).Tokens() {
		start, value := n.Entry(token)
		if value == nil {
			break
		}
		place, n = start, value
	}
	return place.Line, place.Column
}
