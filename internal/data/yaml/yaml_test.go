package yaml

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzWhatIsWrittenReadsBack(f *testing.F) {
	for _, seed := range []string{"plain text", "", "no", "1.10", "a: b", "*.csv", "a, b", "\"\\\n\t\x00\u0085\u2028\ufeff😀", "a #b", "x "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		written := "one: " + Scalar(text) + "\nlist: " + Scalars([]string{text, text})
		root, err := Decode(strings.NewReader(written))
		if err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		for _, node := range append(slices.Clone(root.Get("list").Items), root.Get("one")) {
			if node.Kind != String || node.Text != text && utf8.ValidString(text) {
				t.Errorf("%s reads as %q", written, node.Text)
			}
		}
	})
}

func TestJSONKeepsTheLines(t *testing.T) {
	root, err := Decode(strings.NewReader("# note\n- a: 1\n\n  b: x\n- 2\n"))
	if got := string(root.JSONOnItsLines()); err != nil || got != "\n[{\"a\":1,\"b\":\n\n\"x\"},\n2]" {
		t.Errorf("got %q, %v", got, err)
	}
}
