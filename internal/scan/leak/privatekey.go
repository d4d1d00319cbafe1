package leak

import (
	"bytes"
	"encoding/base64"
)

func privateKeyTriggers() []trigger {
	return []trigger{
		{"private key-----", (*scan).detectPEM}, {"private key block-----", (*scan).detectPEM},
		{"private key ----", (*scan).detectPEM}, {"private-lines:", (*scan).detectPuTTY},
		{"eyj", (*scan).detectJWT}, {`"kty"`, (*scan).detectJWK}, {"'kty'", (*scan).detectJWK},
	}
}

// longestKey has room for an RSA key of 8,192 bits, quoted line by line.
const longestKey = 12 << 10

// detectPEM needs key material after the header, but no end line: a log may have cut it off.
func (s *scan) detectPEM(from, to int) {
	line := s.lineBefore(from, 40)
	begin := bytes.LastIndex(line, []byte("BEGIN "))
	if begin < 0 {
		return
	}
	material, end := s.keyMaterial(to)
	if material == nil {
		return
	}
	start := s.backward(from-len(line)+begin, 6, func(c byte) bool { return c == '-' })
	if trailer := bytes.Index(s.slice(end, end+64), []byte("--END ")); trailer >= 0 {
		end = s.forward(end+trailer+2, 48, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
		end = s.forward(end, 5, func(c byte) bool { return c == '-' })
	}
	s.found = append(s.found, Match{Rule: PrivateKey, Kind: "private key", Value: string(material), At: start, From: start, To: end})
}

func (s *scan) detectPuTTY(from, to int) {
	if material, end := s.keyMaterial(to); material != nil {
		s.found = append(s.found, Match{Rule: PrivateKey, Kind: "PuTTY private key", Value: string(material), At: from, From: from, To: end})
	}
}

// detectJWK finds the private members of a JSON Web Key. Any one prime gives an RSA key away.
func (s *scan) detectJWK(from, to int) {
	const reach, shortest = 4 << 10, 22
	if from < s.keyEnd {
		return
	}
	inObject := func(c byte) bool { return c != '{' && c != '}' }
	end := s.forward(to, reach, inObject)
	for i := max(s.backward(from, reach, inObject), s.keyEnd); i < end; i++ {
		if !isQuote(s.text[i]) || !oneOf(s.at(i+1), "dkpq") {
			continue
		}
		name := s.forward(i+1, 2, isLower)
		if !privateMembers.has(string(s.text[i+1:name])) || !isQuote(s.at(name)) {
			continue
		}
		start := s.forward(name, 8, func(c byte) bool { return isQuote(c) || c == ':' || c == ' ' })
		if i = s.forward(start, reach, isWord); i-start >= shortest && opaque(s.text[start:i]) {
			s.report(PrivateKey, "private JSON Web Key", start, i)
		}
	}
	s.keyEnd = end
}

var privateMembers = vocabulary{words: `d k p q dp dq qi`}

// keyMaterial joins the lines of base64 after i, however they are quoted, commented or indented.
func (s *scan) keyMaterial(i int) (material []byte, end int) {
	const headers, between, line = 160, 48, 40
	limit, gapEnd := min(i+longestKey, len(s.text)), i+headers
	for i < min(limit, gapEnd) && !s.follows(i, "---") {
		next := s.forward(i, limit-i, isBase64)
		switch {
		case next-i >= line:
			material = append(material, s.text[i:next]...)
			end, gapEnd = s.forward(next, 2, func(c byte) bool { return c == '=' }), next+between
		case next-i > 1 && material != nil:
			// A short line is the last, if the end line follows.
			if bytes.Contains(s.slice(next, next+between), []byte("--END ")) {
				return append(material, s.text[i:next]...), next
			}
			gapEnd = i
		}
		i = max(next, i+1)
	}
	if len(material) < line || entropy(material) < 3.5 || wordShare(material) > 0.7 {
		return nil, 0
	}
	return material, end
}

// detectJWT wants a header that names an algorithm, and a signature.
func (s *scan) detectJWT(from, _ int) {
	headerEnd := s.forward(from, 512, isWord)
	if s.at(headerEnd) != '.' || string(s.text[from:from+3]) != "eyJ" {
		return
	}
	decoded := func(from, to int) []byte {
		text, _ := base64.RawURLEncoding.AppendDecode(nil, s.text[from:to]) // the part before a fault is enough
		return text
	}
	if !bytes.Contains(decoded(from, headerEnd), []byte(`"alg"`)) {
		return
	}
	claimsEnd := s.forward(headerEnd+1, longestKey, isWord)
	end := s.forward(claimsEnd, 2, func(c byte) bool { return c == '=' })
	signature := end + 1
	// An encrypted token has five parts.
	for range 3 {
		if s.at(end) == '.' && isWord(s.at(end+1)) && (end < signature || s.forward(end+1, 16, isWord) == end+17) {
			end = s.forward(end+1, 2048, isWord)
		}
	}
	if end < signature || !opaque(s.text[signature:end]) {
		return
	}
	// The subject of the token that every manual copies.
	if !bytes.Contains(decoded(headerEnd+1, claimsEnd), []byte(`"1234567890"`)) {
		s.report(JWT, "signed JSON Web Token", from, end)
	}
}
