// Package pack writes a release as a reproducible archive with a manifest, and opens one again.
package pack

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/text/digest"
)

// Sum is the BLAKE3 hash of a file's stored bytes.
type Sum = [32]byte

// Archive describes what Write wrote.
type Archive struct {
	Files  int // with the manifest
	Bytes  int64
	BLAKE3 Sum
}

// Write packs the files that are not excluded, under a folder named like the archive. The sums are
// those of the bytes that were checked; if a file has other bytes now, nothing is written.
func Write(ctx context.Context, destination string, files []tree.File, checked map[string]Sum) (Archive, error) {
	kind, top, err := parseName(destination)
	if err != nil {
		return Archive{}, err
	}
	// A manifest from an earlier release gives way to the new one.
	files = slices.DeleteFunc(slices.Clone(files), func(f tree.File) bool { return f.Excluded || f.Path == tree.Manifest })
	manifest, err := formatManifest(files, checked)
	if err != nil {
		return Archive{}, err
	}
	dir := filepath.Dir(destination)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Archive{}, fmt.Errorf("cannot write %s: %w", destination, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Archive{}, fmt.Errorf("cannot write %s: %w", destination, err)
	}
	defer func() { _ = root.Close() }()
	atomicfile.Sweep(root, ".")
	out, err := atomicfile.Create(root, filepath.Base(destination))
	if err != nil {
		return Archive{}, err
	}
	defer out.Abort()

	hash := blake3.New()
	buffered := bufio.NewWriterSize(io.MultiWriter(out, hash), bufferSize)
	archive, err := kind.open(buffered)
	if err != nil {
		return Archive{}, err
	}
	p := packer{ctx: ctx, archive: archive, top: top, folders: map[string]bool{}}
	err = p.all(manifest, files, checked)
	if closeErr := archive.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		return Archive{}, err
	}
	size, err := out.Seek(0, io.SeekCurrent)
	if err != nil {
		return Archive{}, err
	}
	return Archive{Files: len(files) + 1, Bytes: size, BLAKE3: Sum(hash.Sum(nil))}, out.Commit()
}

// stoppable ends a long copy when the run is cancelled, so that its temporary files are removed.
type stoppable struct {
	ctx context.Context
	out io.Writer
}

func (s stoppable) Write(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.out.Write(data)
}

type packer struct {
	ctx     context.Context
	archive container
	top     string
	folders map[string]bool
}

func (p *packer) all(manifest []byte, files []tree.File, checked map[string]Sum) error {
	out, err := p.begin(tree.File{Path: tree.Manifest, Size: int64(len(manifest))})
	if err == nil {
		_, err = io.Copy(out, bytes.NewReader(manifest))
	}
	for i := 0; i < len(files) && err == nil; i++ {
		err = p.add(files[i], checked[files[i].Path])
	}
	return err
}

func (p *packer) add(file tree.File, checked Sum) error {
	out, err := p.begin(file)
	if err != nil || file.Link != "" {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return fmt.Errorf("cannot pack %s: %w", file.Path, err)
	}
	defer func() { _ = content.Close() }()
	sum, err := digest.Stream(io.TeeReader(io.LimitReader(content, file.Size), stoppable{p.ctx, out}))
	if err != nil {
		return fmt.Errorf("cannot pack %s: %w", file.Path, err)
	}
	if grown, _ := content.Read(make([]byte, 1)); grown > 0 || sum != checked {
		return fmt.Errorf("%s changed after it was checked, so nothing was packed; run the release again", file.Path)
	}
	return nil
}

// begin writes a file's header, after those of its folders. Of its mode only "executable" is kept.
func (p *packer) begin(file tree.File) (io.Writer, error) {
	if err := p.folder(path.Dir(file.Path)); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o644)
	if file.Link != "" {
		mode = fs.ModeSymlink | 0o777
	} else if file.Mode&0o100 != 0 {
		mode = 0o755
	}
	return p.archive.create(header{name: p.top + "/" + file.Path, mode: mode, size: file.Size, link: file.Link})
}

func (p *packer) folder(dir string) error {
	if p.folders[dir] {
		return nil
	}
	p.folders[dir] = true
	if err := p.folder(path.Dir(dir)); err != nil {
		return err
	}
	_, err := p.archive.create(header{name: path.Join(p.top, dir) + "/", mode: fs.ModeDir | 0o755})
	return err
}

// CheckName says whether Write can make an archive of this name, so that a mistake shows before the work.
func CheckName(destination string) error {
	_, _, err := parseName(destination)
	return err
}

func parseName(destination string) (kind format, top string, err error) {
	if info, err := os.Stat(destination); err == nil && !info.Mode().IsRegular() {
		return format{}, "", fmt.Errorf("%s is not a file; name the archive to write, such as release.tar.zst", destination)
	}
	base := filepath.Base(destination)
	for _, kind := range formats() {
		end := max(len(base)-len(kind.extension), 0)
		if strings.EqualFold(base[end:], kind.extension) && strings.Trim(base[:end], ".") != "" {
			return kind, base[:end], mayReplace(destination, kind)
		}
	}
	return format{}, "", fmt.Errorf("cannot tell what kind of archive %s is; name it NAME.tar.zst, NAME.tar.gz "+
		"or NAME.zip", destination)
}
