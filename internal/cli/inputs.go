package cli

import (
	"fmt"
	"io"
	"os"

	"pubcheck/internal/check/all"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/private"
)

const maxSecretsFile = 16 << 20

// checkInputs reads what the checks need besides the release. raw is the private harvest, or "".
func (in *invocation) checkInputs(subject *subject, raw string) (inputs all.Inputs, err error) {
	if inputs.Known, err = in.knownSecrets(subject); err != nil || raw == "" {
		return inputs, err
	}
	rules, err := in.stripConfig(raw, subject.dir)
	if err != nil {
		return inputs, err
	}
	if inputs.Private, err = private.Load(in.ctx(), raw, rules); err != nil {
		return inputs, fmt.Errorf("cannot search for the private texts of %s: %w", raw, err)
	}
	return inputs, nil
}

func (in *invocation) knownSecrets(subject *subject) ([]leak.Known, error) {
	var known []leak.Known
	for _, file := range subject.IgnoredEnv() {
		text, err := readSecrets(file.Open())
		if err != nil {
			subject.Unread = append(subject.Unread, output.Gap{Path: file.Path, Reason: "its values were not searched for: " + err.Error()})
		}
		known = append(known, leak.ReadEnv(text)...)
	}
	for _, name := range in.StringSlice("known-secrets") {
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
	leak.Remember(known)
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
