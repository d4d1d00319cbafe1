package config

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"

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
	var lines []string
	for _, entry := range entries {
		lines = append(lines, entry.lines()...)
	}
	changed, err := Append(data, []string{"allow"}, strings.Join(lines, "\n"))
	if err != nil {
		return nil, err
	}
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
