package config

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pubcheck/internal/data/yaml"
)

// More entries would come near the limits of a configuration.
const mostAllowed = 50_000

// AppendAllow returns a configuration's text with more entries under allow. Comments and layout stay.
func AppendAllow(data []byte, entries []Allow) ([]byte, error) {
	before, err := Read(bytes.NewReader(data), FileName)
	if err != nil {
		return nil, err
	}
	// Another run may have added them meanwhile.
	entries = slices.DeleteFunc(slices.Clone(entries), func(a Allow) bool { return slices.ContainsFunc(before.Allow, a.sameAs) })
	if len(entries) == 0 {
		return data, nil
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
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
	changed := []byte(strings.Join(insertAllow(lines, root, entries), newline) + newline)
	listed := 0
	for _, entry := range slices.Concat(before.Allow, entries) {
		listed += max(len(entry.Fingerprints)+len(entry.Values), 1)
	}
	if listed > mostAllowed {
		return nil, errors.New("there are over 50,000 findings to list; allow them by check and files instead")
	}
	if after, err := Read(bytes.NewReader(changed), FileName); err != nil || len(after.Allow) != len(before.Allow)+len(entries) {
		return nil, errors.New("cannot add to allow as it is written; write it as a list with one \"- \" entry on each line")
	}
	return changed, nil
}

func insertAllow(lines []string, root *yaml.Node, entries []Allow) []string {
	key, list := root.Entry("allow")
	at, indent := len(lines), "  "
	switch {
	case key == nil:
		lines, at = append(lines, "allow:"), at+1
	case len(list.Items) == 0:
		lines[key.Line-1] = strings.Replace(lines[key.Line-1], "[]", "", 1)
		at = key.Line
	default:
		indent = strings.Repeat(" ", list.Column-1)
		if next := slices.Index(root.Keys, key) + 1; next < len(root.Keys) {
			at = root.Keys[next].Line - 1
		}
		// Blank lines and comments at the margin belong to what follows.
		for strings.TrimSpace(lines[at-1]) == "" || lines[at-1][0] == '#' {
			at--
		}
	}
	var added []string
	for _, entry := range entries {
		for _, line := range entry.lines() {
			added = append(added, indent+line)
		}
	}
	return slices.Insert(lines, at, added...)
}

// lines writes the entry as an item of a YAML list: on one line if that is short, else with a line for each key.
func (a Allow) lines() []string {
	const width = 116
	var fields []string
	for _, field := range []struct {
		key    string
		values []string
	}{
		{"fingerprint", a.Fingerprints}, {"check", []string{a.Check}}, {"rule", []string{a.Rule}},
		{"value", a.Values}, {"files", a.Files}, {"commit", []string{a.Commit}},
	} {
		if len(field.values) > 0 && field.values[0] != "" {
			fields = append(fields, field.key+": "+flowList(field.values, width))
		}
	}
	if a.History {
		fields = append(fields, "history: true")
	}
	fields = append(fields, "reason: "+yaml.Scalar(a.Reason))
	hasLists := len(a.Fingerprints) > 1 || len(a.Values) > 1 || len(a.Files) > 1
	if line := "- {" + strings.Join(fields, ", ") + "}"; len(line) <= width || !hasLists {
		return []string{line}
	}
	return strings.Split("- "+strings.Join(fields, "\n  "), "\n")
}

// flowList writes one value as it is, and several in brackets, over lines of about a width.
func flowList(values []string, width int) string {
	if len(values) == 1 {
		return yaml.Scalar(values[0])
	}
	var text strings.Builder
	column := len("  fingerprint: ")
	for i, value := range values {
		value = yaml.Scalar(value)
		switch {
		case i == 0:
		case column+len(value) > width:
			text.WriteString(",\n    ")
			column = len("    ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(value)
		column += len(value) + len(", ")
	}
	return "[" + text.String() + "]"
}

// sameAs reports whether two entries pass the same findings.
func (a Allow) sameAs(b Allow) bool {
	a.Line, a.Reason = b.Line, b.Reason
	return reflect.DeepEqual(a, b)
}
