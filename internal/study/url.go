package study

import (
	"encoding/hex"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/encoding/unicode"
)

// CanonicalURL is the form in which a study compares URLs: parsed by the WHATWG standard, without
// fragment, tracking parameters or final slash. It is not idempotent, so apply it exactly once.
// It takes microseconds: remember its results when a URL comes up in many rows.
func CanonicalURL(raw string) string {
	parsed, err := whatwg.Parse(raw)
	if err != nil {
		return raw
	}
	address, query, hasQuery := strings.Cut(parsed.Href(true), "?")
	if kept, changed := withoutTracking(query); changed {
		query, hasQuery = kept, kept != ""
	}
	switch {
	case hasQuery:
		return address + "?" + query
	case parsed.Pathname() == "/":
		return address
	}
	return strings.TrimSuffix(address, "/")
}

// withoutTracking writes a query anew as form data, and says whether it left a parameter out.
func withoutTracking(query string) (kept string, changed bool) {
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		if name = recodeForm(name); isTracking(strings.ToLower(name)) {
			changed = true
		} else {
			pairs = append(pairs, name+"="+recodeForm(value))
		}
	}
	return strings.Join(pairs, "&"), changed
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
