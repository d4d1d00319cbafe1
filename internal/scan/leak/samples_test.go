package leak

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/testkit"
)

// A line of a samples.txt is a verdict, white space and a template.
//
// The verdict is the name of the rule of the text's one error, or "warning", or "none"; for more matches
// than one it is "errors", "warnings" or, if mixed, "several". For the rule balance it is "account", since that word would make the line a leak. Flags may follow it, after commas:
//
//	file=NAME   the text is from a file of this name
//	login=NAME  this login is known
//	path        the text is the path of a file
//	whole, part the match does or does not reach from the start of the text to its end
//	raw         the text is not also tried in JSON, base64 and the other encodings
//
// A template is filled at run time, so that the file is no leak itself. «hex:32» is so many random characters
// of an alphabet, «user», «email» and «key» are made up, «3*ab» is "ababab" (and may repeat {email}),
// «\n» is a Go string, and «» is nothing.
//
// A line such as "[shortestOpaque]" starts the samples on both sides of that threshold. They are all raw.
type sample struct {
	place     string // file and line
	threshold string
	verdict   string
	flags     map[string]string
	template  string
}

func (s sample) has(flag string) bool {
	_, set := s.flags[flag]
	return set
}

func (s sample) isRaw() bool {
	return s.has("raw") || s.has("whole") || s.has("part") || s.threshold != ""
}

func (s sample) find(text string) []Match {
	scanner := BuiltIn()
	if s.has("login") {
		scanner = NewScanner(nil, s.flags["login"])
	}
	return scanner.Find([]byte(text), Options{File: s.flags["file"], IsPath: s.has("path")})
}

var samples = sync.OnceValue(func() (all []sample) {
	for _, name := range testkit.Must(filepath.Glob("*/samples.txt")) {
		threshold := ""
		for i, line := range strings.Split(string(testkit.Must(os.ReadFile(name))), "\n") {
			head, template, _ := strings.Cut(strings.TrimSuffix(line, "\r"), " ")
			switch {
			case head == "" || head[0] == '#':
			case head[0] == '[':
				threshold = filepath.Dir(name) + "." + strings.Trim(head, "[]")
			default:
				fields := strings.Split(head, ",")
				s := sample{fmt.Sprint(name, ":", i+1), threshold, fields[0], map[string]string{}, strings.TrimLeft(template, " ")}
				for _, flag := range fields[1:] {
					key, value, _ := strings.Cut(flag, "=")
					s.flags[key] = value
				}
				all = append(all, s)
			}
		}
	}
	return all
})

// plainLeaks gives the texts that are an error wherever they stand, and their rules.
func plainLeaks() (texts, rules []string) {
	for _, s := range samples() {
		if len(s.flags) == 0 && !s.isRaw() && s.verdict != "none" && s.verdict != "warning" {
			texts, rules = append(texts, fill(0, s.template)), append(rules, s.verdict)
		}
	}
	return texts, rules
}

var (
	slots     = regexp.MustCompile(`«[^«»]*»`)
	alphabets = map[string]string{
		"hex": testkit.Hex, "alnum": testkit.Alnum, "letters": testkit.Letters, "lower": testkit.Letters[26:],
		"digits": "0123456789", "b32": testkit.Letters[:26] + "234567", "b64": testkit.Alnum + "+/", "url": testkit.Alnum + "-_",
	}
)

func fill(seed uint64, template string) string {
	return slots.ReplaceAllStringFunc(template, func(slot string) string {
		slot = strings.TrimSuffix(strings.TrimPrefix(slot, "«"), "»")
		seed += 1000
		if count, text, repeats := strings.Cut(slot, "*"); repeats {
			return strings.Repeat(strings.ReplaceAll(text, "{email}", testkit.Email()), testkit.Must(strconv.Atoi(count)))
		}
		if alphabet, count, random := strings.Cut(slot, ":"); random {
			return testkit.Random(seed, alphabets[alphabet], testkit.Must(strconv.Atoi(count)))
		}
		if slot == "" || slot[0] == '\\' {
			return testkit.Must(strconv.Unquote(`"` + slot + `"`))
		}
		part := base64.RawURLEncoding.EncodeToString
		return map[string]string{
			"user": testkit.User(), "email": testkit.Email(), "key": testkit.Key(seed),
			"opaque": testkit.Random(seed, testkit.Alnum, 35) + "7",
			"basic":  toBase64("ana:" + testkit.Random(seed, testkit.Alnum, 24)),
			"jwt":    part([]byte(`{"alg":"HS256"}`)) + "." + part([]byte(`{"sub":"u7"}`)),
		}[slot]
	})
}

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func toJSON(text string) string {
	return string(testkit.Must(json.Marshal(map[string]string{"out": text})))
}

func verdictOf(found []Match) string {
	switch {
	case len(found) == 0:
		return "none"
	case len(found) > 1 && !slices.ContainsFunc(found, func(m Match) bool { return m.Excuse == "" }):
		return "warnings"
	case len(found) > 1 && !slices.ContainsFunc(found, func(m Match) bool { return m.Excuse != "" }):
		return "errors"
	case len(found) > 1:
		return "several"
	case found[0].Excuse != "":
		return "warning"
	case found[0].Rule == detect.Money:
		return detect.Account
	}
	return found[0].Rule.String()
}

func TestSamples(t *testing.T) {
	for _, s := range samples() {
		for seed := range uint64(3) {
			text := fill(seed, s.template)
			found := s.find(text)
			if verdictOf(found) != s.verdict {
				t.Errorf("%s: want %s in %.200q, got %+v", s.place, s.verdict, text, found)
				break
			}
			if s.has("whole") || s.has("part") {
				if whole := found[0].To-found[0].From == len(text); whole != s.has("whole") {
					t.Errorf("%s: the match is %q", s.place, text[found[0].From:found[0].To])
				}
			}
		}
	}
}

func TestEveryRuleHasSamples(t *testing.T) {
	_, rules := plainLeaks()
	for rule := detect.PrivateKey; rule < detect.Unopened; rule++ {
		if !slices.Contains(rules, verdictOf([]Match{{Rule: rule}})) {
			t.Errorf("%s has none", rule)
		}
	}
}

func TestEveryThresholdHasASampleOnEachSide(t *testing.T) {
	sides := map[string]map[string]bool{}
	for _, name := range testkit.Must(filepath.Glob("*/thresholds.go")) {
		for _, constant := range regexp.MustCompile(`(?m)^\t(\w+) +=`).FindAllSubmatch(testkit.Must(os.ReadFile(name)), -1) {
			sides[filepath.Dir(name)+"."+string(constant[1])] = map[string]bool{}
		}
	}
	for _, s := range samples() {
		if outcomes := sides[s.threshold]; outcomes != nil {
			outcomes[fmt.Sprint(s.verdict, s.has("whole"))] = true
		} else if s.threshold != "" {
			t.Errorf("%s: there is no threshold %s", s.place, s.threshold)
		}
	}
	for threshold, outcomes := range sides {
		if len(outcomes) < 2 {
			t.Errorf("%s has samples on %d sides", threshold, len(outcomes))
		}
	}
}

// A list is read on first use, so a wrong name would otherwise show only on a user's text.
func TestWordListsAreThoseThatTheCodeNames(t *testing.T) {
	captures := func(pattern, glob string) (names []string) {
		for _, file := range testkit.Must(filepath.Glob(glob)) {
			for _, groups := range regexp.MustCompile(pattern).FindAllSubmatch(testkit.Must(os.ReadFile(file)), -1) {
				names = append(names, filepath.Dir(file)+": "+string(groups[1]))
			}
		}
		return slices.Sorted(slices.Values(names))
	}
	written, named := captures(`(?m)^\[(.*)\]`, "*/words.txt"), captures(`lists\.List\("(.*?)"\)`, "*/*.go")
	for _, name := range slices.Concat(written, named) {
		if !slices.Contains(written, name) || !slices.Contains(named, name) {
			t.Errorf("%s is missing or unused", name)
		}
	}
}
