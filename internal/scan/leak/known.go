package leak

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/scan/escape"
)

// The bounds of a known secret: a shorter one would be found everywhere, and a longer one is found by its start.
const (
	shortestKnown = 6
	longestKnown  = 1024
)

// Known is a secret that is searched for literally.
type Known struct {
	Name  string // says which one it is, in messages
	Value string
}

// ReadEnv returns the values of a .env file that could be secrets: those under the name of a
// credential, the random ones, and the passwords in URLs. A model's name or a port is none.
func ReadEnv(data []byte) []Known {
	var known []Known
	for _, entry := range readEntries(data) {
		value := []byte(entry.Value)
		kind := credentialIn([]byte(strings.ToUpper("_" + entry.Name)))
		words := wordsOf([]byte(entry.Name))
		switch {
		case entry.Name == "" || len(value) < 8 || placeholder(value):
		case kind != noCredential && !reference(value) && !stockPasswords.has(lowered(value)) && !dummies.hasAny(wordsOf(value)),
			(opaque(value) || madeUp(value)) && !settings.hasAny(words):
			known = append(known, entry.Known)
		default:
			for _, m := range builtIn().Find(value, Options{}) {
				if m.Rule.Check() == Secret && len(m.Value) >= shortestKnown {
					known = append(known, Known{entry.Name, m.Value})
				}
			}
		}
	}
	return known
}

// madeUp knows a password that a person chose: one long run of letters and digits.
func madeUp(value []byte) bool {
	return len(value) >= 12 && all(value, isAlnum) && has(value, isDigit) && has(value, isLetter)
}

var (
	settings = vocabulary{words: `model revision commit sha version run dataset path dir image name project experiment`}
	dummies  = vocabulary{words: `empty needed required unused`}
)

// ReadKnown returns every value of a list of secrets, with NAME=value or a bare value on each line.
func ReadKnown(data []byte) ([]Known, error) {
	var known []Known
	for _, entry := range readEntries(data) {
		if entry.Value == "" {
			continue
		}
		if len(entry.Value) < shortestKnown {
			return nil, fmt.Errorf("line %d: a value of fewer than %d characters would be found everywhere; remove it", entry.line, shortestKnown)
		}
		// What stands before an "=" may be part of a bare value, and so must not be printed.
		if entry.Name == "" || has([]byte(entry.Name), isLower) || opaque([]byte(entry.Name)) {
			entry.Name = fmt.Sprintf("line %d of the known secrets", entry.line)
		}
		known = append(known, entry.Known)
	}
	if known == nil {
		return nil, errors.New("it holds no value; write NAME=value or a bare value on each line")
	}
	return known, nil
}

type envEntry struct {
	Known
	line int
}

var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:export\s+|set\s+|\$env:)?([\w.-]+)\s*(?:=|:\s)\s*(.*)$`)
})

// readEntries reads lines of NAME=value as shells and dotenv libraries do. Any other line is a value without a name.
func readEntries(data []byte) []envEntry {
	var entries []envEntry
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(string(data)), "\n")
	for n := 0; n < len(lines); n++ {
		line := strings.TrimSpace(lines[n])
		if line == "" || line[0] == '#' {
			continue
		}
		entry := envEntry{Known{Value: line}, n + 1}
		// Base64 that ends in its padding is no empty variable.
		if parts := assignment().FindStringSubmatch(line); parts != nil && (strings.Trim(parts[2], "=") != "" || !opaque([]byte(parts[1]))) {
			entry.Name, entry.Value = parts[1], parts[2]
		}
		var more int
		entry.Value, more = unquote(entry.Value, lines[n+1:])
		entries, n = append(entries, entry), n+more
	}
	return entries
}

// unquote removes a value's quotes or comment. A quoted one may take more of the following lines.
func unquote(value string, following []string) (string, int) {
	if value == "" || !isQuote(value[0]) {
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		return strings.TrimSpace(value), 0
	}
	text := value[1:]
	for more := 0; ; more++ {
		for i := 0; i < len(text); i++ {
			if text[i] == '\\' && value[0] == '"' {
				i++
			} else if text[i] == value[0] {
				return text[:i], more
			}
		}
		if more == len(following) || len(text) > longestKey {
			return value[1:], 0
		}
		text += "\n" + following[more]
	}
}

func knownTriggers(known []Known) []trigger {
	var list []trigger
	for _, k := range known {
		// The text is decoded before it is searched, so a value that looks encoded must be as well.
		var decoded escape.Text
		decoded.Unescape([]byte(k.Value))
		for _, value := range [][]byte{[]byte(k.Value), decoded.Bytes, bytes.ReplaceAll(decoded.Bytes, []byte(" "), []byte("+"))} {
			start := value[:min(len(value), longestKnown)]
			if len(start) < 3 {
				continue
			}
			list = append(list, trigger{lowered(start), func(s *scan, from, to int) {
				if bytes.HasPrefix(s.text[from:], value) {
					to = from + len(value)
				}
				if bytes.HasPrefix(s.text[from:], start) {
					s.report(KnownSecret, "value of "+k.Name, from, to)
				}
			}})
		}
	}
	return list
}
