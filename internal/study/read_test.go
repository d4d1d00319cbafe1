package study

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"pubcheck/internal/data/record"
)

func TestReadDocumentKeepsEveryByteAndTheError(t *testing.T) {
	all := make([]byte, 17<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(all)
	for _, size := range []int{0, 100, 8 << 20, len(all)} {
		cut := io.MultiReader(bytes.NewReader(all[:size]), iotest.ErrReader(io.ErrUnexpectedEOF))
		if got, err := ReadDocument(cut, nil); !bytes.Equal(got, all[:size]) || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes and an error: got %d and %v", size, len(got), err)
		}
		if got, err := ReadDocument(bytes.NewReader(all[:size]), make([]byte, size)); !bytes.Equal(got, all[:size]) || err != nil {
			t.Errorf("%d bytes: got %d and %v", size, len(got), err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestDocumentsPastALimitAreRefused(t *testing.T) {
	if _, err := ReadDocument(endless{}, nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an endless document: %v", err)
	}
	if err := Decode([]byte(`{"x":`+strings.Repeat("[", 100_000)), new(Snapshot)); !errors.Is(err, record.ErrTooDeep) {
		t.Errorf("a deep document: %v", err)
	}
}
