// Package testkit serves the tests of several packages.
package testkit

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// Root returns the folder of go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the test's folder")
	return ""
}

// SharedDir returns the folder of outside test sets, which lies beside the project, and whether it is there.
func SharedDir(t testing.TB) (string, bool) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(filepath.Join(Root(t), "..", "shared"))
	if err != nil {
		return "", false
	}
	_, err = os.Stat(filepath.Join(dir, "reference"))
	return dir, err == nil
}

// Shared returns a path among the outside test sets, and skips the test when they are absent.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	dir, present := SharedDir(t)
	if !present {
		t.Skip("the outside test sets are not beside the project")
	}
	return filepath.Join(append([]string{dir}, elements...)...)
}

// Alphabets for Random.
const (
	Hex     = "0123456789abcdef"
	Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	Alnum   = Letters + "0123456789"
)

// Random returns n characters of an alphabet; a seed always gives the same ones.
func Random(seed uint64, alphabet string, n int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// Key returns a made-up key in a provider's format. Like the values below it is put together
// at run time, so that this repository holds nothing that its own checks would report.
func Key(seed uint64) string { return "hf" + "_" + Random(seed, Letters, 34) }

// User returns a made-up login name.
func User() string { return "qvarnstrom" }

// Email returns a made-up address outside the reserved domains.
func Email() string { return User() + "@" + "tessvale-lab" + ".edu" }

// Home returns a home folder that names a person.
func Home() string { return "/home" + "/" + User() }
