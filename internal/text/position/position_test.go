package position

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBothCountersAgreeWithAPlainCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var written strings.Builder
	for range 40 {
		for range random.IntN(900) {
			written.WriteRune([]rune("aé中😀")[random.IntN(4)])
		}
		written.WriteString([]string{"\n", "\r\n"}[random.IntN(2)])
	}
	text := written.String()
	index, line, column := NewIndex(text), 1, 1
	for offset, r := range text + "." {
		if l, c := index.At(offset); l != line || c != column {
			t.Fatalf("At(%d) = %d:%d, want %d:%d", offset, l, c, line, column)
		}
		if cut := random.IntN(offset + 1); offset%97 == 0 {
			l, c := Advance(1, 1, []byte(text[:cut]))
			if l, c := Advance(l, c, []byte(text[cut:offset])); l != line || c != column {
				t.Fatalf("Advance to %d by %d = %d:%d, want %d:%d", offset, cut, l, c, line, column)
			}
		}
		column++
		if r == '\n' {
			line, column = line+1, 1
		}
	}
}
