package release

import (
	"fmt"
	"io"
	"os"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
)

const maxSecretsFile = 16 << 20

// knownSecrets reads the ignored .env files of the subject, and the lists that the user named.
func knownSecrets(subject *Subject, lists []string) ([]leak.Known, error) {
	var known []leak.Known
	for _, file := range subject.IgnoredEnv() {
		text, err := readSecrets(file.Open())
		if err != nil {
			subject.Unread = append(subject.Unread, output.Gap{Path: file.Path, Reason: "its values were not searched for: " + err.Error()})
		}
		known = append(known, leak.ReadEnv(text)...)
	}
	for _, name := range lists {
		text, err := readSecrets(os.Open(name))
		if err != nil {
			return nil, fmt.Errorf("--known-secrets: %w", err)
		}
		values, err := leak.ReadKnown(text)
		if err != nil {
			return nil, fmt.Errorf("--known-secrets %s: %w", name, err)
		}
		known = append(known, values...)
	}
	return known, nil
}

// readSecrets takes the results of opening a file.
func readSecrets(stored io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = stored.Close() }()
	// Hiding ReadAt lets the file be a pipe, as in --known-secrets <(env).
	content, err := unwrap.Open(struct{ io.Reader }{stored})
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return unwrap.ReadAll(content, maxSecretsFile)
}
