package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAVersionCannotCarryLinkerFlags(t *testing.T) {
	if err := run("1.0 -X a=b", nil, t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a version") {
		t.Errorf("got %v", err)
	}
}

func TestEveryLicenceOfALinkedPackageIsGathered(t *testing.T) {
	files := fstest.MapFS{"a.go": {}, "a/licenses.go": {}}
	wanted := []string{"License.md", "NOTICE", "THIRD_PARTY_LICENSES/Sun", "a/LICENSE", "a/b/LICENSE.txt"}
	for _, name := range append(wanted, "unlinked/LICENSE", "a/b/testdata/LICENSE") {
		files[name] = &fstest.MapFile{Data: []byte("terms")}
	}
	got, err := (&module{files: files, packages: []string{"a/b"}}).licenseFiles()
	if err != nil || !slices.Equal(got, wanted) {
		t.Errorf("got %q, %v", got, err)
	}
	if err := (&module{files: fstest.MapFS{"a.go": {}}}).appendLicenses(new(bytes.Buffer)); err == nil {
		t.Error("a module without a licence passed")
	}
}

func TestSourceIsOfferedWhereTheLicenceAsksForIt(t *testing.T) {
	for license, offered := range map[string]bool{"Mozilla Public License, version 2.0": true, "MIT License": false} {
		var text bytes.Buffer
		m := module{path: "example.org/m", version: "v1.0.0", files: fstest.MapFS{"LICENSE": {Data: []byte(license)}}}
		err := m.appendLicenses(&text)
		if err != nil || strings.Contains(text.String(), "go mod download example.org/m@v1.0.0") != offered ||
			!strings.Contains(text.String(), license) {
			t.Errorf("got %q, %v", &text, err)
		}
	}
}
