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
	if charset == simplifiedchinese.GBK || charset == simplifiedchinese.GB18030 {
		return decodeChinese(body, charset)
	}
	if table, ok := charset.(*charmap.Charmap); ok {
		return decodeSingleBytes(body, table)
	}
	return strings.TrimPrefix(decodeAs(body, charset), "\uFEFF")
}

func decodeAs(body []byte, charset encoding.Encoding) string {
	text, _ := charset.NewDecoder().Bytes(body) // decoders replace bad bytes, and never fail
	return string(text)
}

// decodeSingleBytes keeps unassigned bytes below 0xA0 as controls, as WHATWG does and x/text does
// not. A UTF-8 page that is declared as Latin-1 has one in every closing quotation mark.
func decodeSingleBytes(body []byte, table *charmap.Charmap) string {
	text := make([]rune, len(body))
	for i, b := range body {
		text[i] = table.DecodeByte(b)
		if text[i] == utf8.RuneError && b < 0xA0 {
			text[i] = rune(b)
		}
	}
	return string(text)
}

// decodeChinese adds GBK's user-defined areas, which x/text lacks. An undeclared Latin-1 page is
// read as GBK, and lands in them with every "üß".
func decodeChinese(body []byte, charset encoding.Encoding) string {
	var text strings.Builder
	done := 0
	for at := 0; at+1 < len(body); at++ {
		lead, trail := body[at], body[at+1]
		if lead < 0x81 || lead == 0xFF || trail < 0x40 || trail == 0x7F || trail == 0xFF {
			continue
		}
		if private := userDefined(rune(lead), rune(trail)); private != 0 {
			text.WriteString(decodeAs(body[done:at], charset) + string(private))
			done = at + 2
		}
		at++
	}
	return text.String() + decodeAs(body[done:], charset)
}

func userDefined(lead, trail rune) rune {
	switch {
	case lead >= 0xAA && lead <= 0xAF && trail >= 0xA1:
		return 0xE000 + (lead-0xAA)*94 + trail - 0xA1
	case lead >= 0xF8 && trail >= 0xA1:
		return 0xE234 + (lead-0xF8)*94 + trail - 0xA1
	case lead >= 0xA1 && lead <= 0xA7 && trail <= 0xA0:
		if trail > 0x7F {
			trail--
		}
		return 0xE4C6 + (lead-0xA1)*96 + trail - 0x40
	}
	return 0
}
