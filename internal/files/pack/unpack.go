package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// Members that lie beside the folder with the manifest are moved to this folder in it.
const strays = "(outside the top folder)"

// IsArchive reports whether a path names a file that stands for a folder.
func IsArchive(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && slices.ContainsFunc(
		[]string{".zip", ".tar", ".tar.zst", ".tzst", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2"},
		func(extension string) bool { return strings.HasSuffix(strings.ToLower(name), extension) })
}

// Unpacked is an archive in a private temporary folder, which Close removes.
type Unpacked struct {
	// Tree lists every member from Dir on. What could not be unpacked is in its Unread.
	Tree *tree.Tree
	// Dir is the archive's top folder, if it has one.
	Dir string

	temporary string
}

// Close removes the folder.
func (u *Unpacked) Close() (err error) {
	if u.Tree != nil {
		err = u.Tree.Close()
	}
	return errors.Join(err, os.RemoveAll(u.temporary))
}

// Unpack opens an archive as its folder. It refuses an archive with a member that would land outside.
func Unpack(ctx context.Context, name string) (*Unpacked, error) {
	archive, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, ospath.Cause(err))
	}
	defer func() { _ = archive.Close() }()
	temporary, err := os.MkdirTemp("", "pubcheck-")
	if err != nil {
		return nil, fmt.Errorf("cannot unpack %s (%w); set TMPDIR to a folder with room", name, ospath.Cause(err))
	}
	unpacked := &Unpacked{temporary: temporary}
	if err := unpacked.fill(ctx, archive); err != nil {
		_ = unpacked.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return unpacked, nil
}

func (u *Unpacked) fill(ctx context.Context, archive *os.File) error {
	info, err := archive.Stat()
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(u.temporary)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	defer context.AfterFunc(ctx, func() { _ = archive.Close() })()
	x := extractor{ctx: ctx, root: root, buffer: make([]byte, bufferSize)}
	unwrap.Members(info.Name(), archive, info.Size(), x.member, func(_ unwrap.Part, r io.Reader) error {
		_, err := io.Copy(io.Discard, r)
		return err
	}, x.gap)
	if err := cmp.Or(ctx.Err(), x.refusal); err != nil {
		return err
	}
	if x.members == 0 && len(x.unread) > 0 {
		return errors.New(x.unread[0].Reason)
	} else if x.members == 0 {
		return errors.New("it is not a tar or zip archive, or it is empty")
	}
	// Links come last, so that nothing is written through one.
	for _, link := range x.links {
		if err := x.link(link); err != nil {
			x.gap(info.Name()+"!"+link.Name, err.Error())
		}
	}
	top, err := x.topFolder()
	if err != nil {
		return err
	}
	u.Dir = filepath.Join(u.temporary, top)
	u.Tree, err = tree.OpenUnpacked(u.Dir)
	if err != nil {
		return err
	}
	u.Tree.Unread = append(u.Tree.Unread, x.unread...)
	u.Tree.Archive = &tree.File{Path: info.Name(), Size: info.Size(), Excluded: true, Open: func() (io.ReadCloser, error) {
		return os.Open(archive.Name())
	}}
	if _, err := u.Tree.Root.Stat(tree.Manifest); err != nil {
		u.Tree.Notes = append(u.Tree.Notes,
			"The archive has no "+tree.Manifest+", so changed, missing and extra files cannot be told.")
	}
	return nil
}

type extractor struct {
	ctx     context.Context
	root    *os.Root
	buffer  []byte
	lastDir string
	members int
	links   []unwrap.Member
	unread  []output.Gap
	refusal error
}

func (x *extractor) gap(path, reason string) {
	x.unread = append(x.unread, output.Gap{Path: path, Reason: reason})
}

// local gives the place of a member, and refuses the archive if on any system that is outside the folder.
func (x *extractor) local(name string) string {
	slashed := strings.ReplaceAll(name, `\`, "/")
	hasDrive := len(slashed) > 2 && slashed[1:3] == ":/"
	leadsOut := path.IsAbs(slashed) || hasDrive || slices.Contains(strings.Split(slashed, "/"), "..")
	if leadsOut && x.refusal == nil {
		x.refusal = fmt.Errorf("refused, since the member %q would land outside the folder; do not unpack this archive",
			name)
	}
	if !strings.Contains(name, "/") {
		name = slashed // as PowerShell writes it
	}
	return path.Clean(name)
}

func (x *extractor) member(m unwrap.Member, content io.Reader) error {
	x.members++
	m.Name = x.local(m.Name)
	if m.Link != "" && m.Mode&fs.ModeSymlink == 0 {
		m.Link = x.local(m.Link)
	}
	switch {
	case x.refusal != nil:
	case m.Link != "":
		x.links = append(x.links, m)
	case content != nil:
		err := x.file(m, content)
		// A member cut short for want of room would be reported as changed.
		for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
			if errors.Is(err, full) {
				x.refusal = fmt.Errorf("cannot unpack it (%w); set TMPDIR to a folder with room", full)
			}
		}
		return worded(err)
	case m.Mode.Type()&^fs.ModeDir != 0:
		return errors.New("a named pipe, socket or device is not a file")
	}
	return nil
}

func (x *extractor) parent(name string) error {
	if dir := path.Dir(name); dir != x.lastDir {
		if err := x.root.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		x.lastDir = dir
	}
	return nil
}

func (x *extractor) file(m unwrap.Member, content io.Reader) error {
	if err := x.parent(m.Name); err != nil {
		return err
	}
	out, err := x.root.OpenFile(m.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|m.Mode&0o100)
	if err != nil {
		return err
	}
	_, err = io.CopyBuffer(stoppable{x.ctx, out}, content, x.buffer)
	return errors.Join(err, out.Close())
}

func (x *extractor) link(m unwrap.Member) error {
	create := x.root.Link
	if m.Mode&fs.ModeSymlink != 0 {
		create = x.root.Symlink
	}
	if err := x.parent(m.Name); err != nil {
		return worded(err)
	}
	return worded(create(m.Link, m.Name))
}

// worded keeps the temporary folder's name out of an error.
func worded(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return errors.New("the archive has two members of this name, and only the first was read")
	} else if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot unpack it to a temporary folder: %w", failure.Err)
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot unpack the link: %w", failure.Err)
	}
	return err
}

// topFolder is the only folder at the top, or the first one with a manifest, or else the top itself.
func (x *extractor) topFolder() (string, error) {
	entries, err := fs.ReadDir(x.root.FS(), ".")
	if err != nil {
		return "", err
	}
	if len(entries) == 1 && entries[0].IsDir() {
		return entries[0].Name(), nil
	}
	hasManifest := func(dir string) bool {
		_, err := x.root.Lstat(path.Join(dir, tree.Manifest))
		return err == nil
	}
	releases := slices.DeleteFunc(slices.Clone(entries), func(e fs.DirEntry) bool {
		return !e.IsDir() || !hasManifest(e.Name())
	})
	if len(releases) == 0 || hasManifest(".") {
		return ".", nil
	}
	top := releases[0].Name()
	if err := x.root.Mkdir(path.Join(top, strays), 0o700); err != nil {
		return "", worded(err)
	}
	for _, entry := range entries {
		if entry.Name() != top {
			err = errors.Join(err, worded(x.root.Rename(entry.Name(), path.Join(top, strays, entry.Name()))))
		}
	}
	return top, err
}
