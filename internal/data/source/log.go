package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
)

// The most text that a pattern is tried on at once: a line, or a file for a pattern that spans lines.
const longestLogText = 64 << 20

func (s *Source) setPattern() (err error) {
	switch {
	case s.options.Pattern == "" && s.format == Log:
		return errors.New("a log needs a pattern, such as 'loss (?P<loss>[\\d.]+)'")
	case s.options.Pattern == "":
		return nil
	case s.format != nil && s.format != Log && s.format != Txt:
		return fmt.Errorf("pattern reads lines of text, so it cannot go with format: %s", s.format)
	}
	if _, err := regexp.Compile(s.options.Pattern); err != nil {
		return fmt.Errorf("pattern is not a regular expression of Go's, which has no lookaround or backreferences: %w", err)
	}
	s.format, s.lines = Log, regexp.MustCompile("(?m)"+s.options.Pattern)
	s.anyNumbers = withAnyNumbers(s.lines)
	if strings.Join(s.lines.SubexpNames(), "") == "" {
		return errors.New("pattern names no column; mark each one, as in (?P<loss>[\\d.]+)")
	}
	return nil
}

// withAnyNumbers widens the groups that take only digits and signs to all that programs print for a number.
func withAnyNumbers(pattern *regexp.Regexp) *regexp.Regexp {
	tree, _ := syntax.Parse(pattern.String(), syntax.Perl) // it has been compiled
	anyNumber, _ := syntax.Parse(`[-+]?(?:\d[\d.,]*(?:[eE][-+]?\d+)?|(?i:nan|inf|none|n/a)\b)`, syntax.Perl)
	var widen func(*syntax.Regexp)
	widen = func(node *syntax.Regexp) {
		if node.Name == "" {
			for _, part := range node.Sub {
				widen(part)
			}
			return
		}
		group, err := regexp.Compile("^(?:" + node.Sub[0].String() + ")$")
		takesNumbers := err == nil && (group.MatchString("0") && group.MatchString("97") || group.MatchString("0.97"))
		if takesNumbers && !group.MatchString("nan") {
			node.Sub[0] = anyNumber
		}
	}
	widen(tree)
	if widened, err := regexp.Compile(tree.String()); err == nil {
		return widened
	}
	return pattern
}

// logReader gives a row for each match of a pattern.
type logReader struct {
	pattern, anyNumbers *regexp.Regexp
	nearMisses          *NearMisses
	columns             []string
	next                func() ([]byte, error) // the next line, or the whole file if the pattern spans lines
	spansLines          bool

	text    []byte
	matches [][]int
	line    int
	counted int // how much of text lies before that line
}

func readLog(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error {
	r := &logReader{pattern: s.lines, anyNumbers: s.anyNumbers, nearMisses: &rows.NearMisses, next: lineReader(content)}
	if strings.Contains(s.options.Pattern, `\n`) || strings.Contains(s.options.Pattern, "(?s") {
		r.next, r.spansLines = wholeReader(content), true
	}
	for _, name := range s.lines.SubexpNames() {
		if name != "" && !slices.Contains(r.columns, name) {
			r.columns = append(r.columns, name)
		}
	}
	rows.Table = record.TableOf(r.columns, r.row)
	return visit(rows)
}

func lineReader(content io.Reader) func() ([]byte, error) {
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, longestLogText)
	return func() ([]byte, error) {
		switch more := lines.Scan(); {
		case errors.Is(lines.Err(), bufio.ErrTooLong):
			return nil, fmt.Errorf("a line is longer than the limit of %d MiB", longestLogText>>20)
		case lines.Err() != nil:
			return nil, lines.Err()
		case !more:
			return nil, io.EOF
		}
		return lines.Bytes(), nil
	}
}

func wholeReader(content io.Reader) func() ([]byte, error) {
	return func() ([]byte, error) {
		text, err := unwrap.ReadAll(content, longestLogText)
		if err == nil && len(text) == 0 {
			err = io.EOF
		}
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
	}
}

func (r *logReader) row() (record.Row, error) {
	for len(r.matches) == 0 {
		text, err := r.next()
		if err != nil {
			return record.Row{}, err
		}
		r.text, r.line, r.counted = withoutColours(text), r.line+1, 0
		if bytes.IndexByte(r.text, '\r') >= 0 { // a progress bar, or an old Mac's line breaks
			r.text = bytes.ReplaceAll(r.text, []byte("\r"), []byte("\n"))
		}
		r.matches = slices.DeleteFunc(r.pattern.FindAllSubmatchIndex(r.text, -1), func(m []int) bool { return m[0] == m[1] })
		if len(r.matches) == 0 && !r.spansLines {
			r.nearMisses.add(r.line, r.anyNumbers.Find(r.text))
		}
	}
	match := r.matches[0]
	r.matches = r.matches[1:]
	if r.spansLines {
		r.line, r.counted = r.line+bytes.Count(r.text[r.counted:match[0]], []byte("\n")), match[0]
	}
	row := record.Row{Cells: make([][]byte, len(r.columns)), Line: r.line, Text: r.text[match[0]:match[1]]}
	for group, name := range r.pattern.SubexpNames() {
		if start, end := match[2*group], match[2*group+1]; name != "" && start >= 0 {
			if end == match[1] && cutsExponent(r.text[start:end], r.text[end:]) {
				return row, &record.Fault{Line: r.line, Message: fmt.Sprintf("the pattern takes only %s of a number with an exponent; "+
					`write (?P<%s>[-+\d.eE]+)`, record.Quote(string(r.text[start:end])), name)}
			}
			row.Cells[slices.Index(r.columns, name)] = bytes.ToValidUTF8(r.text[start:end], []byte("\ufffd"))
		}
	}
	return row, nil
}

func cutsExponent(taken, rest []byte) bool {
	digits := bytes.TrimLeft(rest[min(1, len(rest)):], "+-")
	return isNumber(string(taken)) && len(digits) > 0 && rest[0]|0x20 == 'e' && '0' <= digits[0] && digits[0] <= '9'
}

// withoutColours removes the codes that colour text on a terminal, which whoever wrote the pattern did not see.
func withoutColours(text []byte) []byte {
	before, rest, found := bytes.Cut(text, []byte("\x1b["))
	if !found {
		return text
	}
	var plain []byte
	for found {
		rest = bytes.TrimLeft(rest, "0123456789;?")
		plain = append(plain, before...)
		before, rest, found = bytes.Cut(rest[min(1, len(rest)):], []byte("\x1b["))
	}
	return append(plain, before...)
}
