package latex

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed commands.txt
var commandList string

// builtin is what a command or environment of LaTeX or of a common package does. commands.txt explains the kinds.
type builtin struct{ kind, detail string }

// isStructural reports whether a command keeps its meaning when a paper redefines it.
func (b builtin) isStructural() bool {
	return slices.Contains([]string{
		"define", "expand", "input", "test", "choice", "branch", "structure", "heading", "table", "rule", "reference",
	}, b.kind)
}

type vocabulary struct{ commands, environments, files map[string]builtin }

var builtins = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string]builtin{" ": {"space", ""}}, map[string]builtin{}, map[string]builtin{}}
	sections := map[string]map[string]builtin{"[commands]": v.commands, "[environments]": v.environments, "[files]": v.files}
	var section map[string]builtin
	var current builtin
	for line := range strings.Lines(commandList) {
		switch {
		case strings.HasPrefix(line, "#"):
			continue
		case strings.HasPrefix(line, "["):
			section = sections[strings.TrimSpace(line)]
			continue
		case !strings.HasPrefix(line, " "):
			head, names, _ := strings.Cut(line, ": ")
			current.kind, current.detail, _ = strings.Cut(head, " ")
			line = names
		}
		for name := range strings.FieldsSeq(line) {
			entry := current
			if before, after, ok := strings.Cut(name[1:], "="); ok {
				name, entry.detail = name[:1]+before, after
			}
			section[name] = entry
		}
	}
	return v
})
