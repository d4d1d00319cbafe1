package escape

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

var escapes = map[string]string{
	`a\\\"b\\n\u00e9\ud83d\ude00\/\x41`: "a\"b\né😀/A",
	`%252F%e4%b8%ad 100% %zz`:           "/中 100% %zz",
	`&amp;amp;&#64;&#x40;&commat; a&b;`: "&@@@ a&b;",
	"\x1b[1;31ma\x1b(B\\u001b[0m\\e[Kb": "ab",
	`%5Cu0026lt%3B %26%2364%3B`:         "< @",
	`D:\Work\new\table \n`:              "D:\\Work\\new\\table \n",
	`D:\\Work\\\u00d8\\new\nnext`:       "D:\\Work\\Ø\\new\nnext",
	`\u12 \`:                            `\u12 \`,
}

func TestUnescape(t *testing.T) {
	var text Text
	for source, want := range escapes {
		if text.Unescape([]byte(source)); string(text.Bytes) != want {
			t.Errorf("%q became %q, want %q", source, text.Bytes, want)
		}
	}
}

func TestOffsetsLeadBack(t *testing.T) {
	const source = "\\n\x1b[1m%5Cu0041b&amp;\x1b[0m."
	var text Text
	text.Unescape([]byte(source))
	if got := source[text.Start(1):text.End(4)]; got != "%5Cu0041b&amp;" || !text.Escaped(1) || text.Escaped(2) {
		t.Errorf("%q leads back to %q", text.Bytes[1:4], got)
	}
}

func TestBase64AtAnyAlignment(t *testing.T) {
	plain := strings.Repeat("some plain words ", 8) + "??>MARK"
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		run := encoding.EncodeToString([]byte(plain))
		for _, source := range []string{run, "a" + run, "ab" + run, "abc" + run, run[:76] + "\r\n  " + run[76:152] + "\n" + run[152:]} {
			found := false
			for block := range Base64([]byte("» " + source)) {
				if at := bytes.Index(block.Bytes, []byte(plain)); at >= 0 {
					found = strings.HasSuffix(run, ("» " + source)[block.Start(at+len(plain)-5):]) && block.To == len("» "+source)
				}
			}
			if !found {
				t.Errorf("not found, or misplaced, in %q", source)
			}
		}
	}
}

func TestTextAmongBinaryDataIsYieldedWholeAndOnce(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, length := range []int{20, 700, 770, 1540, 5000} {
		for before := 3000; before < 3800; before += 37 {
			data, plain := make([]byte, 12000), "<"+strings.Repeat("a", length)+">"
			_, _ = random.Read(data) // which never fails
			copy(data[before:], plain)
			count, decoded := 0, 0
			for block := range Base64(base64.StdEncoding.AppendEncode(nil, data)) {
				decoded += len(block.Bytes)
				if at := bytes.Index(block.Bytes, []byte(plain)); at >= 0 && block.Start(at) == before*4/3 {
					count++
				}
			}
			if count != 1 || decoded == len(data) {
				t.Errorf("%d bytes at %d were found %d times, in %d decoded bytes", length, before, count, decoded)
			}
		}
	}
}

func FuzzUnescape(f *testing.F) {
	for source := range escapes {
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		var text Text
		text.Unescape(source)
		last := 0
		for i, c := range text.Bytes {
			from, to := text.Start(i), text.End(i+1)
			if from < last || to <= from || to > len(source) || (!text.Escaped(i) && source[from] != c) {
				t.Fatalf("byte %d of %q leads back to %d..%d", i, text.Bytes, from, to)
			}
			last = from
		}
	})
}
