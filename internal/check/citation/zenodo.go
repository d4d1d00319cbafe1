package citation

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

// zenodoFile is what Zenodo reads in place of the citation.
const zenodoFile = ".zenodo.json"

var (
	zenodoRule = output.Rule{
		Check: "citation", Name: "zenodo",
		About: "CITATION.cff is valid, but Zenodo refuses the release: for an author without a name, a licence that it " +
			"lacks, an unquoted yes, no or date, a title of under three characters, or a file that is not UTF-8.",
		Remedy: "Change it as the message says, or give Zenodo a .zenodo.json of its own.",
	}
	zenodoJSONRule = output.Rule{
		Check: "citation", Name: "zenodo-json",
		About:  "Zenodo cannot load .zenodo.json, and so refuses the release.",
		Remedy: "Make it one JSON object in UTF-8, without comments or trailing commas.",
	}
)

// unknownToZenodo are the licences of the citation format that its GitHub integration has no entry for.
const unknownToZenodo = `BSD-3-Clause-Modification BSD-4-Clause-Shortened C-UDA-1.0 CC-BY-SA-2.1-JP CDL-1.0 DRL-1.0
	eCos-2.0 FreeBSD-DOC GD GPL-2.0-with-autoconf-exception GPL-2.0-with-bison-exception GPL-2.0-with-classpath-exception
	GPL-2.0-with-font-exception GPL-2.0-with-GCC-exception GPL-3.0-with-autoconf-exception GPL-3.0-with-GCC-exception
	MIT-Modern-Variant NAIST-2003 Nunit OGDL-Taiwan-1.0`

const shortestTitle = 3

// notTextInYAML11 matches what is text in YAML 1.2, but a boolean, a date or a number of base 60 to Zenodo's parser.
var notTextInYAML11 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|\d{4}-\d\d-\d\d|[1-9]\d*(:[0-5]?\d)+)$`)
})

// refusals returns why Zenodo would not load a citation. It reads only the keys that are named here.
func refusals(root *yaml.Node, source []byte) []problem {
	var problems []problem
	top := value{Node: root, start: root, name: "the citation", problems: &problems}
	texts := slices.Concat(top.each("title"), top.each("abstract"), top.each("message"), top.each("keywords"))
	for _, author := range top.each("authors") {
		names := slices.Concat(author.each("name"), author.each("family-names"), author.each("given-names"))
		if author.Kind == yaml.Mapping && len(names) == 0 {
			author.report(zenodoRule, "Zenodo needs a name for %s; add family-names, or name for an organisation", author.name)
		}
		texts = append(append(texts, names...), author.each("affiliation")...)
	}
	lines := strings.Split(string(source), "\n")
	for _, text := range texts {
		if text.Kind == yaml.String && notTextInYAML11().MatchString(text.Text) && isUnquoted(text.Node, lines) {
			text.report(zenodoRule, "Zenodo does not read %s as text; put it in quotes", text.Text)
		}
	}
	if title, ok := top.get("title"); ok && title.Text != "" && utf8.RuneCountInString(title.Text) < shortestTitle {
		title.report(zenodoRule, "Zenodo needs a title of %d characters or more", shortestTitle)
	}
	license, ok := top.get("license")
	switch {
	case !ok:
	case license.Kind == yaml.List:
		license.report(licensesRule, "Zenodo loads only one licence, and not from a list")
	case slices.Contains(strings.Fields(unknownToZenodo), license.Text):
		license.report(zenodoRule, "Zenodo does not know the licence %s; give it in license-url", license.Text)
	}
	return problems
}

// each returns the value of a key, or its items if it is a list.
func (v value) each(key string) []value {
	found, ok := v.get(key)
	if !ok {
		return nil
	}
	if found.Kind != yaml.List {
		return []value{found}
	}
	items := make([]value, len(found.Items))
	for i := range items {
		items[i] = found.item(i)
	}
	return items
}

func isUnquoted(node *yaml.Node, lines []string) bool {
	if node.Line > len(lines) {
		return false
	}
	line := []rune(lines[node.Line-1])
	return strings.HasPrefix(string(line[min(node.Column-1, len(line)):]), node.Text)
}

// storedStart returns a file's first bytes as they are stored, which the decoded text does not show.
func storedStart(file tree.File) []byte {
	stored, err := file.Open()
	if err != nil {
		return nil // the driver names the file as unread
	}
	defer func() { _ = stored.Close() }()
	start, _ := io.ReadAll(io.LimitReader(stored, utf8.UTFMax))
	return start
}

// isWide reports whether a file that starts so is UTF-16 or UTF-32.
func isWide(start []byte) bool {
	return bytes.ContainsAny(start, "\x00") || len(start) > 0 && start[0] >= 0xfe
}

// zenodoFault says why Zenodo would not load a .zenodo.json, and at which line.
func zenodoFault(data, start []byte) (fault string, line int) {
	if isWide(start) || bytes.HasPrefix(start, []byte("\ufeff")) {
		return "Zenodo reads only UTF-8 without a byte order mark", 0
	}
	var record any
	err := json.Unmarshal(data, &record, jsontext.AllowDuplicateNames(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return "not JSON: " + syntax.Err.Error(), 1 + bytes.Count(data[:syntax.ByteOffset], []byte("\n"))
	}
	fields, isObject := record.(map[string]any)
	if !isObject {
		return "the file must hold one JSON object", 0
	}
	if _, isList := fields["license"].([]any); isList {
		return "Zenodo loads only one licence, and not from a list", 0
	}
	creators, isList := fields["creators"].([]any)
	isNameless := func(creator any) bool {
		person, _ := creator.(map[string]any)
		name, _ := person["name"].(string)
		return name == ""
	}
	if !isList && fields["creators"] != nil || slices.ContainsFunc(creators, isNameless) {
		return `creators must be a list of objects that each have a "name"`, 0
	}
	return "", 0
}
