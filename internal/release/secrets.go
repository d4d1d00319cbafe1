package release

import (
	"fmt"
	"io"
	"os"
	"slices"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
)

const maxSecretsFile = 16 << 20

// envSecrets reads the .env files of a private folder, and of the repository of its public form.
func (s Session) envSecrets(raw, out string) ([]leak.Known, error) {
	known, unread := readEnv(append(tree.EnvBelow(raw), tree.EnvAround(out)...), func(note string) {
		s.Warn("note: " + note)
	})
	if len(unread) > 0 {
		return nil, fmt.Errorf("%s: %s", unread[0].Path, unread[0].Reason)
	}
	known = distinctSecrets(known)
	s.Masker.remember(known)
	return known, nil
}

func readEnv(files []tree.File, note func(string)) (known []leak.Known, unread []output.Gap) {
	for _, file := range files {
		if file.Open == nil {
			note(file.Path + " is a link out of its folder, so its values were not searched for; " +
				"--known-secrets does that.")
			continue
		}
		text, err := readSecrets(file.Open())
		if err != nil {
			unread = append(unread, output.Gap{Path: file.Path, Reason: "its values were not searched for: " + err.Error()})
		}
		known = append(known, leak.ReadEnv(text)...)
	}
	return known, unread
}

// knownSecrets reads the private .env files of the subject and of raw, and the lists that the user named.
func knownSecrets(subject *Subject, raw string, lists []string) ([]leak.Known, error) {
	files := subject.PrivateEnv()
	if raw != "" {
		files = append(files, tree.EnvBelow(raw)...)
	}
	known, unread := readEnv(files, func(note string) { subject.Notes = append(subject.Notes, note) })
	subject.Unread = append(subject.Unread, unread...)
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
	return distinctSecrets(known), nil
}

// distinctSecrets keeps one name for a value that several files hold.
func distinctSecrets(known []leak.Known) []leak.Known {
	seen := map[string]bool{}
	return slices.DeleteFunc(known, func(k leak.Known) bool {
		repeated := seen[k.Value]
		seen[k.Value] = true
		return repeated
	})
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
