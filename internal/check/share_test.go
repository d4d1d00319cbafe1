package check

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"pubcheck/internal/testkit"
)

func TestEachReaderGetsTheWholeStreamAndItsError(t *testing.T) {
	text := testkit.Random(1, testkit.Alnum, 2*shareBlock+1)
	for _, size := range []int{0, 1, shareBlock - 1, shareBlock, len(text)} {
		for _, end := range []error{io.EOF, io.ErrUnexpectedEOF} {
			var first, second bytes.Buffer
			into := func(buffer *bytes.Buffer) func(io.Reader) error {
				return func(r io.Reader) error {
					_, err := buffer.ReadFrom(r)
					return err
				}
			}
			stopsAtOnce := func(io.Reader) error { return nil }
			stream := io.MultiReader(strings.NewReader(text[:size]), failing{end})
			err := Share(stream, []func(io.Reader) error{into(&first), stopsAtOnce, into(&second)})
			if first.String() != text[:size] || second.String() != text[:size] {
				t.Errorf("%d bytes: the readers got %d and %d", size, first.Len(), second.Len())
			}
			if (err == nil) != errors.Is(end, io.EOF) {
				t.Errorf("%d bytes that end in %v: got %v", size, end, err)
			}
		}
	}
}
