package drift

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/seal"
)

func isPDF(body []byte) bool { return bytes.HasPrefix(body, []byte("%PDF-")) }

// readPDF takes the text twice if it has ligatures, which some extractors spell out and others do not.
func readPDF(body []byte, letters *seal.PageBuilder) {
	spelt := strings.NewReplacer("ﬃ", "ffi", "ﬄ", "ffl", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl")
	joined := strings.NewReplacer("ffi", "ﬃ", "ffl", "ﬄ", "ff", "ﬀ", "fi", "ﬁ", "fl", "ﬂ")
	unwrap.Walk("page.pdf", bytes.NewReader(body), int64(len(body)), func(part unwrap.Part, content io.Reader) error {
		if part.Label != "PDF text" {
			return nil
		}
		text, err := unwrap.ReadAll(content, fetch.MaxBody)
		plain := spelt.Replace(string(text))
		letters.Text([]byte(plain))
		if ligatures := joined.Replace(plain); ligatures != plain {
			letters.Text([]byte(ligatures))
		}
		return err
	}, func(_, _ string) {}) // what cannot be read stays unchecked
}

// readPlain takes a text as it is. Markdown also has the links that sealing sets aside, and JSON has
// escapes, so those are taken again without.
func readPlain(body []byte, letters *seal.PageBuilder) {
	letters.Text(body)
	letters.Tag()
	if !jsontext.Value(body).IsValid() {
		letters.Extracted(string(body))
		return
	}
	eachString(body, letters.Extracted)
}

// eachString visits the keys and strings of some JSON, up to its first fault.
func eachString(data []byte, visit func(string)) {
	decoder := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' {
			visit(token.String())
		}
	}
}
