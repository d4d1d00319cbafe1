package leak

import (
	"bytes"
	"slices"
)

const longestName = 64

var (
	chineseKeyNames      = []string{"密钥", "秘钥", "令牌"}
	chinesePasswordNames = []string{"密码"}
)

func nameTriggers() []trigger {
	return slices.Concat(
		triggers((*scan).detectNamed, "key", "token", "secret", "pass", "pwd", "credential", "auth"),
		triggers(func(s *scan, _, to int) { s.detectAfterChinese(to, keyCredential) }, chineseKeyNames...),
		triggers(func(s *scan, _, to int) { s.detectAfterChinese(to, passwordCredential) }, chinesePasswordNames...),
	)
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
	if s.detectPackedPair(start, to) || end-start >= longestName || s.readTable(start, end) {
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
	if kind == noCredential && !s.bareCredential(start, end) {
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
	checksum := s.at(start-1) == '/' && quoted && all(value, isHex) // of a file with such a name
	if !kind.accepts(value) || variable || fingerprint || checksum {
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

// bareCredential knows where a bare "key" or "token" is a credential all the same.
func (s *scan) bareCredential(start, end int) bool {
	switch lowered(s.text[start:end]) {
	case "--token":
		return true
	case "key", "token":
		section := wordsOf(s.sectionOf(start))
		return s.kaggleKey(start, end) || (providers.hasAny(section) || credentialSections.hasAny(section)) && !notCredentials.hasAny(section)
	}
	return false
}

var credentialSections = vocabulary{words: `api auth credentials secrets`}

// sectionOf gives the name of the INI section, or of the mapping in YAML or JSON, that the name at start is in.
func (s *scan) sectionOf(start int) []byte {
	if brace := s.backward(start, 32, func(c byte) bool { return isSpace(c) || isQuote(c) }); s.at(brace-1) == '{' {
		end := s.backward(brace-1, 4, func(c byte) bool { return isQuote(c) || oneOf(c, " :=") })
		return s.text[s.backward(end, longestName, isWord):end]
	}
	indent := s.lineBefore(start, longestName)
	if !all(indent, isBlank) {
		return nil
	}
	for _, line := range slices.Backward(bytes.Split(s.slice(start-256, start), []byte{'\n'})) {
		name := bytes.TrimSpace(line)
		if open := bytes.LastIndexByte(name, '['); open >= 0 && bytes.HasSuffix(name, []byte("]")) && !bytes.Contains(name, []byte("= [")) {
			return name[open:]
		}
		if len(name) > 0 && bytes.Index(line, name) < len(indent) {
			return name
		}
	}
	return nil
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
