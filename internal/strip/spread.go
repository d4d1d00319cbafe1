package strip

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
)

const (
	keyArmour = "PRIVATE KEY"
	// keyReach is how much of the output around the armour is searched: more than a key in rows of a log takes.
	keyReach = 32 << 10
)

var errSpreadKey = errors.New("a private key is spread over several rows, where it cannot be redacted; remove them from RAW")

// keyWatch passes on a file's output, and looks for what redacting a row at a time cannot see.
type keyWatch struct {
	io.Writer
	scanner *leak.Scanner
	held    []byte // from the latest armour on
}

func (k *keyWatch) Write(data []byte) (int, error) {
	if k.held != nil {
		k.held = append(k.held, data[:min(len(data), keyReach)]...)
		if err := k.check(); err != nil {
			return 0, err
		}
	}
	// The output comes in whole rows, so no armour is cut.
	if bytes.Contains(data, []byte(keyArmour)) {
		k.held = data
		if err := k.check(); err != nil {
			return 0, err
		}
		last := bytes.LastIndex(data, []byte(keyArmour))
		k.held = slices.Clone(data[max(0, last-keyReach):])
	}
	return k.Writer.Write(data)
}

func (k *keyWatch) check() error {
	found := k.scanner.Find(k.held, leak.Options{})
	if len(k.held) > 2*keyReach {
		k.held = nil
	}
	if slices.ContainsFunc(found, func(m leak.Match) bool { return m.Rule == detect.PrivateKey }) {
		return errSpreadKey
	}
	return nil
}
