package fetch

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Resolve reads an address as a browser would, relative to base unless that is nil. It drops the
// fragment and any credentials, and refuses all schemes but http and https.
func Resolve(base *url.URL, address string) (*url.URL, error) {
	parsed, err := whatwg.Parse(address)
	if base != nil {
		parsed, err = whatwg.ParseRef(base.String(), address)
	}
	if err != nil {
		return nil, &NoVerdict{Reason: "the URL or a redirect is not valid"}
	}
	if parsed.Scheme() != "http" && parsed.Scheme() != "https" {
		return nil, &NoVerdict{Reason: "refused: only http and https URLs are followed"}
	}
	target := &url.URL{Scheme: parsed.Scheme(), Host: parsed.Host(), RawPath: spellPath(parsed.Pathname()), RawQuery: parsed.Query()}
	target.ForceQuery = strings.HasSuffix(parsed.Href(true), "?") && target.RawQuery == ""
	target.Path, err = url.PathUnescape(target.RawPath)
	return target, err
}

// spellPath escapes the few characters for which net/url would respell the whole path, and turn
// %2F into a slash.
func spellPath(path string) string {
	var spelt []byte
	for i, b := range []byte(path) {
		if _, escape := leadingEscape(path[i:]); b == '|' || b == '^' || b == '%' && !escape {
			spelt = fmt.Appendf(spelt, "%%%02X", b)
		} else {
			spelt = append(spelt, b)
		}
	}
	return string(spelt)
}

// NormalizeEscapes gives one spelling to a path and query: delimiters stay as they are, escaped or
// not, letters and digits are never escaped, and everything else always is.
func NormalizeEscapes(path string) string {
	var spelt []byte
	for i := 0; i < len(path); i++ {
		b, plain := path[i], "-._~:/?@!&+,;="
		if escaped, ok := leadingEscape(path[i:]); ok {
			b, plain, i = escaped, "-._~", i+2
		}
		if b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || strings.IndexByte(plain, b) >= 0 {
			spelt = append(spelt, b)
		} else {
			spelt = fmt.Appendf(spelt, "%%%02X", b)
		}
	}
	return string(spelt)
}

// leadingEscape reads a %XX at the start of s.
func leadingEscape(s string) (byte, bool) {
	if len(s) < 3 || s[0] != '%' {
		return 0, false
	}
	b, err := strconv.ParseUint(s[1:3], 16, 8)
	return byte(b), err == nil
}
