// Package output holds what the commands report, and renders it in each format.
package output

import (
	"encoding/hex"
	"strings"

	"github.com/zeebo/blake3"
)

// Severity says whether a finding fails a run by itself.
type Severity string

// A warning fails a run only under --strict.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Rule documents one kind of finding. Its texts feed terminal help, the reference and SARIF.
type Rule struct {
	Check  string
	Name   string
	About  string // what the rule finds, as a sentence
	Remedy string // what to do about it, as a sentence
}

// Finding is one thing that is wrong at one place.
type Finding struct {
	Check       string   `json:"check"`
	Rule        string   `json:"rule"`
	Severity    Severity `json:"severity"`
	Path        string   `json:"path"`
	Line        int      `json:"line,omitzero"`
	Column      int      `json:"column,omitzero"` // from 1, in characters
	Pointer     string   `json:"pointer,omitzero"`
	Commit      string   `json:"commit,omitzero"`
	Message     string   `json:"message"`
	Remedy      string   `json:"remedy,omitzero"`
	Fingerprint string   `json:"fingerprint"`
	// More counts like findings in the same file that are folded into this one.
	More int `json:"more,omitzero"`
	// Value is the secret, login, address or amount that was found, and Spelling the path around a login.
	// They are never printed.
	Value    string `json:"-"`
	Spelling string `json:"-"`
	// About is the rule's description, for formats that list their rules.
	About string `json:"-"`
}

// Finding makes a finding of this rule. The identity tells it from others of the rule in the same
// file (the matched value, an id, a pointer). It is only hashed, and must not hold a line number,
// so that the fingerprint survives moved lines and reformatting.
func (r Rule) Finding(severity Severity, path, identity, message string) Finding {
	sum := blake3.Sum256([]byte(strings.Join([]string{r.Check, r.Name, path, identity}, "\x00")))
	return Finding{
		Check: r.Check, Rule: r.Name, Severity: severity, Path: path, Message: message,
		Remedy: r.Remedy, About: r.About, Fingerprint: hex.EncodeToString(sum[:8]),
	}
}

// At places the finding in its file.
func (f Finding) At(line, column int, pointer string) Finding {
	f.Line, f.Column, f.Pointer = line, column, pointer
	return f
}

// Gap is something that was not examined, and why.
type Gap struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
