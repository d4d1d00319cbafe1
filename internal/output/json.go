package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes a value as indented JSON that is safe to print: lists are never null, maps are
// sorted, and what a terminal or a CI runner would obey is escaped.
func WriteJSON(w io.Writer, value any) error {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	var out strings.Builder
	out.Grow(len(data) + 1)
	for _, r := range string(data) {
		if r >= 0x7f && steers(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err = io.WriteString(w, defuse(out.String(), `\u005b`)+"\n")
	return err
}

// JSON writes the result for scripts. Each step that ran has its keys, even when they are empty.
func (r *Result) JSON(w io.Writer) error {
	var document struct {
		Figures        *[]Figure       `json:"figures,omitzero"`
		Unverifiable   *[]Gap          `json:"unverifiable,omitzero"`
		Findings       []Finding       `json:"findings"`
		Unread         []Gap           `json:"unread"`
		Notes          []string        `json:"notes"`
		AllowedSecrets []AllowedSecret `json:"allowedSecrets,omitempty"`
		Archive        *Archive        `json:"archive,omitzero"`
		Summary        map[string]any  `json:"summary"`
	}
	document.Findings, document.Unread, document.Archive = r.Findings, r.Unread, r.Archive
	document.Notes, document.AllowedSecrets = r.notesAndAdvice(), r.AllowedSecrets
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
