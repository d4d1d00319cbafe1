package config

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
	"go.yaml.in/yaml/v3"
)

const (
	maxYAMLBytes  = 16 << 20
	maxYAMLDepth  = 100
	maxYAMLValues = 1_000_000
)

// Node is a YAML value with its place. Aliases and merge keys are expanded.
type Node struct {
	Line, Column int
	Kind         Kind
	Text         string  // a scalar as it was written; a date is a String
	Keys         []*Node // of a Mapping, one for each item
	Items        []*Node // of a List or a Mapping
	Flow         bool    // written in brackets or braces
	literal      string  // a Number or a Bool in JSON's spelling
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

func errorAt(line int, format string, args ...any) error {
	return &LineError{line, fmt.Sprintf(format, args...)}
}

// DecodeYAML reads one YAML document in UTF-8 or UTF-16. A fault in it is a *LineError.
func DecodeYAML(r io.Reader) (*Node, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxYAMLBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxYAMLBytes {
		return nil, errorAt(0, "larger than the limit of %d MiB for YAML", maxYAMLBytes>>20)
	}
	root := &Node{Line: 1, Column: 1}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, syntaxError(err)
		}
		node, err := new(expander).expand(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case node.Kind == Null:
		case root.Kind != Null:
			return nil, errorAt(node.Line, "a second YAML document starts here; remove the --- above it")
		default:
			root = node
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
	return errorAt(line, "not valid YAML: %s; %s", parts[2], remedy)
}

type expander struct{ values int }

func (e *expander) expand(source *yaml.Node, depth int) (*Node, error) {
	if e.values++; e.values > maxYAMLValues {
		return nil, errorAt(source.Line, "more than the limit of %d values once aliases are expanded", maxYAMLValues)
	}
	if depth > maxYAMLDepth {
		return nil, errorAt(source.Line, "nested deeper than the limit of %d levels", maxYAMLDepth)
	}
	if source.Kind == yaml.AliasNode {
		return e.expand(source.Alias, depth+1)
	}
	node := &Node{Line: source.Line, Column: source.Column, Flow: source.Style&yaml.FlowStyle != 0}
	if source.Kind == yaml.ScalarNode {
		node.setScalar(source)
		return node, nil
	}
	children := make([]*Node, len(source.Content))
	for i, child := range source.Content {
		var err error
		if children[i], err = e.expand(child, depth+1); err != nil {
			return nil, err
		}
	}
	if source.Kind == yaml.SequenceNode {
		node.Kind, node.Items = List, children
		return node, nil
	}
	return node, node.setPairs(children)
}

func (n *Node) setScalar(source *yaml.Node) {
	n.Kind, n.Text = String, source.Value
	var number float64
	switch tag := source.ShortTag(); {
	case tag == "!!null":
		n.Kind = Null
	case tag == "!!bool":
		n.Kind, n.literal = Bool, strconv.FormatBool(strings.EqualFold(n.Text, "true"))
	case tag != "!!int" && tag != "!!float":
	case jsontext.Value(n.Text).IsValid():
		n.Kind, n.literal = Number, n.Text
	case source.Decode(&number) == nil && !math.IsNaN(number) && !math.IsInf(number, 0):
		n.Kind, n.literal = Number, strconv.FormatFloat(number, 'g', -1, 64)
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
			return errorAt(key.Line, "a key must be text; quote text that starts with { or [")
		case lines[key.Text] != 0:
			return errorAt(key.Line, "the key %q is already on line %d; join the two", key.Text, lines[key.Text])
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
	_, value := n.entry(token)
	return value
}

// entry returns the node that starts an entry (its key, or the list item itself) and its value.
func (n *Node) entry(token string) (start, value *Node) {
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
		start, value := n.entry(token)
		if value == nil {
			break
		}
		place, n = start, value
	}
	return place.Line, place.Column
}

// JSON returns the value as JSON text.
func (n *Node) JSON() []byte { return n.appendJSON(nil) }

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, n.literal...)
	case String:
		out, _ = jsontext.AppendQuote(out, n.Text) // the YAML parser admits only valid UTF-8
		return out
	}
	brackets := "[]"
	if n.Kind == Mapping {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range n.Items {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Mapping {
			out, _ = jsontext.AppendQuote(out, n.Keys[i].Text)
			out = append(out, ':')
		}
		out = item.appendJSON(out)
	}
	return append(out, brackets[1])
}
