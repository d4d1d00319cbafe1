package leaks

import (
	"strings"
	"testing"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/window"
	"pubcheck/internal/testkit"
)

func describeAt(m leak.Match, pointer string) output.Finding {
	in := &source{Part: unwrap.Part{Path: "a.json", Kind: unwrap.Content}}
	return new(examiner).describe(in, m, window.Position{Line: 1, Column: 1, Pointer: pointer})
}

func TestPointerDoesNotRepeatTheValue(t *testing.T) {
	user := testkit.User()
	found := describeAt(leak.Match{Rule: detect.HomeFolder, Value: user}, "/people/"+user+"/folder")
	if strings.Contains(found.Pointer, user) || !strings.HasSuffix(found.Pointer, "***/folder") {
		t.Errorf("the pointer is %q", found.Pointer)
	}
}

// Allow lists hold the fingerprints of addresses as errors, and of the ASCII end of an accented one.
func TestFingerprintsOfAddressesStayAsAllowListsHaveThem(t *testing.T) {
	want := output.Rule{Check: "email", Name: "address"}.Finding(output.Error, "a.json", testkit.Email(), "").Fingerprint
	for _, m := range []leak.Match{
		{Rule: detect.Address, Value: testkit.Email(), Excuse: detect.Signature},
		{Rule: detect.Address, Value: "josé." + testkit.Email()},
	} {
		if got := describeAt(m, "").Fingerprint; got != want {
			t.Errorf("%+v has the fingerprint %s, want %s", m, got, want)
		}
	}
}
