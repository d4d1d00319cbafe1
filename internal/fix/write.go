package fix

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
)

// WriteInPlace puts all drafts in the place of their files, or none.
func (f *Fixer) WriteInPlace(ctx context.Context) error {
	if len(f.drafts) == 0 {
		return nil
	}
	root, names := f.original.Root, slices.Sorted(maps.Keys(f.drafts))
	batch, err := atomicfile.NewBatch(root)
	if err != nil {
		return err
	}
	defer batch.Close()
	var staged []*atomicfile.Staged
	for _, file := range f.Tree().Files {
		if f.changed[file.Path] == nil {
			continue
		}
		out, err := batch.Create(file.Path)
		if err != nil {
			return err
		}
		if err := cmp.Or(copyContent(ctx, out, file), out.Close(), batch.Chmod(out, file.Mode)); err != nil {
			return err
		}
		staged = append(staged, out)
	}
	for _, name := range names {
		if f.original.Restorable(name) != nil {
			return fmt.Errorf("%s has changed since it was read, so nothing was written; run the command again", name)
		}
	}
	undo, err := atomicfile.NewUndo(root, names)
	if err != nil {
		return err
	}
	defer undo.Close()
	if err := batch.Commit(staged, nil, nil); err != nil {
		return errors.Join(err, undo.Restore())
	}
	return nil
}

// CheckCopy returns an error unless the folder for a copy is new or empty.
func CheckCopy(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, ospath.Cause(err))
	}
	if here, _ := os.Stat("."); info.IsDir() && !os.SameFile(info, here) {
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%s exists already, and nothing is overwritten; name a new folder", dir)
}

// WriteCopy writes the release, with the drafts, to a folder that appears only when it is complete.
func (f *Fixer) WriteCopy(ctx context.Context, dir string) error {
	dir = filepath.Clean(dir)
	temporary := filepath.Join(filepath.Dir(dir), ".pubcheck-tmp-copy-"+rand.Text())
	if err := os.MkdirAll(temporary, 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, ospath.Cause(err))
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	if err := cmp.Or(copyFiles(ctx, temporary, f.Tree().Files), CheckCopy(dir)); err != nil {
		return err
	}
	_ = os.Remove(dir) // it is empty, if it is there; if it stays, the rename fails
	if err := os.Rename(temporary, dir); err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, errors.Unwrap(err))
	}
	return nil
}

func copyFiles(ctx context.Context, dir string, files []tree.File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, file := range files {
		if err := copyFile(ctx, root, file); err != nil {
			return fmt.Errorf("cannot copy %s: %w", file.Path, ospath.Cause(err))
		}
	}
	return nil
}

func copyFile(ctx context.Context, root *os.Root, file tree.File) error {
	if err := root.MkdirAll(path.Dir(file.Path), 0o777); err != nil {
		return err
	}
	if file.Mode&fs.ModeSymlink != 0 {
		return root.Symlink(filepath.FromSlash(file.Link), file.Path)
	}
	out, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return cmp.Or(copyContent(ctx, out, file), out.Chmod(file.Mode.Perm()), out.Close())
}

func copyContent(ctx context.Context, out io.Writer, file tree.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	_, err = io.Copy(out, stoppable{content, ctx.Err})
	return err
}
