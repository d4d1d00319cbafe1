// Package release joins the steps of publishing: it opens a subject, and strips, checks, verifies and packs it.
// Each step is a function of its options that returns an output.Report, and prints nothing.
package release

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pubcheck/internal/config"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

// Session is what all steps of one command share.
type Session struct {
	ConfigFile string  // read in place of a folder's pubcheck.yaml, if set
	Masker     *Masker // learns the secrets that the steps come to know
	// Progress starts a bar, or returns nil.
	Progress func(label string, total int64) *output.Progress
	// Warn takes a line that belongs to no report.
	Warn func(line string)
}

// Subject is what a command examines: a folder, some files of one, git's index, or an archive. The caller closes it.
type Subject struct {
	*tree.Tree
	Dir    string // where paths start
	Config *config.Config
	Whole  bool // false if the user named parts of the folder

	sums     map[string]pack.Sum // of the files, if they are to be packed
	unpacked *pack.Unpacked      // set if the folder came out of an archive
}

// MissingPath is the error for a path that does not exist.
type MissingPath string

func (m MissingPath) Error() string { return string(m) + " does not exist" }

// Config reads the session's configuration file, or else the folder's own.
func (s Session) Config(dir string) (*config.Config, error) {
	if s.ConfigFile != "" {
		return config.LoadFile(s.ConfigFile)
	}
	// Opening a named pipe would block.
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, MissingPath(dir)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return config.Load(root.FS())
}

// Open turns the paths of a command line into one tree. A single folder or archive is its own root.
// Other paths start at the current folder, so that its pubcheck.yaml applies, unless they lie outside it.
// With staged, the files are those of git's index.
func (s Session) Open(ctx context.Context, args []string, staged bool) (*Subject, error) {
	dir, paths, err := commonRoot(args)
	switch {
	case err != nil:
		return nil, err
	case staged && len(paths) > 0:
		return nil, errors.New("--staged examines the whole index; name the repository's folder or nothing")
	case staged:
		return s.openWhole(dir, tree.Staged, nil)
	case len(paths) == 0:
		return s.OpenFolder(dir)
	case len(paths) == 1 && pack.IsArchive(paths[0]):
		return s.openArchive(ctx, args[0])
	}
	subject := &Subject{Dir: dir}
	subject.Config, err = s.Config(dir)
	if err != nil {
		return nil, err
	}
	subject.Tree, err = tree.OfPaths(dir, paths, subject.Config.Exclude)
	return subject, err
}

// OpenWhole opens a folder or an archive, and refuses any other file.
func (s Session) OpenWhole(ctx context.Context, target string) (*Subject, error) {
	subject, err := s.Open(ctx, []string{target}, false)
	if err == nil && !subject.Whole {
		subject.Close()
		return nil, fmt.Errorf("%s is neither a folder nor an archive; name the folder that holds pubcheck.yaml", target)
	}
	return subject, err
}

// OpenFolder lists a whole folder. Files that match exclude are left out like those that the configuration names.
func (s Session) OpenFolder(dir string, exclude ...string) (*Subject, error) {
	return s.openWhole(dir, tree.Open, exclude)
}

type lister func(dir string, exclude []string) (*tree.Tree, error)

func (s Session) openWhole(dir string, list lister, exclude []string) (*Subject, error) {
	cfg, err := s.Config(dir)
	if err != nil {
		return nil, err
	}
	files, err := list(dir, slices.Concat(cfg.Exclude, exclude))
	if err != nil {
		return nil, err
	}
	return &Subject{Tree: files, Dir: dir, Config: cfg, Whole: true}, nil
}

func (s Session) openArchive(ctx context.Context, name string) (*Subject, error) {
	unpacked, err := pack.Unpack(ctx, name)
	if err != nil {
		return nil, err
	}
	subject := &Subject{Tree: unpacked.Tree, Dir: unpacked.Dir, Whole: true, unpacked: unpacked}
	subject.Config, err = s.Config(subject.Dir)
	if err != nil {
		subject.Close()
		return nil, err
	}
	return subject, nil
}

// IsArchive reports whether the folder is a temporary one that came out of an archive.
func (s *Subject) IsArchive() bool { return s.unpacked != nil }

// Close releases the files. Nothing was written through them, so an error could change no result.
func (s *Subject) Close() {
	if s.unpacked != nil {
		_ = s.unpacked.Close()
	} else {
		_ = s.Tree.Close()
	}
}

// Finish readies a result about the subject for printing.
func (s *Subject) Finish(result *output.Result, strict bool) {
	result.Strict, result.Prefix = strict, checkoutPrefix(s.Dir)
	result.Sort()
}

// checkoutPrefix is the way to dir from the root of the checkout that holds it.
func checkoutPrefix(dir string) string {
	dir, _ = filepath.Abs(dir) // without a current folder there is no checkout
	top := tree.RepositoryTop(dir)
	if way, within := ospath.Below(top, dir); top != "" && within {
		return filepath.ToSlash(way)
	}
	return ""
}

// commonRoot returns the folder where the paths start, and the paths made absolute; none if they name just that folder.
func commonRoot(args []string) (root string, paths []string, err error) {
	if len(args) == 0 {
		return ".", nil, nil
	}
	for _, arg := range args {
		if _, err := os.Lstat(arg); errors.Is(err, fs.ErrNotExist) {
			return "", nil, MissingPath(arg)
		}
		if info, err := os.Stat(arg); err == nil && info.IsDir() && len(args) == 1 {
			return arg, nil, nil
		}
		path, err := filepath.Abs(arg)
		if err != nil {
			return "", nil, err
		}
		paths = append(paths, path)
	}
	root, err = os.Getwd()
	if err != nil || holdsAll(root, paths) {
		return root, paths, err
	}
	for root = filepath.Dir(paths[0]); !holdsAll(root, paths); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return "", nil, errors.New("the paths lie on different drives; check them one by one")
		}
	}
	return root, paths, nil
}

func holdsAll(dir string, paths []string) bool {
	for _, path := range paths {
		if _, within := ospath.Below(dir, path); !within {
			return false
		}
	}
	return true
}
