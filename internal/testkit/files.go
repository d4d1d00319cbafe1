package testkit

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"
)

// Must returns the value of a call that sets a test up, and panics if the call failed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Gzip compresses text as one gzip member.
func Gzip(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	Must(writer.Write([]byte(text)))
	Must(0, writer.Close())
	return packed.String()
}

// WriteFile writes a file, and makes the folders above it.
func WriteFile(t testing.TB, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
