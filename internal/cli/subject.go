package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/suggest"
	"pubcheck/internal/tree"
)

// subject is what pubcheck examines: a folder, some files of one, or git's index.
type subject struct {
	*tree.Tree
	dir     string // where paths start
	config  *config.Config
	whole   bool
	archive string // the file that the folder came out of
}

// openSubject turns the paths of the command line into one tree. A single folder is its own root.
// Other paths start at the current folder, so that its pubcheck.yaml applies, unless they lie outside it.
func (in *invocation) openSubject() (*subject, error) {
	dir, paths, err := commonRoot(in.args)
	if err != nil {
		return nil, err
	}
	s := &subject{dir: dir, whole: len(paths) == 0}
	if len(in.args) == 0 {
		s.dir = "."
	}
	if s.config, err = in.config(s.dir); err != nil {
		return nil, err
	}
	switch {
	case in.Bool("staged") && !s.whole:
		return nil, errors.New("--staged examines the whole index; name the repository's folder or nothing")
	case in.Bool("staged"):
		s.Tree, err = tree.Staged(s.dir, s.config.Exclude)
	case s.whole:
		s.Tree, err = tree.Open(s.dir, s.config.Exclude)
	default:
		s.Tree, err = tree.OfPaths(s.dir, paths, s.config.Exclude)
	}
	return s, err
}

// commonRoot returns the folder where the paths start, and the paths made absolute; none if they name just that folder.
func commonRoot(args []string) (root string, paths []string, err error) {
	for _, arg := range args {
		if _, err := os.Lstat(arg); errors.Is(err, fs.ErrNotExist) {
			return "", nil, missingPath(arg)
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
	if root, err = os.Getwd(); err != nil || holdsAll(root, paths) {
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
		if below, err := filepath.Rel(dir, path); err != nil || !filepath.IsLocal(below) {
			return false
		}
	}
	return true
}

// missingPath also catches a mistyped subcommand, which arrives as a path.
func missingPath(arg string) error {
	if strings.ContainsAny(arg, `./\`) {
		return fmt.Errorf("%s does not exist", arg)
	}
	var names []string
	for _, sub := range rootCommand().subcommands {
		names = append(names, sub.name)
	}
	return fmt.Errorf("%s is neither a path nor a command%s", arg, suggest.Hint(arg, names))
}

func (s *subject) close() { _ = s.Close() }
