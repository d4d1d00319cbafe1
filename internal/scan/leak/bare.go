package leak

import (
	"bytes"
	"slices"
)

// bareCredential knows where a bare "key" or "token" is a credential all the same.
func (s *scan) bareCredential(start, end int) bool {
	switch lowered(s.text[start:end]) {
	case "--token":
		return true
	case "key", "token":
		if oneOf(s.at(start-1), "?&") {
			return s.callsAPI(start)
		}
		section := wordsOf(s.sectionOf(start))
		return s.kaggleKey(start, end) || (providers.hasAny(section) || credentialSections.hasAny(section)) && !notCredentials.hasAny(section)
	}
	return false
}

var credentialSections = vocabulary{words: `api auth credentials secrets login`}

// callsAPI reports whether i lies in the URL of an API or of a local server. A page's address has other tokens.
func (s *scan) callsAPI(i int) bool {
	_, address, _ := bytes.Cut(s.text[s.backward(i, 256, isURL):i], []byte("://"))
	host, _, _ := bytes.Cut(address, []byte("/"))
	return containsAny(string(host), "api.", "localhost:", "127.0.0.1:", "raw.githubusercontent.com")
}

// sectionOf gives the name of the INI section, the mapping in YAML or JSON, or the call that the name at start is in.
func (s *scan) sectionOf(start int) []byte {
	if brace := s.backward(start, 32, func(c byte) bool { return isSpace(c) || isQuote(c) }); oneOf(s.at(brace-1), "{(") {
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

// detectMembers finds the values of a mapping such as "api_keys", from its brace or first member at i.
// Under a bare "keys" or "secrets", only a provider's name holds one.
func (s *scan) detectMembers(mapping []byte, i int) {
	const most = 16
	braces, indent := s.at(i) == '{', len(s.lineBefore(i, longestName))
	telling := credentialIn(mapping) != noCredential && len(wordsOf(mapping)) > 1
	for range most {
		start := s.forward(i, longestName, func(c byte) bool { return isSpace(c) || isQuote(c) || c == ',' || c == '{' })
		end := s.forward(start, longestName, isWord)
		g := s.gapAfter(end)
		if end == start || !g.assigns || g.breaks || (!braces && len(s.lineBefore(start, longestName)) != indent) {
			return
		}
		if i = s.valueEnd(g.end, keyCredential); i == g.end {
			return // a nested mapping
		}
		words := wordsOf(s.text[start:end])
		if (telling || providers.hasAny(words)) && !aboutCredentials.hasAny(words) && !notCredentials.hasAny(words) && opaque(s.text[g.end:i]) && !s.masked(i) {
			s.report(NamedSecret, namedKind(mapping), g.end, i)
		}
	}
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
