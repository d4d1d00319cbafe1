package strip

import (
	"bufio"
	"cmp"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// compressor returns the way to write the compression that a name asks for, or nil. None of them
// records a time or a name, and none depends on the number of cores.
func compressor(name string) func(io.Writer) (io.WriteCloser, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".gz":
		return func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }
	case ".zst", ".zstd":
		return func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }
	case ".xz":
		return func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) }
	}
	return nil
}

// write makes a job's file from what fill writes, compressed as its name says.
func (r *run) write(j *job, fill func(io.Writer) error) (err error) {
	compress := compressor(j.path)
	if compress == nil {
		j.file, err = r.out.create(j.path, fill)
		return err
	}
	j.file, err = r.out.create(j.path, func(out io.Writer) error {
		buffered := bufio.NewWriterSize(out, 64<<10)
		compressed, err := compress(buffered)
		if err != nil {
			return err
		}
		return cmp.Or(fill(compressed), compressed.Close(), buffered.Flush())
	})
	return err
}
