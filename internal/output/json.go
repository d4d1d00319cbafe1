package output

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes a value as indented JSON that is safe to print: lists are never null, maps are
// sorted, and what a terminal or a CI runner would obey is escaped.
func WriteJSON(w io.Writer, value any) error {
	lines := &safeLines{w: w}
	err := json.MarshalWrite(lines, value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err == nil {
		_, err = lines.Write([]byte("\n"))
	}
	return err
}

// safeLines escapes JSON in whole lines, so that no character or command is cut in two.
type safeLines struct {
	w       io.Writer
	pending []byte
}

func (s *safeLines) Write(data []byte) (int, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end == 0 {
		s.pending = append(s.pending, data...)
		return len(data), nil
	}
	text := append(s.pending, data[:end]...)
	var out strings.Builder
	for i := slices.IndexFunc(text, mayMislead); i >= 0; i = slices.IndexFunc(text, mayMislead) {
		r, size := utf8.DecodeRune(text[i:])
		out.Write(text[:i])
		if steers(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
		text = text[i+size:]
	}
	out.Write(text)
	s.pending = append(s.pending[:0], data[end:]...)
	_, err := io.WriteString(s.w, defuse(out.String(), `\u005b`))
	return len(data), err
}

func mayMislead(c byte) bool { return c >= 0x7f }

// JSON writes the result for scripts. Each step that ran has its keys, even when they are empty.
func (r *Result) JSON(w io.Writer) error {
	var document struct {
		Figures        *[]Figure       `json:"figures,omitzero"`
		Unverifiable   *[]Gap          `json:"unverifiable,omitzero"`
		Tables         any             `json:"tables,omitzero"`
		Findings       []Finding       `json:"findings"`
		Unread         []Gap           `json:"unread"`
		Notes          []string        `json:"notes"`
		AllowedSecrets []AllowedSecret `json:"allowedSecrets,omitempty"`
		Archive        *Archive        `json:"archive,omitzero"`
		Summary        map[string]any  `json:"summary"`
	}
	document.Findings, document.Unread, document.Archive = r.Findings, r.Unread, r.Archive
	document.Notes, document.AllowedSecrets = r.notesAndAdvice(), r.AllowedSecrets
	document.Tables = r.Tables
	summary := map[string]any{}
	if r.Scan != nil {
		summary["files"], summary["bytes"], summary["allowed"] = r.Scan.Files, r.Scan.Bytes, r.Scan.Allowed
	}
	if r.Scan != nil || !r.Verified {
		summary["errors"], summary["warnings"] = r.Count(Error), r.Count(Warning)
	}
	if r.Verified {
		document.Figures, document.Unverifiable = &r.Figures, &r.Unverifiable
		for _, status := range []Status{OK, Mismatch, Failed, Accepted, Uncovered} {
			summary[string(status)] = r.Tally(status)
		}
	}
	document.Summary = summary
	return WriteJSON(w, document)
}
