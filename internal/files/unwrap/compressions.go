package unwrap

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// Compression is a way to compress one stream. Reading goes by the content, and writing by the extension.
type Compression struct {
	Name       string
	Extensions []string
	// NewWriter is nil for a compression that is only read. No writer records a time or a name, and
	// none depends on the number of cores.
	NewWriter func(io.Writer) (io.WriteCloser, error)

	is     func(head []byte) bool // nil if the data has no signature
	decode func(*input) (io.ReadCloser, error)
}

var compressions = []Compression{
	{"gzip", []string{".gz", ".gzip"}, writer(gzip.NewWriter), magic(gzipMagic), decodeGzip},
	{"zstd", []string{".zst", ".zstd"}, newZstdWriter, isZstd, decodeZstd},
	{"xz", []string{".xz"}, fallibleWriter(xz.NewWriter), magic(xzMagic), decodeXZ},
	{"bzip2", []string{".bz2", ".bzip2"}, nil, isBzip2, decodeBzip2},
	{"lz4", []string{".lz4"}, writer(lz4.NewWriter), magic(lz4Magic), decodeLZ4},
	{"lzma", []string{".lzma"}, fallibleWriter(lzma.NewWriter), isLZMA, decodeLZMA},
	{"snappy", []string{".sz", ".snappy", ".s2"}, newSnappyWriter, isSnappy, decodeSnappy},
	{"zlib", []string{".zz", ".zlib"}, writer(zlib.NewWriter), isZlib, decodeZlib},
	{"Brotli", []string{".br"}, writer(brotli.NewWriter), nil, decodeBrotli},
}

func writer[W io.WriteCloser](create func(io.Writer) W) func(io.Writer) (io.WriteCloser, error) {
	return func(w io.Writer) (io.WriteCloser, error) { return create(w), nil }
}

func fallibleWriter[W io.WriteCloser](create func(io.Writer) (W, error)) func(io.Writer) (io.WriteCloser, error) {
	return func(w io.Writer) (io.WriteCloser, error) { return create(w) }
}

func newZstdWriter(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }

func newSnappyWriter(w io.Writer) (io.WriteCloser, error) {
	return s2.NewWriter(w, s2.WriterSnappyCompat()), nil
}

func (c *Compression) format() *format { return &format{name: c.Name, is: c.is, decode: c.decode} }

// CompressionOf gives the compression that a file's extension names, or nil.
func CompressionOf(name string) *Compression {
	extension := strings.ToLower(path.Ext(name))
	for i := range compressions {
		if slices.Contains(compressions[i].Extensions, extension) {
			return &compressions[i]
		}
	}
	return nil
}

// Uncompressed returns a file's name without the extensions of its compressions.
func Uncompressed(name string) string {
	for CompressionOf(name) != nil {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// IsArchive reports whether a file is named as a zip or tar archive.
func IsArchive(name string) bool {
	switch strings.ToLower(path.Ext(Uncompressed(name))) {
	case ".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst":
		return true
	}
	return false
}

// identifyNamed is identify for a file whose name is known, which is all that shows Brotli.
func (in *input) identifyNamed(name string) *format {
	f := in.identify()
	if named := CompressionOf(name); f == nil && named != nil && named.is == nil && !in.decompressed {
		if !allPrintable(in.peek(headSize)) {
			return named.format()
		}
	}
	return f
}
