package strip

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/text/digest"
)

// The summary lies in this folder of OUT, in the letter case that the folder has.
const (
	summaryFolder = "data"
	summaryName   = "strip-summary.json"
)

// Summary is data/strip-summary.json: what was removed, and the record by which a later run knows its own files.
type Summary struct {
	Version  int                     `json:"version"`
	Sets     map[string]fmt.Stringer `json:",embed"`
	Rules    RuleCounts              `json:"rules,omitzero"`
	Redacted Redactions              `json:"redacted"`
	Files    []FileHash              `json:"files"`
}

// RuleCounts says what the strip rules of the configuration did.
type RuleCounts struct {
	Hashed  int `json:"hashed"`
	Dropped int `json:"dropped"`
	Sealed  int `json:"sealed,omitzero"`
	// Guessable counts the sealed texts that are too short to resist guessing.
	Guessable int `json:"guessable,omitzero"`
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
	checksumStart = "  \"blake3\": \""
	checksumEnd   = "\"\n}\n"
)

func (s Summary) encode() ([]byte, error) {
	// With a hundred thousand files, a buffer that grows would be the run's largest use of memory.
	const besidesPath, besidesFiles = 120, 4096
	size := besidesFiles
	for _, file := range s.Files {
		size += len(file.Path) + besidesPath
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size))
	if err := json.MarshalWrite(buffer, s, json.Deterministic(true), jsontext.WithIndent("  ")); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", summaryName, err)
	}
	body := append(bytes.TrimSuffix(buffer.Bytes(), []byte("\n}")), ",\n"...)
	return append(body, checksum(body)...), nil
}

func checksum(body []byte) string { return checksumStart + digest.Blake3(body) + checksumEnd }

// recordedFiles returns the files that a summary lists, and whether it is as strip wrote it.
func recordedFiles(summary []byte) (files []FileHash, intact bool, err error) {
	var read struct {
		Version float64    `json:"version"`
		Files   []FileHash `json:"files"`
	}
	if json.Unmarshal(summary, &read) != nil {
		return nil, false, nil
	}
	if read.Version > summaryVersion && read.Files != nil {
		return nil, false, fmt.Errorf("%s in OUT was written by a newer release of pubcheck; use that one", summaryName)
	}
	summary = unixLines(summary)
	body := summary[:max(0, bytes.LastIndex(summary, []byte(checksumStart)))]
	return read.Files, string(summary[len(body):]) == checksum(body), nil
}

// unixLines undoes what a checkout on Windows does to a text file.
func unixLines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}
