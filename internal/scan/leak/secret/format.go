package secret

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

// format is a provider's key format. It is parsed when its keyword is first seen, and compiled when
// the text there could first be a key.
type format struct {
	id       string
	keywords []string
	source   string // its table in the rule set
	own      bool   // it is from formats.toml
	catalog  *catalog
	definition

	parsed, compiled sync.Once

	tree        *syntax.Regexp
	starts      [][]int // for each keyword, how far before it a match may start; nil if anywhere
	fixedPrefix int     // how many bytes every match starts with
	runs        []*run
	length      int
	path        *regexp.Regexp
	// Whether the rule wants a boundary at each end. Its own idea of one is replaced by standsAlone.
	left, right bool

	pattern  *regexp.Regexp
	discards []discard
}

func (f *format) parse() {
	undefined := f.define()
	tree, unparsed := syntax.Parse(f.Regex, syntax.Perl)
	if err := errors.Join(undefined, unparsed); err != nil {
		panic("the built-in rule " + f.id + " does not parse: " + err.Error())
	}
	f.left, f.right = dropBoundary(tree, false), dropBoundary(tree, true)
	f.tree, f.runs, f.length = tree, requiredRuns(nil, tree, 0), maxLength(tree)
	if f.Path != "" {
		f.path = regexp.MustCompile(f.Path)
	}
	list, _ := openings(tree)
	f.starts = keywordOffsets(f.keywords, list)
	if f.starts != nil {
		f.fixedPrefix = len(slices.MinFunc(list, func(a, b string) int { return len(a) - len(b) }))
	}
}

// keywordOffsets gives, for each keyword, its offsets in the openings. It gives nil if an opening has no keyword.
func keywordOffsets(keywords, openings []string) [][]int {
	offsets := make([][]int, len(keywords))
	for _, opening := range openings {
		placed := false
		for k, keyword := range keywords {
			keyword = strings.ToLower(keyword)
			offset := strings.Index(opening, keyword)
			if len(opening) > 1 && strings.HasPrefix(keyword, opening) {
				offset = 0
			}
			if offset >= 0 && !slices.Contains(offsets[k], offset) {
				offsets[k] = append(offsets[k], offset)
			}
			placed = placed || offset >= 0
		}
		if !placed {
			return nil
		}
	}
	return offsets
}

func (f *format) compile() {
	source := "(?:" + f.tree.String() + ")"
	if f.starts != nil && !f.SkipReport {
		source = `\A` + source
	}
	f.pattern = regexp.MustCompile(source)
	f.pattern.Longest() // without its boundary, the shorter of two lengths would win
	f.discards = compileFilter(f.Filter)
}

// detect looks for a key around the format's keyword number k.
func (f *format) detect(t *detect.Text, k, at int) {
	f.parsed.Do(f.parse)
	switch {
	case f.path != nil && !f.path.MatchString(t.File):
	case f.starts == nil:
		// Three letters turn up by chance in ids and images, and name a provider only at the start of a word.
		keyword := []byte(f.keywords[k])
		if len(keyword) > len("ibm") || !ascii.Letter.All(keyword) || !t.Is(at-1, ascii.Base64) {
			f.detectNear(t, at)
		}
	default:
		for _, offset := range f.starts[k] {
			f.detectAt(t, at-offset)
		}
	}
}

func (f *format) detectAt(t *detect.Text, start int) {
	const overlap = 16 // the next key may start within the end of a match
	lacks := func(r *run) bool { return !r.in(t.Slice(start, start+r.within)) }
	if start < 0 || inGenome(t, start) || slices.ContainsFunc(f.runs, lacks) || start < t.Done[f] {
		return
	}
	f.compiled.Do(f.compile)
	groups := f.pattern.FindSubmatchIndex(t.Slice(start, start+f.length))
	if groups == nil {
		return
	}
	// A run of keywords is one long candidate, not one for each of them.
	if length := groups[1]; f.judge(t, start, groups) || length > detect.LongestName {
		t.Done[f] = start + length - min(length/4, overlap)
	}
}

var bases = ascii.Of("ACGTNacgtnRYKMSW?-\r\n")

// inGenome spares the patterns a DNA sequence, which has ATAT and ACCA on every line.
func inGenome(t *detect.Text, i int) bool {
	const reach = 12
	return t.Forward(i, reach, bases) == i+reach && t.Backward(i, reach, bases) == i-reach
}

// detectNear serves the formats whose keyword is only a sign that a key may be close. One search
// covers the keywords of some way ahead too.
func (f *format) detectNear(t *detect.Text, at int) {
	if at+contextReach <= t.Done[f] {
		return
	}
	start, end := max(0, at-contextReach), at+3*contextReach
	t.Done[f] = end
	text := t.Slice(start, end+contextReach)
	if !f.possibleIn(text) {
		return
	}
	for _, groups := range f.pattern.FindAllSubmatchIndex(text, -1) {
		if f.complete(t.Slice(start+groups[0]-2*contextReach, start+groups[1]+2*contextReach)) {
			f.judge(t, start, groups)
		}
	}
}

func (f *format) possibleIn(text []byte) bool {
	f.parsed.Do(f.parse)
	if slices.ContainsFunc(f.runs, func(r *run) bool { return !r.in(text) }) {
		return false
	}
	f.compiled.Do(f.compile)
	return true
}

// complete reports whether the other parts of a composite rule are in text. A key that starts with
// its own keyword needs none: half of a credential is a leak too.
func (f *format) complete(text []byte) bool {
	for _, component := range f.Components {
		part := f.catalog.byID[component.ID]
		if part == nil || component.Optional {
			continue
		}
		if !part.possibleIn(text) || !part.pattern.Match(text) {
			return false
		}
	}
	return true
}

// secretIn gives the secret's group: the one that the rule names, or else the first that matched.
func (f *format) secretIn(groups []int) (from, to int) {
	if g := 2 * f.SecretGroup; g > 0 && groups[g] >= 0 {
		return groups[g], groups[g+1]
	}
	for g := 2; g < len(groups); g += 2 {
		// A short group is a piece of the pattern, and not the secret.
		if groups[g+1]-groups[g] >= shortestPassword && f.pattern.SubexpNames()[g/2] == "" {
			return groups[g], groups[g+1]
		}
	}
	return groups[0], groups[1]
}
