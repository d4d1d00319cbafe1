package pack

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/text/digest"
)

const bufferSize = 256 << 10

func hashFile(file tree.File) (Sum, error) {
	content, err := file.Open()
	if err != nil {
		return Sum{}, err
	}
	defer func() { _ = content.Close() }()
	return digest.Stream(content)
}

// onAllCores calls work for 0 to count-1.
func onAllCores(count int, work func(int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // work keeps its own errors
}

// Sums hashes the files for Write. One that cannot be read gets no sum, and so cannot be packed.
func Sums(files []tree.File) map[string]Sum {
	var mu sync.Mutex
	sums := make(map[string]Sum, len(files))
	onAllCores(len(files), func(i int) {
		if files[i].Excluded {
			return
		}
		if sum, err := hashFile(files[i]); err == nil {
			mu.Lock()
			defer mu.Unlock()
			sums[files[i].Path] = sum
		}
	})
	return sums
}
