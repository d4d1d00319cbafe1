package pack

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

// Every setting in this file decides the archive's bytes, and none may follow the machine.

// modified is the time of every member: 2000-01-01 UTC, which zip can hold in any time zone.
const modified = 946_684_800

const zstdWindow = 1 << 20

type format struct {
	extension string
	open      func(io.Writer) (container, error)
	isOwn     func(file *os.File, size int64) bool
}

func formats() []format {
	return []format{
		{".tar.zst", openTarZstd, isOwnTarZstd}, {".tar.gz", openTarGzip, isOwnTarGzip},
		{".tgz", openTarGzip, isOwnTarGzip}, {".zip", openZip, isOwnZip},
	}
}

type header struct {
	name, link string
	mode       fs.FileMode
	size       int64
}

// container takes one member after another.
type container interface {
	create(header) (io.Writer, error)
	io.Closer
}

func openTarZstd(w io.Writer) (container, error) {
	// One worker gives other bytes than several, so their number is fixed.
	compressor, err := zstd.NewWriter(w, zstd.WithConcurrentBlocks(true), zstd.WithEncoderConcurrency(4),
		zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithWindowSize(zstdWindow))
	return tarball{tar.NewWriter(compressor), compressor}, err
}

func openTarGzip(w io.Writer) (container, error) {
	compressor, err := gzip.NewWriterLevel(w, 6)
	return tarball{tar.NewWriter(compressor), compressor}, err
}

type tarball struct {
	archive    *tar.Writer
	compressor io.Closer
}

func (t tarball) create(h header) (io.Writer, error) {
	kind := byte(tar.TypeReg)
	if h.mode.IsDir() {
		kind = tar.TypeDir
	} else if h.link != "" {
		kind = tar.TypeSymlink
	}
	return t.archive, t.archive.WriteHeader(&tar.Header{
		Typeflag: kind, Name: h.name, Linkname: h.link, Size: h.size, Mode: int64(h.mode.Perm()),
		ModTime: time.Unix(modified, 0), Format: tar.FormatPAX,
	})
}

func (t tarball) Close() error {
	err := t.archive.Close()
	if closeErr := t.compressor.Close(); !errors.Is(err, closeErr) {
		return errors.Join(err, closeErr)
	}
	return err
}

func openZip(w io.Writer) (container, error) { return zipFile{zip.NewWriter(w)}, nil }

type zipFile struct{ *zip.Writer }

func (z zipFile) create(h header) (io.Writer, error) {
	member := &zip.FileHeader{Name: h.name, Method: zip.Deflate, Modified: time.Unix(modified, 0).UTC()}
	member.SetMode(h.mode)
	w, err := z.CreateHeader(member)
	if err == nil && h.link != "" {
		_, err = io.WriteString(w, h.link)
	}
	return w, err
}
