// Package leak finds keys, logins, e-mail addresses, account data and GPS positions in text, and redacts them.
//
// A text is decoded, then searched once for the keywords of all detectors. A detector runs only at
// its keyword or sign and looks a bounded way around it, so time grows with the text and nothing else.
//
// Each detector is a package below this one, with three files to tune it by: words.txt has its word
// lists, thresholds.go its numbers, and samples.txt what it must and must not find.
package leak

import (
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/secret"
)

// What callers need of the packages below.
type (
	// Match is one leak in a text.
	Match = detect.Match
	// Options say what is known about a text.
	Options = detect.Options
	// Known is a secret that is searched for literally.
	Known = secret.Known
)

// ReadEnv returns the values of a .env file that could be secrets.
func ReadEnv(data []byte) []Known {
	return secret.ReadEnv(data, func(value []byte) []Match { return BuiltIn().Find(value, Options{}) })
}

// ReadKnown returns every value of a list of secrets, with NAME=value or a bare value on each line.
func ReadKnown(data []byte) ([]Known, error) { return secret.ReadKnown(data) }
