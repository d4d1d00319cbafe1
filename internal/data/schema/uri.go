package schema

import (
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// formatCheck returns the check of a format, or nil. v5 takes all that net/url parses for an address, so the
// characters are checked here.
func formatCheck(name string) func(any) bool {
	lenient := jsonschema.Formats[name]
	kind, _ := strings.CutSuffix(name, "-reference")
	if kind != "uri" && kind != "iri" {
		return lenient
	}
	return func(value any) bool {
		text, isString := value.(string)
		return !isString || hasAddressCharacters(text, kind == "iri") && lenient(text)
	}
}

// hasAddressCharacters follows RFC 3986, and with international RFC 3987.
func hasAddressCharacters(text string, international bool) bool {
	const hexDigits = "0123456789abcdefABCDEF"
	for i, r := range text {
		switch {
		case r > unicode.MaxASCII && !international, r == ' ', unicode.IsControl(r), strings.ContainsRune("\"<>\\^`{|}", r):
			return false
		case r == '%' && (i+2 >= len(text) || strings.Trim(text[i+1:i+3], hexDigits) != ""):
			return false
		}
	}
	return strings.Count(text, "#") <= 1
}
