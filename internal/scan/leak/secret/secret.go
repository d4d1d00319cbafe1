// Package secret finds keys, tokens and passwords: by a provider's format, by the syntax around them,
// by the name that they stand under, or literally.
package secret

import (
	_ "embed" // for the lists
	"slices"

	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

//go:embed words.txt
var lists words.File

// Detector returns the detector of secrets. It also searches for the known ones.
func Detector(known []Known) detect.Detector {
	return detect.Detector{
		Triggers: slices.Concat(
			knownTriggers(known), formatTriggers(), privateKeyTriggers(), headerTriggers(), commandTriggers(),
			urlTriggers(), nameTriggers(),
		),
		Sweep:  findClientArguments,
		Column: credentialColumn,
	}
}
