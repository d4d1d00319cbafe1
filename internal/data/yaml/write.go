package yaml

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON returns the value as JSON text, on one line.
func (n *Node) JSON() []byte { return new(jsonWriter).write(nil, n) }

// JSONOnItsLines returns the value as JSON text in which each value starts on the line that it has in the file.
func (n *Node) JSONOnItsLines() []byte { return (&jsonWriter{line: 1}).write(nil, n) }

type jsonWriter struct{ line int } // 0 to write no line breaks

func (w *jsonWriter) write(out []byte, n *Node) []byte {
	for ; w.line > 0 && w.line < n.Line; w.line++ {
		out = append(out, '\n')
	}
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, n.Literal...)
	case String:
		out, _ = jsontext.AppendQuote(out, n.Text) // the parser admits only valid UTF-8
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
		out = w.write(out, item)
	}
	return append(out, brackets[1])
}

// Scalar writes text as a YAML string on one line, in quotes unless every reader takes it for one anywhere.
func Scalar(text string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/*._- ", r)
	}
	isWord := slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off"}, strings.ToLower(text))
	startsWithLetter := strings.IndexFunc(text, unicode.IsLetter) == 0
	if startsWithLetter && !isWord && !strings.ContainsFunc(text, isSpecial) && !strings.HasSuffix(text, " ") {
		return text
	}
	return Quote(text)
}

// Quote writes text as a YAML string in double quotes. Bytes that are not UTF-8 become U+FFFD.
func Quote(text string) string {
	quoted := []byte{'"'}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case r == '\n':
			quoted = append(quoted, `\n`...)
		case unicode.IsPrint(r):
			quoted = append(quoted, string(r)...)
		case r <= 0xffff:
			quoted = fmt.Appendf(quoted, `\u%04x`, r)
		default:
			quoted = fmt.Appendf(quoted, `\U%08x`, r)
		}
	}
	return string(append(quoted, '"'))
}

// Scalars writes a list of strings on one line.
func Scalars(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = Scalar(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
