package secret

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	betterleaks "github.com/betterleaks/betterleaks/config"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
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
		simple := !strings.HasPrefix(strings.TrimSpace(f.Filter), "let ")
		if simple && strings.Contains(f.Filter, `entropy(finding["secret"]) <`) && len(compileFilter(f.Filter)) == 0 {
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
				if ascii.Alnum[byte(c)] {
					plain = append(plain, byte(c))
				}
			}
		}
		if slices.Contains(re.Rune, '|') && re.Rune[0] == '%' { // a percent sign may read as an escape
			return "|"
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

// search runs one format's triggers at each of their keywords.
func search(f *format, text string) []detect.Match {
	var t detect.Text
	t.Reset([]byte(text), detect.Options{})
	triggers := f.triggers()
	for i := range t.Bytes {
		for _, trigger := range triggers {
			if t.Follows(i, trigger.Keyword) {
				trigger.Detect(&t, i, i+len(trigger.Keyword))
			}
		}
	}
	return t.Found
}

// Every format finds nearly all keys drawn from its own pattern, at the ends of a text and between any characters.
func TestEveryFormatFindsItsKeys(t *testing.T) {
	const draws, mostMissed = 40, 2
	random := rand.New(rand.NewPCG(1, 1))
	for _, f := range loadCatalog().reported {
		f.parsed.Do(f.parse)
		if f.Regex == "" || f.Path != "" {
			continue
		}
		var missed []string
		for range draws {
			context, key := drawContext(random, f), drawKey(random, f)
			for _, text := range []string{key, "(" + key + ").", "是" + key + "请", `\n` + key + `\n`} {
				if len(search(f, context+text)) == 0 {
					missed = append(missed, context+text)
					break
				}
			}
		}
		if len(missed) > mostMissed {
			t.Errorf("%s misses %d of %d, such as %q", f.id, len(missed), draws, missed[0])
		}
	}
}

// drawContext gives the keyword and the other parts that a format without a fixed start needs near its key.
func drawContext(random *rand.Rand, f *format) string {
	if f.starts != nil {
		return ""
	}
	context := f.keywords[0] + "\n"
	for _, component := range f.Components {
		part := f.catalog.byID[component.ID]
		part.parsed.Do(part.parse)
		context += draw(random, part.tree) + "\n"
	}
	return context
}

var afterProvider = regexp.MustCompile(`^(.*\w)[ =>:|?,]+$`)

// drawKey gives a key that follows its provider's name as a program would. That name alone beside a hash is no key.
func drawKey(random *rand.Rand, f *format) string {
	f.compiled.Do(f.compile)
	drawn := draw(random, f.tree)
	hasKeyword := func(keyword string) bool { return strings.Contains(strings.ToLower(drawn), strings.ToLower(keyword)) }
	for f.starts != nil && !slices.ContainsFunc(f.keywords, hasKeyword) { // a pattern may allow more than its keywords do
		drawn = draw(random, f.tree)
	}
	groups := f.pattern.FindStringSubmatchIndex(drawn)
	if groups == nil {
		return drawn
	}
	from, _ := f.secretIn(groups)
	if named := afterProvider.ReplaceAllString(drawn[:from], "${1}_key=") + drawn[from:]; f.pattern.MatchString(named) {
		return named
	}
	return drawn
}
