package strip

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/study"
	"pubcheck/internal/text/digest"
)

// Summary is data/strip-summary.json: what was removed, and the record by which a later run knows its own files.
type Summary struct {
	Version  int               `json:"version"`
	Sets     map[string]Counts `json:",embed"`
	Rules    RuleCounts        `json:"rules,omitzero"`
	Redacted Redactions        `json:"redacted"`
	Files    []FileHash        `json:"files"`
}

// RuleCounts says what the strip rules of the configuration did.
type RuleCounts struct {
	Hashed  int `json:"hashed"`
	Dropped int `json:"dropped"`
}

// Redactions counts the replacements in all files, by check.
type Redactions struct {
	Secret  int `json:"secret"`
	Path    int `json:"path"`
	Email   int `json:"email"`
	Account int `json:"account"`
}

// FileHash is one file that strip wrote.
type FileHash struct {
	Path   string `json:"path"`
	Blake3 string `json:"blake3"`
}

const summaryVersion = 1

// The last member of a summary is the hash of all before it, since no other file can record that.
const (
	sealStart = "  \"blake3\": \""
	sealEnd   = "\"\n}\n"
)

func (s Summary) encode() ([]byte, error) {
	body, err := json.Marshal(s, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", study.StripSummaryPath, err)
	}
	return seal(append(bytes.TrimSuffix(body, []byte("\n}")), ",\n"...)), nil
}

func seal(body []byte) []byte {
	return fmt.Appendf(body[:len(body):len(body)], "%s%s%s", sealStart, digest.Blake3(body), sealEnd)
}

// recordedFiles returns the files that a summary lists, and whether it is as strip wrote it.
func recordedFiles(summary []byte) (files []FileHash, intact bool, err error) {
	var read struct {
		Version float64    `json:"version"`
		Files   []FileHash `json:"files"`
	}
	if study.Decode(summary, &read) != nil {
		return nil, false, nil
	}
	if read.Version > summaryVersion && read.Files != nil {
		return nil, false, fmt.Errorf("%s in OUT was written by a newer release of pubcheck; use that one", study.StripSummaryPath)
	}
	summary = unixLines(summary)
	body := summary[:max(0, bytes.LastIndex(summary, []byte(sealStart)))]
	return read.Files, bytes.Equal(summary, seal(body)), nil
}

// unixLines undoes what a checkout on Windows does to a text file.
func unixLines(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
