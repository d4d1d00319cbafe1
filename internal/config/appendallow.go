package config

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// More entries would come near the limits of a configuration.
const mostAllowed = 50_000

// AppendAllow returns a configuration's text with more entries under allow. Comments and layout stay.
func AppendAllow(data []byte, entries []Allow) ([]byte, error) {
	before, err := Read(bytes.NewReader(data), FileName)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	root, err := DecodeYAML(bytes.NewReader(data))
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
	if len(before.Allow)+len(entries) > mostAllowed {
		return nil, errors.New("there are over 50,000 findings to list; allow them by check and files instead")
	}
	if after, err := Read(bytes.NewReader(changed), FileName); err != nil || len(after.Allow) != len(before.Allow)+len(entries) {
		return nil, errors.New("cannot add to allow as it is written; write it as a list with one \"- \" entry on each line")
	}
	return changed, nil
}

func insertAllow(lines []string, root *Node, entries []Allow) []string {
	key, list := root.entry("allow")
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
	added := make([]string, len(entries))
	for i, entry := range entries {
		added[i] = indent + "- " + entry.flow()
	}
	return slices.Insert(lines, at, added...)
}

// flow writes the entry as a YAML mapping on one line.
func (a Allow) flow() string {
	var fields []string
	for _, field := range [][2]string{
		{"fingerprint", a.Fingerprint}, {"check", a.Check}, {"rule", a.Rule}, {"commit", a.Commit}, {"reason", a.Reason},
	} {
		value := []byte(field[1])
		if strings.Trim(field[1], "abcdefghijklmnopqrstuvwxyz-") != "" || field[1] == "null" {
			value, _ = jsontext.AppendQuote(nil, field[1]) // bytes that are not UTF-8 are replaced
		}
		if len(value) > 0 {
			fields = append(fields, field[0]+": "+string(value))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
