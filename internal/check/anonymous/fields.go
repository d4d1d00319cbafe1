package anonymous

import (
	"bytes"
	"fmt"
	"html"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/files/unwrap/pdf"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/names"
)

// field is a place where a program records who made a file.
type field struct {
	name, value string
	at          int
	inNotebook  bool
}

// counts reports whether a field names somebody. A notebook's outputs may have an author key of their own.
func (f field) counts(pointer string) bool {
	if f.inNotebook && !notebookMetadata().MatchString(pointer) {
		return false
	}
	return !names.IsNobody(f.value) && !programs().MatchString(f.value)
}

func (f field) finding(path string) output.Finding {
	const longest = 100
	value := strings.Join(strings.Fields(strings.ToValidUTF8(f.value, "?")), " ")
	message := fmt.Sprintf("%s is %.*s", f.name, longest, value)
	finding := fieldRule.Finding(output.Error, path, value, message)
	finding.Value = value
	return finding
}

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

type patterns []func() *regexp.Regexp

// Each pattern for fields captures a name and a value. Those for large files start with a literal, which is quick.
var (
	notebookMetadata = pattern(`^(/cells/\d+)?/metadata(/|$)`)
	programs         = pattern(`(?i)^(microsoft( office| account| corporation)?( user)?|apache poi|matplotlib v.*)$`)

	xmpFields = patterns{
		pattern(`<(dc:creator)[^<>]*>\s*(?:<rdf:(?:Seq|Bag|Alt)>\s*<rdf:li[^<>]*>)?([^<]*)`),
		pattern(`(pdf:Author)(?:>|=")([^<"]*)`),
	}
	officeProperties = patterns{
		pattern(`<(dc:creator|cp:lastModifiedBy|meta:initial-creator|meta:printed-by|Company|Manager)(?: [^<>]*)?>([^<]*)`),
	}
	officeRemarks = patterns{
		pattern(`:(author)="([^"]*)`), pattern(`<(author)>([^<]*)`), pattern(`<(dc:creator)>([^<]*)`),
		pattern(`:(cmAuthor|author) [^<>]*?\bname="([^"]*)`), pattern(`person [^<>]*?\b(displayName)="([^"]*)`),
		pattern(`(userName)="([^"]*)`),
	}
	rtfFields   = patterns{pattern(`\{\\(author|operator|company) ([^{}]*)`)}
	wandbFields = patterns{
		pattern(`(?m)(?:^|[\s{,"'])(username|email|host|entity)["']?[ \t]*[:=](?:\s*value:)?[ \t]*["']?([^\s"',{}]+)`),
	}
)

func (list patterns) read(text []byte) (found []field) {
	for _, pattern := range list {
		for _, m := range pattern().FindAllSubmatchIndex(text, -1) {
			value := html.UnescapeString(string(text[m[4]:m[5]]))
			found = append(found, field{name: string(text[m[2]:m[3]]), value: value, at: m[4]})
		}
	}
	return found
}

// fieldReader returns the function that finds the author fields in a window of a part.
func fieldReader(part unwrap.Part) func([]byte) []field {
	name := strings.ToLower(part.Path)
	for _, compression := range []string{".gz", ".zst", ".xz", ".bz2"} {
		name = strings.TrimSuffix(name, compression)
	}
	isXML := part.Member && path.Ext(name) == ".xml"
	switch {
	case names.LayoutOf(part) == names.PDFSyntax:
		return pdfFields
	case part.Kind != unwrap.Content:
		return patterns{}.read
	case isXML && (strings.Contains(name, "!docprops/") || strings.HasSuffix(name, "!meta.xml")):
		return officeProperties.read
	case isXML && officePart().MatchString(name):
		return officeRemarks.read
	case path.Ext(name) == ".ipynb":
		return notebookFields
	case path.Ext(name) == ".rtf":
		return rtfFields.read
	case strings.Contains(name, "wandb") && wandbSettings().MatchString(name):
		return wandbFields.read
	case path.Ext(name) == ".wandb":
		return wandbRun
	case legacyOffice[path.Ext(name)]:
		return summaryFields
	}
	return patterns{}.read
}

var (
	officePart    = pattern(`!(word/|xl/|ppt/|content\.xml$)`)
	wandbSettings = pattern(`wandb-metadata\.json$|wandb/(.*/)?(settings|config\.yaml|debug[^/]*\.log)$`)
)

func pdfFields(objects []byte) []field {
	found := xmpFields.read(objects)
	pdf.Authors(objects, func(at int, author string, known bool) {
		if !known {
			author = "filled in"
		}
		found = append(found, field{name: "Author", value: author, at: at})
	})
	return found
}

// wandbRun knows the log of a run by its header. It always records the account and the machine.
func wandbRun(text []byte) []field {
	if bytes.HasPrefix(text, []byte(":W&B")) {
		return []field{{name: "the file", value: "the log of a W&B run, which records its account and host"}}
	}
	return nil
}

// notebookFields finds the authors that Jupyter's format defines, and the accounts that Colab records.
func notebookFields(text []byte) (found []field) {
	for _, name := range []string{"author", "authors", "displayName", "userId", "authorship_tag"} {
		key := []byte(`"` + name + `"`)
		for at := 0; ; {
			next := bytes.Index(text[at:], key)
			if next < 0 {
				break
			}
			at += next + len(key)
			value, isKey := bytes.CutPrefix(bytes.TrimLeft(text[at:], " \t\r\n"), []byte(":"))
			if !isKey {
				continue
			}
			start := len(text) - len(bytes.TrimLeft(value, " \t\r\n"))
			for _, leaf := range stringsOf(text[start:]) {
				found = append(found, field{name: name, value: leaf, at: start, inNotebook: true})
			}
		}
	}
	return found
}

// stringsOf gives the strings, other than keys, in the JSON value that a text starts with.
func stringsOf(text []byte) (found []string) {
	const longest = 4096
	decoder := jsontext.NewDecoder(bytes.NewReader(text[:min(len(text), longest)]))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return found
		}
		container, position := decoder.StackIndex(decoder.StackDepth())
		if isKey := container == '{' && position%2 == 1; token.Kind() == '"' && !isKey {
			found = append(found, token.String())
		}
		if decoder.StackDepth() == 0 {
			return found
		}
	}
}
