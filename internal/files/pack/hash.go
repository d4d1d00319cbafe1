package pack

import (
	"io"
	"runtime"
	"sync"

	"github.com/zeebo/blake3"
	"golang.org/x/sync/errgroup"

	"pubcheck/internal/files/tree"
)

const bufferSize = 256 << 10

// hasher hashes one file after another.
type hasher struct {
	hash   *blake3.Hasher
	buffer []byte
}

func newHasher() *hasher { return &hasher{blake3.New(), make([]byte, bufferSize)} }

func (h *hasher) sum(r io.Reader) (Sum, error) {
	h.hash.Reset()
	_, err := io.CopyBuffer(h.hash, struct{ io.Reader }{r}, h.buffer)
	return Sum(h.hash.Sum(nil)), err
}

func (h *hasher) file(file tree.File) (Sum, error) {
	content, err := file.Open()
	if err != nil {
		return Sum{}, err
	}
	defer func() { _ = content.Close() }()
	return h.sum(content)
}

// hashers are reused, since most files are smaller than a buffer.
var hashers = sync.Pool{New: func() any { return newHasher() }}

// hashEach calls work for 0 to count-1 on all cores.
func hashEach(count int, work func(int, *hasher)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			hasher := hashers.Get().(*hasher)
			defer hashers.Put(hasher)
			work(i, hasher)
			return nil
		})
	}
	_ = group.Wait() // work keeps its own errors
}

// Sums hashes the files for Write. One that cannot be read gets no sum, and so cannot be packed.
func Sums(files []tree.File) map[string]Sum {
	var mu sync.Mutex
	sums := make(map[string]Sum, len(files))
	hashEach(len(files), func(i int, hasher *hasher) {
		if files[i].Excluded {
			return
		}
		if sum, err := hasher.file(files[i]); err == nil {
			mu.Lock()
			defer mu.Unlock()
			sums[files[i].Path] = sum
		}
	})
	return sums
}
