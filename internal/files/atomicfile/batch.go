package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const journalName = tempPrefix + "journal"

// Batch writes many files below a root, none of which takes its place before all are complete and on
// disk. Until then they lie in a temporary folder at the root.
type Batch struct {
	root, stage *os.Root
	dir         string
	count       atomic.Int64
	early       errgroup.Group // the flush that runs while files are still written
}

// Staged is one file of a batch. The caller closes it.
type Staged struct {
	file       *os.File
	temp, name string
}

// NewBatch starts a batch, and frees the space that killed ones hold. The caller defers Close.
func NewBatch(root *os.Root) (*Batch, error) {
	for _, dir := range batchFolders(root) {
		discard(root, dir)
	}
	b := &Batch{root: root, dir: tempPrefix + rand.Text()}
	b.early.SetLimit(1)
	err := root.Mkdir(b.dir, 0o777)
	if err == nil {
		b.stage, err = root.OpenRoot(b.dir)
	}
	return b, cannotWrite(root.Name(), err)
}

// Create starts the file that Commit will put at name. It is safe for concurrent use.
func (b *Batch) Create(name string) (*Staged, error) {
	count := b.count.Add(1)
	if count%(2*fewFiles) == 0 {
		b.early.TryGo(func() error { return syncFileSystem(b.stage) })
	}
	temp := tempPrefix + strconv.FormatInt(count, 10)
	file, err := b.stage.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &Staged{file, temp, name}, cannotWrite(name, err)
}

// Write names the destination in its errors, not the temporary file.
func (s *Staged) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	return n, cannotWrite(s.name, err)
}

// Close ends the writing.
func (s *Staged) Close() error { return cannotWrite(s.name, s.file.Close()) }

// Commit removes some files, with the folders that this empties, and then puts files in their places,
// in order. If it does not get to its end, Journals returns the journal until another batch does.
func (b *Batch) Commit(files []*Staged, remove []string, journal []byte) error {
	if len(files)+len(remove) > 0 {
		if err := b.flush(files); err != nil {
			return err
		}
		if err := Write(b.stage, journalName, journal); err != nil {
			return err
		}
	}
	for _, name := range remove {
		if err := b.root.Remove(name); err != nil {
			return fmt.Errorf("cannot remove %s: %w", name, errors.Unwrap(err))
		}
		for dir := path.Dir(name); dir != "." && b.root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	// Folders come first: making one can fail on a full disk, or for want of permission.
	made := map[string]bool{}
	for _, file := range files {
		if dir := path.Dir(file.name); !made[dir] {
			made[dir] = true
			if err := b.root.MkdirAll(dir, 0o777); err != nil {
				return cannotWrite(file.name, err)
			}
		}
	}
	for _, file := range files {
		if err := b.root.Rename(b.dir+"/"+file.temp, file.name); err != nil {
			return cannotWrite(file.name, err)
		}
	}
	for dir := range made {
		_ = syncFile(b.root, dir, os.O_RDONLY) // not every system can sync a folder
	}
	for _, dir := range batchFolders(b.root) {
		_ = b.root.Remove(dir + "/" + journalName)
		discard(b.root, dir)
	}
	return nil
}

// Chmod gives a file the permissions of the one that it will replace.
func (b *Batch) Chmod(file *Staged, old fs.FileMode) error {
	return cannotWrite(file.name, b.stage.Chmod(file.temp, old.Perm()))
}

// Close removes the files that were not committed.
func (b *Batch) Close() {
	_ = b.stage.Close()
	discard(b.root, b.dir)
}

// Journals returns the journals of the batches that were stopped while they put files in place.
func Journals(root *os.Root) [][]byte {
	var journals [][]byte
	for _, dir := range batchFolders(root) {
		name := dir + "/" + journalName
		if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if journal, err := root.ReadFile(name); err == nil {
			journals = append(journals, journal)
		}
	}
	return journals
}

// Past this many files one flush of the file system is cheaper than a flush of each.
const fewFiles = 32

func (b *Batch) flush(files []*Staged) error {
	if len(files) > fewFiles {
		if err := cmp.Or(syncFileSystem(b.stage), b.early.Wait()); !errors.Is(err, errors.ErrUnsupported) {
			return cannotWrite(b.root.Name(), err)
		}
	}
	var group errgroup.Group
	group.SetLimit(fewFiles) // flushes that wait together share a commit of the file system's journal
	for _, file := range files {
		group.Go(func() error { return cannotWrite(file.name, syncFile(b.stage, file.temp, os.O_WRONLY)) })
	}
	return group.Wait()
}

func syncFile(root *os.Root, name string, mode int) error {
	file, err := root.OpenFile(name, mode, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := file.Sync(); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func batchFolders(root *os.Root) []string {
	var dirs []string
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if entry.IsDir() && IsTemporary(entry.Name()) && !strings.HasPrefix(entry.Name(), undoPrefix) {
			dirs = append(dirs, entry.Name())
		}
	}
	return dirs
}

// discard removes a batch's folder, all but its journal.
func discard(root *os.Root, dir string) {
	entries, _ := fs.ReadDir(root.FS(), dir)
	for _, entry := range entries {
		if IsTemporary(entry.Name()) && entry.Name() != journalName {
			_ = root.Remove(dir + "/" + entry.Name())
		}
	}
	_ = root.Remove(dir)
}

func cannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", name, cmp.Or(errors.Unwrap(err), err))
}
