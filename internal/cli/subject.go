package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/text/suggest"
)

// subject is what a command examines: a folder, some files of one, git's index, or an archive.
type subject struct {
	*tree.Tree
	dir      string // where paths start
	config   *config.Config
	whole    bool
	listAll  bool           // every finding is wanted, however many
	unpacked *pack.Unpacked // set if the folder came out of an archive
}

// openSubject turns the paths of the command line into one tree. A single folder or archive is its own root.
// Other paths start at the current folder, so that its pubcheck.yaml applies, unless they lie outside it.
func (in *invocation) openSubject() (*subject, error) {
	dir, paths, err := commonRoot(in.args)
	switch {
	case err != nil:
		return nil, err
	case len(paths) > 0 && in.Bool("staged"):
		return nil, errors.New("--staged examines the whole index; name the repository's folder or nothing")
	case len(paths) == 1 && pack.IsArchive(paths[0]):
		return in.openArchive(in.args[0])
	case len(paths) == 0:
		return in.openFolder(dir)
	}
	s := &subject{dir: dir}
	if s.config, err = in.config(dir); err == nil {
		s.Tree, err = tree.OfPaths(dir, paths, s.config.Exclude)
	}
	return s, err
}

// openFolder lists a whole folder. Files that match exclude are left out like those that the configuration names.
func (in *invocation) openFolder(dir string, exclude ...string) (s *subject, err error) {
	s = &subject{dir: dir, whole: true}
	if s.config, err = in.config(dir); err != nil {
		return nil, err
	}
	list := tree.Open
	if in.Bool("staged") {
		list = tree.Staged
	}
	s.Tree, err = list(dir, slices.Concat(s.config.Exclude, exclude))
	return s, err
}

func (in *invocation) openArchive(name string) (*subject, error) {
	unpacked, err := pack.Unpack(in.ctx(), name)
	if err != nil {
		return nil, err
	}
	s := &subject{Tree: unpacked.Tree, dir: unpacked.Dir, whole: true, unpacked: unpacked}
	if s.config, err = in.config(s.dir); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *subject) close() {
	if s.unpacked != nil {
		_ = s.unpacked.Close()
	} else {
		_ = s.Close()
	}
}

// commonRoot returns the folder where the paths start, and the paths made absolute; none if they name just that folder.
func commonRoot(args []string) (root string, paths []string, err error) {
	if len(args) == 0 {
		return ".", nil, nil
	}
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
		if _, within := ospath.Below(dir, path); !within {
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
