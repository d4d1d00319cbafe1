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
	if g.assigns && s.at(end-1)|0x20 == 's' && (s.at(g.end) == '{' || g.indents) && (s.precedes(end, "keys") || s.precedes(end, "secrets")) {
		s.detectMembers(s.text[start:end], g.end)
	}
	if isQuote(s.at(end)) && oneOf(s.at(end+1), "}, \r\n") {
		s.detectValueBeside(start, end)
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
	if bytes.HasPrefix(s.text[g.end:], s.text[start:end]) && !isWord(s.at(g.end+end-start)) {
		return false // as in api_key=api_key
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
	folder := s.at(g.end) == '/' && s.precedes(end, "pwd")
	if !kind.accepts(value) || folder || variable || fingerprint || checksum || (!option && s.isID(name, g, value)) {
		return false
	}
	s.report(NamedSecret, namedKind(name), g.end, to)
	return true
}

// actions start the name of a task or a tool, such as reset_password.
var actions = vocabulary{words: `reset change forgot recover rotate revoke renew get fetch create generate update delete remove check verify validate list find`}

// isID reports whether a value is the id or hash of something whose name only mentions a credential.
func (s *scan) isID(name []byte, g gap, value []byte) bool {
	listed := g.lists && !g.assigns
	if words := wordsOf(name); len(words) > 1 && actions.has(words[0]) {
		return listed || all(value, func(c byte) bool { return isHex(c) || c == '-' })
	}
	return listed && idColumns.hasAny(wordsOf(s.columnAt(g.end)))
}

var idColumns = vocabulary{words: `id uuid hash sha md digest checksum commit revision`}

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
	if g.assigns || g.labelled || s.text[start] == '-' || s.precedes(start, "with ") && quoted {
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

// detectValueBeside finds {"name": "API_KEY", "value": "…"} in any order, and with other fields between.
func (s *scan) detectValueBeside(start, end int) {
	const reach = 256
	label := s.backward(start, 5, func(c byte) bool { return isQuote(c) || c == ':' || c == ' ' })
	if !s.precedes(label, "name") && !s.precedes(label, "key") {
		return
	}
	before, after := s.slice(start-reach, start), s.slice(start, end+reach)
	opens := start - len(before) + bytes.LastIndexAny(before, "{}") + 1
	if closes := bytes.IndexAny(after, "{}"); closes >= 0 {
		after = after[:closes]
	}
	at := bytes.Index(s.text[opens:start+len(after)], []byte(`"value"`))
	if at < 0 {
		return
	}
	kind := credentialIn(s.text[start:end])
	from := s.gapAfter(opens + at + len(`"value`)).end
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
