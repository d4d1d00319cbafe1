package schema

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// The white space of ECMAScript, and everything else, as the inside of a class.
const (
	spaces    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	nonSpaces = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
)

// translatePattern rewrites an ECMAScript pattern for Go's regexp, or says why that cannot run it.
func translatePattern(pattern string) (string, error) {
	var out strings.Builder
	inClass := false
	for rest := pattern; rest != ""; {
		text, length := rest[:1], 1
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			text, length = translateEscape(rest, inClass)
		case inClass && strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			length = strings.Index(rest, ":]") + len(":]")
			text = rest[:length]
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[^]"):
			text, length = `[\x00-\x{10ffff}]`, len("[^]")
		case rest[0] == '.' && !strings.Contains(pattern, "(?s"):
			text = `[^\n\r\x{2028}\x{2029}]`
		case rest[0] == '[':
			inClass = true
		}
		out.WriteString(text)
		rest = rest[length:]
	}
	var fault *syntax.Error
	if _, err := syntax.Parse(out.String(), syntax.Perl); errors.As(err, &fault) {
		return "", explainPattern(fault)
	}
	return out.String(), nil
}

// translateEscape translates the escape that text starts with, and returns how long that was.
func translateEscape(text string, inClass bool) (translated string, length int) {
	class := func(members string) string {
		if inClass {
			return members
		}
		return "[" + members + "]"
	}
	switch letter := text[1]; {
	case letter == 's':
		return class(spaces), 2
	case letter == 'S':
		return class(nonSpaces), 2
	case letter == 'b' && inClass:
		return `\x08`, 2
	case letter == 'c' && len(text) > 2 && (text[2]|0x20)-'a' < 26:
		return fmt.Sprintf(`\x%02x`, text[2]%32), 3
	case strings.HasPrefix(text, `\u{`):
		return `\x`, 2
	case letter == 'p' || letter == 'P':
		for _, property := range []string{"{Script=", "{sc=", "{General_Category=", "{gc="} {
			if strings.HasPrefix(text[2:], property) {
				return text[:3], 2 + len(property)
			}
		}
	}
	first, ok := codeUnit(text)
	if !ok {
		return text[:2], 2
	}
	second, _ := codeUnit(text[6:])
	if pair := utf16.DecodeRune(first, second); pair != unicode.ReplacementChar {
		return fmt.Sprintf(`\x{%x}`, pair), 12
	}
	return fmt.Sprintf(`\x{%x}`, first), 6
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

func explainPattern(fault *syntax.Error) error {
	const engine = "the regular expressions of Go (RE2)"
	switch expr := fault.Expr; {
	case strings.HasPrefix(expr, "(?=") || strings.HasPrefix(expr, "(?!"):
		return errors.New(engine + ` have no lookahead; use "not" or "allOf" with a pattern in each`)
	case strings.HasPrefix(expr, "(?<=") || strings.HasPrefix(expr, "(?<!"):
		return errors.New(engine + ` have no lookbehind; use "not" or "allOf" with a pattern in each`)
	case fault.Code == syntax.ErrInvalidEscape && len(expr) == 2 && strings.Contains("123456789k", expr[1:]):
		return errors.New(engine + " have no backreferences; list the alternatives")
	case fault.Code == syntax.ErrInvalidRepeatSize:
		return fmt.Errorf(`%s repeat at most 1000 times, from fewer to more, and not %s; use "minLength" and "maxLength"`, engine, expr)
	}
	return fmt.Errorf("%s: %s", fault.Code, fault.Expr)
}
