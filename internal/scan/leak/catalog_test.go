package leak

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	betterleaks "github.com/betterleaks/betterleaks/config"
)

// This guards an update of the module: its rules must still be read in full.
func TestCatalogAgreesWithTheModule(t *testing.T) {
	config, err := betterleaks.Default()
	if err != nil {
		t.Fatal(err)
	}
	c := loadCatalog()
	if len(c.byID) != len(config.Rules) {
		t.Fatalf("read %d of %d rules", len(c.byID), len(config.Rules))
	}
	for id, rule := range config.Rules {
		f := c.byID[id]
		f.parsed.Do(f.parse)
		if !strings.EqualFold(strings.Join(f.keywords, "\n"), strings.Join(rule.Keywords, "\n")) || f.SkipReport != rule.SkipReport {
			t.Errorf("%s: keywords %q, want %q", id, f.keywords, rule.Keywords)
		}
		if !slices.Contains(c.reported, f) {
			continue
		}
		if (f.Regex != "" && len(f.keywords) == 0) || slices.ContainsFunc(f.keywords, func(k string) bool { return len(k) < 3 }) {
			t.Errorf("%s: the index cannot hold the keywords %q", id, f.keywords)
		}
		if strings.Contains(f.Filter, `entropy(finding["secret"]) <`) && len(compileFilter(f.Filter)) == 0 && !strings.HasPrefix(strings.TrimSpace(f.Filter), "let ") {
			t.Errorf("%s: its filter is not understood", id)
		}
	}
}

// draw writes a random string that re matches, of letters and digits where it has the choice.
func draw(random *rand.Rand, re *syntax.Regexp) string {
	var out strings.Builder
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpCharClass:
		var plain []byte
		for i := 0; i < len(re.Rune); i += 2 {
			for c := re.Rune[i]; c <= min(re.Rune[i+1], 'z'); c++ {
				if isAlnum(byte(c)) {
					plain = append(plain, byte(c))
				}
			}
		}
		if len(plain) == 0 {
			return string(re.Rune[0])
		}
		return string(plain[random.IntN(len(plain))])
	case syntax.OpAlternate:
		return draw(random, re.Sub[random.IntN(len(re.Sub))])
	case syntax.OpRepeat, syntax.OpPlus:
		count := re.Min
		if re.Max == 32 && re.Min == 0 || re.Sub[0].Op == syntax.OpAnyChar || re.Sub[0].Op == syntax.OpAnyCharNotNL {
			return strings.Repeat(" ", max(1, count))
		}
		if re.Op == syntax.OpPlus || (re.Min > 0 && re.Max != re.Min) {
			count = max(re.Min, 24)
		}
		if re.Max > 0 {
			count = min(count, re.Max)
		}
		for range count {
			out.WriteString(draw(random, re.Sub[0]))
		}
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			out.WriteString(draw(random, sub))
		}
	}
	return out.String()
}

// Every format finds keys drawn from its own pattern, at the ends of a text and between any characters.
func TestEveryFormatAtTheEdgesOfAText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, f := range loadCatalog().reported {
		f.parsed.Do(f.parse)
		if f.Regex == "" || f.Path != "" {
			continue
		}
		context := ""
		if f.starts == nil {
			context = f.keywords[0] + "\n"
			for _, component := range f.Components {
				part := f.catalog.byID[component.ID]
				part.parsed.Do(part.parse)
				context += draw(random, part.tree) + "\n"
			}
		}
		// A draw may fall to the rule's own filter, or lack a word such as "key" in its name.
		if !slices.ContainsFunc(make([]int, 40), func(int) bool {
			key := draw(random, f.tree)
			if at := strings.Index(key, "="); at > 0 && random.IntN(2) == 0 {
				key = key[:at] + "_key" + key[at:]
			}
			return !slices.ContainsFunc([]string{context + key, context + "(" + key + ").", context + "是" + key + "请", toJSON(context + "\n" + key + "\n")}, func(text string) bool {
				s := scan{text: []byte(text), searched: map[*format]int{}}
				s.decoded.Unescape(s.text)
				s.text = s.decoded.Bytes
				newIndex(f.triggers()).search(&s)
				return len(s.found) == 0
			})
		}) {
			t.Errorf("%s finds nothing like %q", f.id, draw(random, f.tree))
		}
	}
}

// A collision here doubles the time that every row of results takes. Another multiplier mends it.
func TestJSONPunctuationWakesNoKeyword(t *testing.T) {
	for _, gram := range []string{`","`, `":"`, `": `, `", `, `, "`, `: "`, `   `} {
		if builtIn().index.slots[slotOf(gramAt([]byte(gram), 0))] != 0 {
			t.Errorf("%q shares a slot with a keyword", gram)
		}
	}
}
