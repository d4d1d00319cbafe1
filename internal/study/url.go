package study

import (
	"encoding/hex"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding/unicode"
)

// CanonicalURL is the form in which a study compares URLs: parsed by the WHATWG standard, without
// fragment, tracking parameters or final slash. It is not idempotent, so apply it exactly once.
func CanonicalURL(raw string) string {
	href, _, _ := strings.Cut(raw, "#")
	path, plain := plainPath(href)
	if !plain {
		parsed, err := whatwg.Parse(raw)
		if err != nil {
			return raw
		}
		href, path = parsed.Href(true), parsed.Pathname()
	}
	address, query, hasQuery := strings.Cut(href, "?")
	if kept, changed := withoutTracking(query); changed {
		query, hasQuery = kept, kept != ""
	}
	switch {
	case hasQuery:
		return address + "?" + query
	case path == "/":
		return address
	}
	return strings.TrimSuffix(address, "/")
}

// escapedInURLs are the printable characters that the parser may change in a path or a query.
const escapedInURLs = "\"'<>\\^`{}"

// plainPath returns the path of a URL that the standard's parser would leave as it is. Most are such,
// and parsing one takes twenty times as long.
func plainPath(href string) (path string, plain bool) {
	scheme, rest, _ := strings.Cut(href, "://")
	slash := strings.IndexByte(rest, '/')
	if scheme != "https" && scheme != "http" || slash < 0 || !plainHost(rest[:slash]) {
		return "", false
	}
	for _, c := range []byte(rest[slash:]) {
		if c <= ' ' || c > '~' || strings.IndexByte(escapedInURLs, c) >= 0 {
			return "", false
		}
	}
	path, _, _ = strings.Cut(rest[slash:], "?")
	return path, !strings.Contains(path, "/.") && !strings.Contains(path, "/%2")
}

// plainHost accepts a name in lower-case ASCII that is neither Punycode nor an IPv4 address.
func plainHost(host string) bool {
	for _, c := range []byte(host) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' && c != '.' {
			return false
		}
	}
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != "" && last[0] >= 'a' && !strings.Contains(host, "xn--")
}

// withoutTracking writes a query anew as form data, and says whether it left a parameter out.
func withoutTracking(query string) (kept string, changed bool) {
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, _, _ := strings.Cut(pair, "=")
		if strings.Contains(name, "%") {
			name = recodeForm(name)
		}
		if isTracking(strings.ToLower(name)) {
			changed = true
		} else {
			pairs = append(pairs, pair)
		}
	}
	if !changed {
		return query, false
	}
	for i, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		pairs[i] = recodeForm(name) + "=" + recodeForm(value)
	}
	return strings.Join(pairs, "&"), true
}

func isTracking(name string) bool {
	switch name {
	case "fbclid", "gclid", "ref", "ref_src", "spm", "from":
		return true
	}
	return strings.HasPrefix(name, "utm_")
}

const upperHex = "0123456789ABCDEF"

// recodeForm decodes and encodes one name or value as URLSearchParams does. net/url refuses a
// stray percent sign and leaves other characters unescaped.
func recodeForm(s string) string {
	var decoded []byte
	for i := 0; i < len(s); i++ {
		b := s[i]
		if b == '+' {
			b = ' '
		} else if b == '%' && i+2 < len(s) {
			if escaped, err := hex.DecodeString(s[i+1 : i+3]); err == nil {
				b, i = escaped[0], i+2
			}
		}
		decoded = append(decoded, b)
	}
	decoded, _ = unicode.UTF8.NewDecoder().Bytes(decoded) // replaces bad bytes, and never fails
	var encoded []byte
	for _, b := range decoded {
		switch {
		case b == ' ':
			encoded = append(encoded, '+')
		case b|0x20 >= 'a' && b|0x20 <= 'z', b >= '0' && b <= '9', strings.IndexByte("*-._", b) >= 0:
			encoded = append(encoded, b)
		default:
			encoded = append(encoded, '%', upperHex[b>>4], upperHex[b&15])
		}
	}
	return string(encoded)
}
