package leak

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// contextReach is how far from its keyword, or from its other parts, a key is looked for.
const contextReach = 512

// format is a provider's key format. It is parsed when its keyword is first seen, and compiled when
// the text there could first be a key.
type format struct {
	id       string
	keywords []string
	source   string // its table in the rule set, if it is from there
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
	tree, err := syntax.Parse(f.Regex, syntax.Perl)
	if err = errors.Join(undefined, err); err != nil {
		panic("the built-in rule " + f.id + " does not parse: " + err.Error())
	}
	f.left, f.right = dropBoundary(tree, false), dropBoundary(tree, true)
	f.tree, f.runs, f.length = tree, requiredRuns(nil, tree, 0), maxLength(tree)
	if f.Path != "" {
		f.path = regexp.MustCompile(f.Path)
	}
	starts := make([][]int, len(f.keywords))
	list, _ := openings(tree)
	f.fixedPrefix = longestMatch
	for _, opening := range list {
		f.fixedPrefix = min(f.fixedPrefix, len(opening))
		placed := false
		for k, keyword := range f.keywords {
			keyword = strings.ToLower(keyword)
			offset := strings.Index(opening, keyword)
			if offset < 0 && len(opening) >= 2 && strings.HasPrefix(keyword, opening) {
				offset = 0
			}
			if placed = placed || offset >= 0; offset >= 0 && !slices.Contains(starts[k], offset) {
				starts[k] = append(starts[k], offset)
			}
		}
		if !placed {
			f.fixedPrefix = 0
			return
		}
	}
	f.starts = starts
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
func (f *format) detect(s *scan, k, at int) {
	f.parsed.Do(f.parse)
	if f.path != nil && !f.path.MatchString(s.File) {
		return
	}
	if f.starts == nil {
		f.detectNear(s, at)
		return
	}
	for _, offset := range f.starts[k] {
		start := at - offset
		if start < 0 || slices.ContainsFunc(f.runs, func(r *run) bool { return !r.in(s.slice(start, start+r.within)) }) {
			continue
		}
		// A run of keywords is one long candidate, not one for each of them.
		if start < s.searched[f] {
			continue
		}
		f.compiled.Do(f.compile)
		if groups := f.pattern.FindSubmatchIndex(s.slice(start, start+f.length)); groups != nil {
			if f.judge(s, start, groups) || groups[1] > 64 {
				s.searched[f] = start + groups[1] - min(groups[1]/4, 16)
			}
		}
	}
}

// detectNear serves the formats whose keyword is only a sign that a key may be close.
func (f *format) detectNear(s *scan, at int) {
	if at+contextReach <= s.searched[f] {
		return
	}
	start := max(0, at-contextReach)
	s.searched[f] = at + 3*contextReach
	text := s.slice(start, s.searched[f]+contextReach)
	if !f.possibleIn(text) {
		return
	}
	for _, groups := range f.pattern.FindAllSubmatchIndex(text, -1) {
		if f.complete(s.slice(start+groups[0]-2*contextReach, start+groups[1]+2*contextReach)) {
			f.judge(s, start, groups)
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
		if part := f.catalog.byID[component.ID]; part != nil && !component.Optional && (!part.possibleIn(text) || !part.pattern.Match(text)) {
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
		if groups[g+1]-groups[g] >= 8 && f.pattern.SubexpNames()[g/2] == "" {
			return groups[g], groups[g+1]
		}
	}
	return groups[0], groups[1]
}

// judge reports the match, which is placed from text[base], unless it is a look-alike.
func (f *format) judge(s *scan, base int, groups []int) bool {
	from, to := f.secretIn(groups)
	start := base + groups[0]
	from, to = base+from, base+to
	secret, body := s.text[from:to], s.text[from:to]
	rule := ProviderKey
	if strings.Contains(f.id, "webhook") {
		rule = Webhook
	}
	if from == start {
		body = secret[min(f.fixedPrefix, len(secret)/2):]
		if !f.standsAlone(s, from, to) {
			return false
		}
	} else if (f.right && s.continues(to)) || (f.left && isAlnum(s.at(start-1))) ||
		(rule != Webhook && !namesKey(s.text[start:from], secret)) {
		return false
	}
	if placeholder(body) || wordy(body) || slices.ContainsFunc(f.discards, func(d discard) bool { return d(secret) }) {
		return false
	}
	s.report(rule, strings.TrimSuffix(f.id, path.Ext(f.id)), from, to)
	if !s.inBinary(from, to) {
		s.found[len(s.found)-1].To = s.forward(to, 256, isAlnum)
	}
	return true
}

// wordy is lenient, since a key's prefix is good evidence already.
func wordy(body []byte) bool {
	// Capitals have no case to part them, so a random run passes for one word. Nobody puts a digit in it.
	if all(body, isAlnum) && !has(body, isLower) && has(bytes.TrimRight(body, "0123456789"), isDigit) {
		return false
	}
	share := wordShare(body)
	return share >= 0.8 || (share >= 0.55 && longestPiece(body) < 16 && len(body) > 16)
}

// continues reports whether the value that seems to end at i goes on, or is called.
func (s *scan) continues(i int) bool {
	c := s.at(i)
	return isAlnum(c) || c == '(' || (oneOf(c, "_-+/") && isAlnum(s.at(i+1)))
}

// standsAlone decides whether text[from:to] is a key, or a piece of a longer word or of encoded
// data. No particular character is required beside it; the less telling its prefix, the less may touch it.
func (f *format) standsAlone(s *scan, from, to int) bool {
	key := s.text[from:to]
	prefix := key[:min(f.fixedPrefix, len(key))]
	if len(prefix) >= 7 {
		return true
	}
	marked := !all(prefix, isAlnum) // with a character that hex and base64 lack
	if s.inEncodedData(from, to) || s.precedes(from, "sha256=") {
		return false
	}
	if s.inBinary(from, to) && (marked || len(prefix) >= 4) && len(key) >= 30 && !all(key, isHex) {
		return !s.inSymbol(from) && (!isLetter(s.at(from-2)) || !s.endsWord(from, prefix))
	}
	before := s.at(from - 1)
	switch {
	case !isAlnum(before):
	case !marked || len(key) < 30:
		return false
	case s.endsWord(from, prefix):
		return false
	}
	if marked {
		return !f.right || !isAlnum(s.at(to)) || (len(key) >= 36 && !isHex(s.at(to)))
	}
	return !isAlnum(s.at(to))
}

// endsWord reports whether the prefix at from could be the end of the word before it.
func (s *scan) endsWord(from int, prefix []byte) bool {
	if hasPrefixFold(prefix, "sk") && !oneOf(lower(s.at(from-1)), "aiou") && !s.precedes(from, "de") {
		return false
	}
	return isLetter(s.at(from-1)) && wordEndings.has(lowered(prefix))
}

// wordEndings are the prefixes that ordinary words end in: task-, session_, clip_.
var wordEndings = vocabulary{words: `sk- sk_ csk- fc- fw_ ico- lip_ ion_ re_ api- pul- rpa_ cog_ apk_ tss_ prf_ rnd_ napi_ pina_ csa_ glc_ s.`}

// inEncodedData reports whether text[from:to] is a chance stretch of a longer run of base64.
func (s *scan) inEncodedData(from, to int) bool {
	const reach, enough = 64, 24
	alphabet := isBase64
	if !all(s.text[from:to], alphabet) {
		if alphabet = isWord; !all(s.text[from:to], alphabet) {
			return false
		}
	}
	start, end := s.backward(from, reach, alphabet), s.forward(to, reach, alphabet)
	around := slices.Concat(s.text[start:from], s.text[to:end])
	if len(around) > 0 && end-start >= 60 { // the run may be one line of many
		next := s.forward(end, 2, isSpace)
		around = slices.Concat(s.text[s.backward(s.backward(start, 2, isSpace), reach, alphabet):from], s.text[to:s.forward(next, reach, alphabet)])
	}
	// Two keys may stand side by side.
	if len(around) < enough || (!all(s.text[from:from+5], isAlnum) && bytes.Contains(around, s.text[from:from+3])) {
		return false
	}
	return has(around, isUpper) && has(around, isLower) && wordShare(around) < 0.5
}

// namesKey judges the words between a provider's name and a value. A model's name beside a hash,
// as in a table of results, is not a key.
func namesKey(name, value []byte) bool {
	text := lowered(name)
	if containsAny(text, "hash", "sha1", "sha2", "_sha", "md5", "commit", "revision", "digest", "checksum", "uuid", "run_id", "request") {
		return false
	}
	if containsAny(text, "key", "token", "secret", "pass", "auth", "login", "cred", "api", "client", "data:") {
		return true
	}
	if words := wordsOf(name); aboutCredentials.hasAny(words) || settings.hasAny(words) {
		return false
	}
	return !strings.Contains(text, ",") && !all(value, func(c byte) bool { return isHex(c) || c == '-' }) && opaque(value)
}
