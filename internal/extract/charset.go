package extract

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var charsetParameter = pattern(`(?i)charset=([\w-]+)`)

// decode follows the harvester, which ignores a quoted charset and <meta charset>, and takes
// undeclared bytes that are not UTF-8 for GBK.
func decode(body []byte, contentType string) string {
	charset := unicode.UTF8
	if match := charsetParameter().FindStringSubmatch(contentType); match != nil {
		named, err := htmlindex.Get(match[1])
		if err == nil && named != encoding.Replacement && named != charmap.XUserDefined {
			charset = named
		}
	} else if !utf8.Valid(body) {
		charset = simplifiedchinese.GBK
	}
	text, _ := charset.NewDecoder().Bytes(body) // decoders replace bad bytes, and never fail
	return strings.TrimPrefix(string(text), "\uFEFF")
}
