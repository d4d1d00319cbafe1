package unwrap

import (
	"io"
	"strings"
	"testing"
)

func TestOnlyALargeWindowTakesSharedMemory(t *testing.T) {
	// A frame's window is 1 KiB shifted by the upper five bits of its descriptor.
	for descriptor, large := range map[string]bool{"\x68": false, "\x70": true} {
		data := zipped("a", zstdMagic+"\x00"+descriptor+"\x09\x00\x00x")
		memory, held := NewMemory(), false
		memory.Walk("f", strings.NewReader(data), int64(len(data)), func(part Part, _ io.Reader) error {
			if part.Kind != Content {
				return nil
			}
			held = !memory.large.TryAcquire(maxWindow)
			if !held {
				memory.large.Release(maxWindow)
			}
			return nil
		}, func(_, reason string) { t.Error(reason) })
		if held != large || !memory.large.TryAcquire(maxWindow) {
			t.Fatalf("descriptor %x: held %v, or not given back", descriptor, held)
		}
	}
}
