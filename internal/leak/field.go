package leak

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const longestName = 64

func nameTriggers() []trigger {
	return slices.Concat(
		triggers((*scan).detectNamed, "key", "token", "secret", "pass", "pwd", "credential", "auth"),
		triggers(func(s *scan, _, to int) { s.detectAfterChinese(to, keyCredential) }, "密钥", "秘钥", "令牌"),
		triggers(func(s *scan, _, to int) { s.detectAfterChinese(to, passwordCredential) }, "密码"),
	)
}

// gap is what stands between a name and its value.
type gap struct {
	end      int
	assigns  bool // "=", ":" or the like
	lists    bool // a comma, a bar or a tab
	breaks   bool // a line end
	indents  bool // the last line is indented, or is an item of a list
	labelled bool // the word "value" or a tag: the name was a field of its own
	binary   bool
}

// fillers may stand between a name and its value.
var (
	fillers     = vocabulary{words: `is was str string secretstr optional byte b r u f bearer token key apikey or new final type hidden`}
	valueLabels = vocabulary{words: `value val default parametervalue secretstring content`}
)

// gapAfter passes the punctuation, tags and filler words of any syntax that gives a name a value.
func (s *scan) gapAfter(i int) gap {
	const longest = 160
	var g gap
	for limit := min(i+longest, len(s.text)); i < limit; i++ {
		switch c := s.text[i]; c {
		case ' ', '"', '\'', '`', ']', ')', '(', '[', '*', '\r', '?':
		case '=', ':', '>':
			g.assigns = true
		case ',', '|', '\t', ';':
			g.lists = true
		case '\n':
			g.breaks, g.indents = true, isBlank(s.at(i+1)) || s.at(i+1) == '-'
		case '-':
			if s.at(i+1) != ' ' && (s.at(i-1) != ':' || !isAlnum(s.at(i-2))) {
				g.end = i
				return g
			}
		default:
			next := s.passFiller(i, &g)
			if next == i && g.binary && !isAlnum(c) {
				continue // the length of the value
			}
			if next == i {
				g.end = i
				return g
			}
			i = next - 1
		}
	}
	g.end = i
	return g
}

func (s *scan) passFiller(i int, g *gap) int {
	switch c := s.text[i]; {
	case isLetter(c):
		end := s.forward(i, 15, isLetter)
		if next := s.at(end); isWord(next) || oneOf(next, "+/.") {
			break
		}
		var buffer [15]byte
		for k, c := range s.text[i:end] {
			buffer[k] = c | 0x20
		}
		if word := string(buffer[:end-i]); valueLabels.has(word) {
			g.labelled = true
			return end
		} else if fillers.has(word) {
			g.assigns = g.assigns || word == "is"
			return end
		}
	case c == '<':
		end := s.forward(i+1, 24, func(c byte) bool { return isLetter(c) || c == '/' })
		if s.at(end) == '>' && (g.labelled || s.at(i+1) == '/') {
			g.labelled = true
			return end + 1
		} else if s.at(i+1) == '-' {
			g.assigns = true
			return i + 2
		}
	case c >= utf8.RuneSelf || c < ' ':
		r, size := utf8.DecodeRune(s.text[i:])
		switch {
		case r == utf8.RuneError || r < ' ':
			g.binary = true
			if c == 0x8c { // in a pickle, the length of the string follows
				size++
			}
		case r == '：' || r == '是' || r == '为':
			g.assigns = true
		case r != '“' && r != '‘' && r != '\u00a0':
			size = 0
		}
		return min(i+size, len(s.text))
	}
	return i
}

// tokenEnd passes the characters that keys are made of, without the punctuation of a sentence.
func (s *scan) tokenEnd(from int) int {
	end := s.forward(from, longestMatch, func(c byte) bool {
		return isWord(c) || c == '+' || c == '/' || c == '=' || c == '.' || c == '~' || c == ':'
	})
	for end > from && (s.text[end-1] == '.' || s.text[end-1] == ':') {
		end--
	}
	return end
}

// masked reports whether the value that ends at i is cut short, or is code.
func (s *scan) masked(i int) bool {
	return oneOf(s.at(i), "*([{") || s.follows(i, "...") || s.follows(i, "…")
}

// valueEnd finds the end of the value at from. A quoted one, or a password, may hold any punctuation.
func (s *scan) valueEnd(from int, kind credential) int {
	if quote := s.at(from - 1); isQuote(quote) {
		end := s.forward(from, longestMatch, func(c byte) bool { return c > ' ' && c < 0x7f && !isQuote(c) })
		if s.at(end) == quote {
			return end
		}
	}
	if kind == passwordCredential {
		return s.forward(from, 256, func(c byte) bool { return isURL(c) && !oneOf(c, ",;&|()[]{}") })
	}
	return s.tokenEnd(from)
}

// detectNamed finds a value under a name that holds the keyword text[from:to].
func (s *scan) detectNamed(from, to int) {
	end := s.forward(to, longestName, isWord)
	if s.at(end) == '"' && s.at(end+1) == ':' && s.forward(end+2, 12, isDigit) < end+14 && isDigit(s.at(end+2)) {
		return // the count of tokens in every row of results
	}
	start := s.backward(from, longestName, isWord)
	if end-start >= longestName || s.readTable(start, end) {
		return
	}
	g := s.gapAfter(end)
	long := g.end > end && s.forward(g.end, 8, func(c byte) bool { return c > ' ' && c < 0x7f && !isQuote(c) }) == g.end+8
	if long && s.detectValue(start, end, g) {
		return
	}
	if isQuote(s.at(end)) && (s.at(end+1) == '}' || isSpace(s.at(end+1))) {
		s.detectValueBefore(start, end)
	}
}

func (s *scan) detectValue(start, end int, g gap) bool {
	option := s.text[start] == '-'
	if g.breaks && !g.labelled && !g.binary && (!g.indents || (!g.assigns && !option && (!g.lists || !isQuote(s.at(end))))) {
		return false
	}
	// A zero byte parts the arguments of a command, but also the names in any program.
	if s.at(end) == 0 && !option {
		return false
	}
	// A word of prose is the usual value here, and is turned down before the name is studied.
	word := s.forward(g.end, 20, isLetter)
	if next := s.at(word); word < g.end+12 && (isSpace(next) || next == '(' || next == ',' || next == ')' || isQuote(next)) {
		return false
	}
	name := s.qualified(start, end)
	kind := credentialIn(name)
	if kind == noCredential && !s.kaggleKey(start, end) {
		return false
	}
	kind = max(kind, keyCredential)
	to := s.valueEnd(g.end, kind)
	value := s.text[g.end:to]
	quoted := isQuote(s.at(g.end - 1))
	if next := s.at(to + 1); s.masked(to) || (quoted && next == ':') || (g.breaks && s.at(to) == ':') {
		return false // code, or the next name
	}
	if kind == passwordCredential && !s.plainlyAssigned(start, g, quoted) {
		kind = keyCredential
	}
	variable := !quoted && (identifier(value) || (!g.assigns && !option && len(value) < 24 && wordShare(value) >= 0.5))
	fingerprint := !g.assigns && !g.lists && !option && !has(value, isLower) && all(value, isHex)
	if !kind.accepts(value) || variable || fingerprint {
		return false
	}
	s.report(NamedSecret, namedKind(name), g.end, to)
	return true
}

// identifier reports whether an unquoted value is more likely a variable, or a setting of its own.
func identifier(value []byte) bool {
	if at := bytes.IndexByte(value, '='); at > 0 && at < len(value)-2 {
		return true
	}
	share := wordShare(value)
	if share >= 0.35 && len(value) < 32 && containsAny(string(value), "Key", "Token", "Secret", "Pass") {
		return true
	}
	return share >= 0.45 && (!has(value, isDigit) || bytes.ContainsAny(value, "._"))
}

// plainlyAssigned reports whether the text leaves no doubt that the value is the password itself.
func (s *scan) plainlyAssigned(start int, g gap, quoted bool) bool {
	if g.assigns || g.labelled || s.text[start] == '-' {
		return true
	}
	netrc := lowered(s.slice(start-200, start))
	return !quoted && !g.lists && containsAny(netrc, "machine ", "default") && containsAny(netrc, "login ")
}

// qualified extends a name over the word before it, as in "API key", "api.key" and "api": {"key".
func (s *scan) qualified(start, end int) []byte {
	if c := s.at(start - 1); c == ' ' || c == '.' {
		before := s.backward(start-1, 16, isLetter)
		if word := lowered(s.text[before : start-1]); keyQualifiers.has(word) || tokenQualifiers.has(word) || providers.has(word) || notCredentials.has(word) {
			return s.text[before:end]
		}
	}
	return s.text[start:end]
}

// kaggleKey knows the one credentials file whose secret stands under a bare "key".
func (s *scan) kaggleKey(start, end int) bool {
	if end-start != 3 || s.at(end) != '"' && s.at(end) != '\'' {
		return false
	}
	before, after := s.slice(start-96, start), s.slice(end, end+128)
	opens, closes := bytes.LastIndexByte(before, '{'), bytes.IndexByte(after, '}')
	if opens < 0 || closes < 0 {
		return false
	}
	object := s.text[start-len(before)+opens : end+closes]
	return bytes.Contains(object, []byte("username")) && bytes.Count(object, []byte(":")) == 2
}

// detectValueBefore finds {"value": "…", "name": "API_KEY"}.
func (s *scan) detectValueBefore(start, end int) {
	before := s.slice(start-256, start)
	before = before[bytes.LastIndexAny(before, "{}")+1:]
	label := bytes.Index(before, []byte(`"value"`))
	if label < 0 {
		return
	}
	kind := credentialIn(s.text[start:end])
	from := s.gapAfter(start - len(before) + label + len(`"value`)).end
	if to := s.valueEnd(from, kind); kind.accepts(s.text[from:to]) {
		s.report(NamedSecret, namedKind(s.text[start:end]), from, to)
	}
}

func (s *scan) detectAfterChinese(end int, kind credential) {
	g := s.gapAfter(end)
	if to := s.valueEnd(g.end, kind); !g.breaks && (g.assigns || kind == keyCredential) && kind.accepts(s.text[g.end:to]) && !s.masked(to) {
		s.report(NamedSecret, "credential", g.end, to)
	}
}

// namedKind repeats only a name that cannot itself be a secret or a person's.
func namedKind(name []byte) string {
	words := splitCompounds(wordsOf(name))
	last := slices.IndexFunc(words, func(word string) bool {
		return containsAny(word, "key", "token", "secret", "pass", "pwd", "credential", "auth") && len(word) < 14
	})
	if last < 0 {
		return "credential"
	}
	return "value under a name with “" + words[last] + "”"
}
