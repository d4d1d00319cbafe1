package pack

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
)

// mayReplace refuses a destination that holds anything but an archive of Write's.
func mayReplace(destination string, kind format) error {
	file, err := os.Open(destination)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", destination, ospath.Cause(err))
	}
	defer func() { _ = file.Close() }()
	// An empty file, as mktemp makes it, has nothing to lose.
	if info, err := file.Stat(); err == nil && (info.Size() == 0 || kind.isOwn(file, info.Size())) {
		return nil
	}
	return fmt.Errorf("refusing to replace %s, which is not an archive that pubcheck wrote; "+
		"choose another name, or delete it first", destination)
}

// isOwnMember reports whether a member can be the one at that position in an archive of Write's,
// which starts with its top folder and the manifest.
func isOwnMember(position int, name string, changed time.Time) bool {
	return changed.Unix() == modified && (position != 1 || path.Base(name) == tree.Manifest)
}

func isOwnTarZstd(file *os.File, _ int64) bool {
	content, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	if err != nil {
		return false
	}
	defer content.Close()
	return isOwnTar(content)
}

func isOwnTarGzip(file *os.File, _ int64) bool {
	content, err := gzip.NewReader(file)
	return err == nil && isOwnTar(content)
}

// isOwnTar reads only the start: nothing can be added to a compressed tar archive in place.
func isOwnTar(content io.Reader) bool {
	archive := tar.NewReader(content)
	for position := range 2 {
		member, err := archive.Next()
		if err != nil || !isOwnMember(position, member.Name, member.ModTime) {
			return false
		}
	}
	return true
}

func isOwnZip(file *os.File, size int64) bool {
	archive, err := zip.NewReader(file, size)
	if err != nil || len(archive.File) < 2 {
		return false
	}
	for position, member := range archive.File {
		if !isOwnMember(position, member.Name, member.Modified) {
			return false
		}
	}
	return true
}
