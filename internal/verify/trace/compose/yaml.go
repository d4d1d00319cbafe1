package compose

import (
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/yaml"
)

// Text writes the table as an entry of data.
func (t *Table) Text() string {
	var keys []string
	for _, key := range []struct{ name, value string }{{"format", t.Spec.Format}, {"at", t.Spec.At}, {"pattern", t.Spec.Pattern}} {
		if key.value != "" {
			keys = append(keys, key.name+": "+yaml.Scalar(key.value))
		}
	}
	if t.Spec.Header != nil {
		keys = append(keys, "header: "+yaml.Scalars(t.Spec.Header))
	}
	if len(keys) == 0 && len(t.Spec.Files) == 1 {
		return yaml.Scalar(t.Name) + ": " + yaml.Scalar(t.Spec.Files[0]) + "\n"
	}
	keys = slices.Insert(keys, 0, oneOrList("files", t.Spec.Files))
	if line := yaml.Scalar(t.Name) + ": {" + strings.Join(keys, ", ") + "}"; len(line) <= lineWidth {
		return line + "\n"
	}
	return yaml.Scalar(t.Name) + ":\n" + indent(strings.Join(keys, "\n")) + "\n"
}

// ClaimText writes a claim as an item of a list.
func ClaimText(claim config.Claim) string {
	var keys []string
	if len(claim.Under) > 0 {
		keys = append(keys, oneOrList("under", claim.Under))
	}
	if axes := claim.Table; axes != nil {
		var sides []string
		if len(axes.Rows) > 0 {
			sides = append(sides, oneOrList("rows", axes.Rows))
		}
		if len(axes.Columns) > 0 {
			sides = append(sides, oneOrList("columns", axes.Columns))
		}
		keys = append(keys, "table: {"+strings.Join(sides, ", ")+"}")
	} else {
		keys = append(keys, oneOrList("text", claim.Text))
	}
	if claim.Cells.All != "" {
		keys = append(keys, "cells: "+yaml.Scalar(claim.Cells.All))
	}
	if len(claim.Cells.ByHeader) > 0 {
		keys = append(keys, mapping("cells", claim.Cells.ByHeader))
	}
	if len(claim.Labels) > 0 {
		keys = append(keys, mapping("labels", claim.Labels))
	}
	if len(claim.Skip) > 0 {
		keys = append(keys, oneOrList("skip", claim.Skip))
	}
	keys = append(keys, "sql: "+sqlText(claim.SQL))
	return "- " + indent(strings.Join(keys, "\n"))[2:] + "\n"
}

// sqlText prefers a block, in which quotes need no escapes.
func sqlText(sql string) string {
	unescaped := strings.NewReplacer(`\"`, "", `\n`, "", `\\`, "").Replace(yaml.Quote(sql))
	switch {
	case strings.Contains(unescaped, `\`):
		return yaml.Quote(sql)
	case strings.Contains(sql, "\n") || strings.Contains(sql, ": ") || strings.Contains(sql, " #"):
		return "|\n" + indent(sql)
	}
	return sql
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

func oneOrList(key string, texts []string) string {
	if len(texts) == 1 {
		return key + ": " + yaml.Scalar(texts[0])
	}
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = yaml.Scalar(text)
	}
	return wrap(key+": [", items, "") + "]"
}

func mapping(key string, entries map[string]string) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		items = append(items, yaml.Scalar(name)+": "+yaml.Scalar(entries[name]))
	}
	if line := key + ": {" + strings.Join(items, ", ") + "}"; len(line) <= lineWidth {
		return line
	}
	return key + ":\n" + indent(strings.Join(items, "\n"))
}

// Nested writes some lines as the value of a key.
func Nested(key, lines string) string {
	return yaml.Scalar(key) + ":\n" + indent(strings.TrimSuffix(lines, "\n")) + "\n"
}
