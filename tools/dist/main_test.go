package main

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAVersionCannotCarryLinkerFlags(t *testing.T) {
	if err := run("1.0 -X a=b", nil, t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a version") {
		t.Errorf("got %v", err)
	}
}

func TestEveryModuleMustBringALicence(t *testing.T) {
	var text bytes.Buffer
	module := fstest.MapFS{"License.md": {Data: []byte("terms\n")}, "NOTICE": {Data: []byte("credit")}, "a.go": {}}
	if err := appendLicenses(&text, "m v1", module); err != nil || text.String() != "==== m v1: License.md ====\n\nterms\n\n==== m v1: NOTICE ====\n\ncredit\n\n" {
		t.Errorf("got %q, %v", &text, err)
	}
	if err := appendLicenses(&text, "m v1", fstest.MapFS{"a.go": {}}); err == nil {
		t.Error("a module without a licence passed")
	}
}
