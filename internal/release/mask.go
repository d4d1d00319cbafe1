package release

import (
	"strings"

	"pubcheck/internal/scan/leak"
)

// Masker hides keys, addresses and user names in our own output. The zero value is ready.
type Masker struct {
	scanner *leak.Scanner // set once the user's own secrets are known
}

// remember makes Mask hide these secrets too, and these logins in paths.
func (m *Masker) remember(known []leak.Known, logins ...string) {
	if m != nil && len(known)+len(logins) > 0 {
		m.scanner = leak.NewScanner(known, logins...)
	}
}

// Mask returns a text with its leaks hidden.
func (m *Masker) Mask(text string) string {
	mask := leak.Mask
	if m.scanner != nil {
		mask = m.scanner.Mask
	}
	// A JSON pointer spells the slashes of a key as ~1, where no detector knows a path or a URL.
	if strings.Contains(text, "~1") {
		steps := strings.Split(text, "/")
		for i, step := range steps {
			key := strings.ReplaceAll(step, "~1", "/")
			steps[i] = strings.ReplaceAll(mask(key), "/", "~1")
		}
		text = strings.Join(steps, "/")
	}
	// The name of an archive member has lost the slash that a home folder starts with.
	if rooted := strings.ReplaceAll(text, "!", "!/"); rooted != text {
		text = strings.ReplaceAll(mask(rooted), "!/", "!")
	}
	return mask(text)
}
