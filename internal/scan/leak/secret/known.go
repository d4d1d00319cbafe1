package secret

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/scan/escape"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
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

var (
	settings = lists.List("settings")
	dummies  = lists.List("words of dummy values")
)

// ReadEnv returns the values of a .env file that could be secrets: those under the name of a credential,
// the random ones, and those that find sees within a value. A model's name or a port is none.
func ReadEnv(data []byte, find func([]byte) []detect.Match) []Known {
	var known []Known
	for _, entry := range readEntries(data) {
		value := []byte(entry.Value)
		switch {
		case entry.Name == "" || len(value) < shortestPassword || words.Placeholder(value):
		case isNamedSecret(entry.Name, value), isRandom(value) && !settings.HasAny(words.Of([]byte(entry.Name))):
			known = append(known, entry.Known)
		default:
			for _, m := range find(value) {
				if m.Rule.Check() == detect.Secret && len(m.Value) >= shortestKnown {
					known = append(known, Known{entry.Name, m.Value})
				}
			}
		}
	}
	return known
}

func isNamedSecret(name string, value []byte) bool {
	dummy := stockPasswords.Has(ascii.Folded(value)) || dummies.HasAny(words.Of(value))
	return credentialIn([]byte(strings.ToUpper("_"+name))) != noCredential && !words.Reference(value) && !dummy
}

// isRandom also knows a password that a person chose: one long run of letters and digits.
func isRandom(value []byte) bool {
	mixed := ascii.Alnum.All(value) && ascii.Digit.Any(value) && ascii.Letter.Any(value)
	return words.Opaque(value) || (mixed && len(value) >= shortestLetterValue)
}

// ReadKnown returns every value of a list of secrets, with NAME=value or a bare value on each line.
func ReadKnown(data []byte) ([]Known, error) {
	var known []Known
	for _, entry := range readEntries(data) {
		if entry.Value == "" {
			continue
		}
		if len(entry.Value) < shortestKnown {
			return nil, fmt.Errorf("line %d: a value of fewer than %d characters would be found everywhere; remove it",
				entry.line, shortestKnown)
		}
		// What stands before an "=" may be part of a bare value, and so must not be printed.
		if entry.Name == "" || ascii.Lower.Any([]byte(entry.Name)) || words.Opaque([]byte(entry.Name)) {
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

var envLine = sync.OnceValue(func() *regexp.Regexp {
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
		parts := envLine().FindStringSubmatch(line)
		if parts != nil && (strings.Trim(parts[2], "=") != "" || !words.Opaque([]byte(parts[1]))) {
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
	if value == "" || !ascii.Quote[value[0]] {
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

func knownTriggers(known []Known) []detect.Trigger {
	const shortestKeyword = 3
	var list []detect.Trigger
	for _, k := range known {
		// The text is decoded before it is searched, so a value that looks encoded must be as well.
		var decoded escape.Text
		decoded.Unescape([]byte(k.Value))
		inQuery := bytes.ReplaceAll(decoded.Bytes, []byte(" "), []byte("+"))
		for _, value := range [][]byte{[]byte(k.Value), decoded.Bytes, inQuery} {
			start := value[:min(len(value), longestKnown)]
			if len(start) < shortestKeyword {
				continue
			}
			list = append(list, detect.Trigger{Keyword: ascii.Folded(start), Detect: func(t *detect.Text, from, to int) {
				if bytes.HasPrefix(t.Bytes[from:], value) {
					to = from + len(value)
				}
				if bytes.HasPrefix(t.Bytes[from:], start) {
					t.Report(detect.KnownSecret, "value of "+k.Name, from, to)
				}
			}})
		}
	}
	return list
}
