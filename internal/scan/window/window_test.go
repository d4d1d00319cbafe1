package window

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// marks locates every "§" of a stream.
func marks(r io.Reader) (found []Position, err error) {
	err = Scan(r, func(w *Window) (places []int) {
		for i := w.Start; i < w.End; i++ {
			if bytes.HasPrefix(w.Data[i:], []byte("§")) {
				places = append(places, i)
			}
		}
		return places
	}, func(w *Window, places []int) {
		for _, i := range places {
			found = append(found, w.Locate(i))
		}
	})
	return found, err
}

func TestPositions(t *testing.T) {
	const n = Size / 3
	for name, c := range map[string]struct {
		text string
		want []Position
	}{
		"text":       {"a\r\né§", []Position{{2, 2, ""}}},
		"document":   {"{\n \"a/b\": [1, NaN, {\"\\u0063\": \"\\\"§\"}],\n \"§\": 1}", []Position{{2, 32, "/a~1b/2/c"}, {3, 3, ""}}},
		"cut line":   {"{\"a\": \"cut\n{\"b\": [\"§\"]}", []Position{{2, 9, "/b/0"}}},
		"log":        {"[INFO] §\n{\"a\":\"§\"}", []Position{{1, 8, ""}, {2, 7, "/a"}}},
		"long line":  {"[" + strings.Repeat(`{"é":1},`, n) + `{"k":"§"}]`, []Position{{1, 8*n + 8, fmt.Sprintf("/%d/k", n)}}},
		"many lines": {strings.Repeat("{\"a\":[1]}\n", n) + `{"b":"§"}`, []Position{{n + 1, 7, "/b"}}},
		"too deep":   {strings.Repeat("[", 2*maxDepth) + `"§"`, []Position{{1, 2*maxDepth + 2, ""}}},
	} {
		if got, err := marks(iotest.HalfReader(strings.NewReader(c.text))); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v (%v), want %v", name, got, err, c.want)
		}
	}
}

func TestEveryByteIsOwnedOnceBeforeAnError(t *testing.T) {
	for _, size := range []int{0, 1, Size, Size + Margin - 1, Size + Margin, Size + Margin + 1, 7*Size + 5} {
		var next int64
		r := io.MultiReader(bytes.NewReader(make([]byte, size)), iotest.ErrReader(io.ErrUnexpectedEOF))
		err := Scan(r, func(w *Window) int { return w.End - w.Start }, func(w *Window, owned int) {
			if start := w.Offset + int64(w.Start); start != next {
				t.Errorf("%d bytes: a window starts at %d, want %d", size, start, next)
			}
			next += int64(owned)
		})
		if next != int64(size) || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes: delivered %d, then %v", size, next, err)
		}
	}
}
