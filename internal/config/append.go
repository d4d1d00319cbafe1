package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pubcheck/internal/data/yaml"
)

// Append returns a configuration's text with more entries at the end of the mapping or list that some keys lead
// to. The entries are YAML in block style, without indentation. Missing keys are added; comments and layout stay.
func Append(data []byte, keys []string, entries string) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	root, err := yaml.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	end := len(lines)
	if last := slices.Index(lines, "..."); last >= 0 {
		end = last
	}
	if !root.Flow {
		lines = insert(lines, place{node: root, end: end}, keys, strings.Split(strings.TrimSuffix(entries, "\n"), "\n"))
	}
	changed := []byte(strings.Join(lines, newline) + newline)
	if _, err := yaml.Decode(bytes.NewReader(changed)); err != nil || root.Flow || lines == nil {
		return nil, fmt.Errorf("cannot add to %s as it is written; write it without brackets, one entry to a line", strings.Join(keys, ": "))
	}
	return changed, nil
}

// place is a value in the text. Its key is nil for the root, and end counts the lines up to what follows it.
type place struct {
	key, node *yaml.Node
	end       int
}

// insert returns nil if the value cannot take more lines.
func insert(lines []string, at place, keys, entries []string) []string {
	// Blank lines and comments at the margin belong to what follows.
	for at.key != nil && at.end > at.key.Line && (strings.TrimSpace(lines[at.end-1]) == "" || lines[at.end-1][0] == '#') {
		at.end--
	}
	depth := at.node.Column - 1
	switch {
	case at.key == nil && len(at.node.Items) == 0:
		depth = 0
	case at.node.Flow || len(at.node.Items) == 0:
		return unfold(lines, at, keys, entries)
	case at.node.Kind == yaml.Mapping:
		depth = at.node.Keys[0].Column - 1
	}
	for i, key := range at.node.Keys {
		if len(keys) > 0 && key.Text == keys[0] {
			inner := place{key, at.node.Items[i], at.end}
			if i+1 < len(at.node.Keys) {
				inner.end = at.node.Keys[i+1].Line - 1
			}
			return insert(lines, inner, keys[1:], entries)
		}
	}
	return slices.Insert(lines, at.end, nested(depth, keys, entries)...)
}

func nested(depth int, keys, entries []string) (lines []string) {
	for _, key := range keys {
		lines, depth = append(lines, strings.Repeat(" ", depth)+yaml.Scalar(key)+":"), depth+2
	}
	for _, entry := range entries {
		lines = append(lines, strings.Repeat(" ", depth)+entry)
	}
	return lines
}

// unfold adds to a value that is empty or written in brackets, by giving each of its items a line.
func unfold(lines []string, at place, keys, entries []string) []string {
	depth, head := at.key.Column+1, []rune(lines[at.key.Line-1])
	if len(at.node.Items) == 0 {
		rest := string(head[at.key.Column:])
		lines[at.key.Line-1] = string(head[:at.key.Column]) + strings.NewReplacer(" []", "", " {}", "", ": null", ":", ": ~", ":").Replace(rest)
		return slices.Insert(lines, at.key.Line, nested(depth, keys, entries)...)
	}
	hasComment := slices.ContainsFunc(lines[at.key.Line-1:at.end], func(line string) bool { return strings.Contains(line, " #") })
	if hasComment || at.node.Line < at.key.Line {
		return nil
	}
	var items []string
	for i, item := range at.node.Items {
		start := "- "
		if at.node.Kind == yaml.Mapping {
			start = yaml.Scalar(at.node.Keys[i].Text) + ": "
		}
		items = append(items, start+string(item.JSON()))
	}
	block := nested(depth-2, []string{at.key.Text}, items)
	changed, err := yaml.Decode(strings.NewReader(strings.Join(block, "\n")))
	if err != nil {
		return nil
	}
	block = insert(block, place{changed.Keys[0], changed.Items[0], len(block)}, keys, entries)
	if block == nil {
		return nil
	}
	return slices.Replace(lines, at.key.Line-1, at.end, block...)
}
