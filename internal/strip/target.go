package strip

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/zeebo/blake3"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/text/digest"
)

// target is the folder OUT. Nothing that is in it changes before commit.
type target struct {
	root     *os.Root          // nil in a dry run, if the folder does not exist
	batch    *atomicfile.Batch // nil in a dry run
	release  func()            // gives up the claim on the folder; nil in a dry run
	raw      fs.FileInfo
	summary  string              // the path of this run's
	made     []string            // the folders that were made to hold it, innermost first
	folders  map[string]bool     // those found fit to write to, and whether each exists
	recorded map[string][]string // for each path, the hashes of what earlier runs left there
}

// outputFile is a complete file that waits for its place.
type outputFile struct {
	FileHash
	staged *atomicfile.Staged
}

func openTarget(dir string, raw fs.FileInfo, jobs []*job, dryRun bool) (t *target, err error) {
	t = &target{raw: raw, folders: map[string]bool{}, recorded: map[string][]string{}}
	existing := summaryFolders(dir)
	t.summary = chooseSummaryFolder(dir, existing, jobs) + "/" + summaryName
	missing := missingFolders(dir)
	if dryRun && len(missing) > 0 {
		return t, nil
	}
	if dryRun {
		t.root, err = os.OpenRoot(dir)
	} else {
		err = t.claim(dir, missing)
	}
	if err != nil {
		return t, fmt.Errorf("cannot use %s as OUT: %w", dir, ospath.Cause(err))
	}
	if err := t.readRecords(existing); err != nil || dryRun {
		return t, err
	}
	batch, err := atomicfile.NewBatch(t.root)
	if err == nil {
		t.batch = batch
	}
	return t, err
}

// claim makes the folder, and keeps other runs out of it.
func (t *target) claim(dir string, missing []string) (err error) {
	t.made = missing
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	t.root, err = os.OpenRoot(dir)
	if err != nil {
		return err
	}
	t.release, err = atomicfile.Claim(t.root)
	if err != nil {
		t.made = nil // they are the other run's
	}
	return err
}

// close takes back all that was not committed.
func (t *target) close() {
	if t.batch != nil {
		t.batch.Close()
	}
	if t.root != nil {
		_ = t.root.Close()
	}
	for _, dir := range t.made {
		_ = os.Remove(dir) // only if it is empty
	}
	if t.release != nil {
		t.release()
	}
}

// readRecords learns strip's own files from the last summary, and from runs that were killed while they committed.
func (t *target) readRecords(folders []string) error {
	for _, journal := range atomicfile.Journals(t.root) {
		if err := t.record(t.summary, journal); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		name := folder + "/" + summaryName
		if info, err := t.root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > record.MaxSize {
			continue
		}
		summary, err := t.root.ReadFile(name)
		if err := cmp.Or(err, t.record(name, summary)); err != nil {
			return err
		}
	}
	return nil
}

func (t *target) record(name string, summary []byte) error {
	files, intact, err := recordedFiles(summary)
	if intact {
		files = append(files, FileHash{name, digest.Blake3(summary)})
	}
	for _, file := range files {
		if fs.ValidPath(file.Path) && !slices.Contains(strings.Split(strings.ToLower(file.Path), "/"), ".git") {
			t.recorded[file.Path] = append(t.recorded[file.Path], file.Blake3)
		}
	}
	return err
}

// checkFolder refuses a folder of OUT that is RAW, lies in it, or is reached through a link. It
// reports whether the folder exists.
func (t *target) checkFolder(dir string) (exists bool, err error) {
	if dir == "." || t.root == nil {
		return t.root != nil, nil
	}
	if exists, known := t.folders[dir]; known {
		return exists, nil
	}
	exists, err = t.checkFolder(path.Dir(dir))
	if !exists || err != nil {
		return false, err
	}
	info, err := t.root.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, err
	case os.SameFile(info, t.raw):
		return false, fmt.Errorf("output would land in RAW, which is %s in OUT and is never written to; "+
			"move RAW to another folder", dir)
	case !info.IsDir():
		return false, fmt.Errorf("%s in OUT is a link or a file, where strip needs a folder; move it away", dir)
	}
	t.folders[dir] = err == nil
	return err == nil, nil
}

// create prepares a file from what fill writes. It is safe for concurrent use.
func (t *target) create(name string, fill func(io.Writer) error) (*outputFile, error) {
	file, hash := &outputFile{FileHash: FileHash{Path: name}}, hashers.Get().(*blake3.Hasher)
	defer hashers.Put(hash)
	hash.Reset()
	err := t.stage(file, hash, fill)
	file.Blake3 = hex.EncodeToString(hash.Sum(nil))
	return file, err
}

var hashers = sync.Pool{New: func() any { return blake3.New() }}

func (t *target) stage(file *outputFile, hash io.Writer, fill func(io.Writer) error) (err error) {
	if t.batch == nil {
		return fill(hash)
	}
	file.staged, err = t.batch.Create(file.Path)
	if err != nil {
		return err
	}
	out := &failingWriter{Writer: io.MultiWriter(hash, file.staged)}
	err = fill(out)
	// A full disk is no fault of the source that fill would name.
	return cmp.Or(out.err, err, file.staged.Close())
}

// failingWriter remembers its error.
type failingWriter struct {
	io.Writer
	err error
}

func (w *failingWriter) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.Writer.Write(data)
	}
	return n, w.err
}

// relation is how a file in OUT relates to strip.
type relation int

const (
	absent  relation = iota
	same             // as this run would write it
	ours             // as an earlier run left it
	foreign          // edited since, or never strip's
)

// compare looks at what stands in the place of a file; want is "" for one that is to be removed.
// It is safe for concurrent use.
func (t *target) compare(name, want string) (relation, fs.FileMode, error) {
	info, err := t.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return absent, 0, nil
	case err != nil:
		return foreign, 0, err
	case !info.Mode().IsRegular():
		return foreign, 0, nil
	}
	hash, err := digest.File(t.root.FS(), name)
	if err != nil || hash == want {
		return same, 0, err
	}
	if !slices.Contains(t.recorded[name], hash) && info.Size() <= record.MaxSize {
		content, err := t.root.ReadFile(name)
		if err != nil {
			return foreign, 0, err
		}
		hash = digest.Blake3(unixLines(content))
	}
	if hash == want || slices.Contains(t.recorded[name], hash) {
		return ours, info.Mode(), nil
	}
	return foreign, 0, nil
}
