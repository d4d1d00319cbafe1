package tree

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/files/ospath"
	"pubcheck/internal/output"
)

// Modes of git's index and trees.
const (
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// entry is a path in the tree, and what git holds there. An untracked file has only a name.
type entry struct {
	name, mode, id string
	commit         string
	sparse         bool // git was told to keep it off the disk
}

// addFolder adds what would be published of one folder.
func (t *Tree) addFolder(dir string) {
	repo := t.repositoryOf(dir)
	if repo == nil {
		t.walk(dir)
		return
	}
	entries, err := t.published(repo, dir)
	if err == nil && !t.standsAlone(repo, dir, entries) {
		err = t.addIgnored(repo, dir)
		if err == nil {
			t.addEntries(repo, dir, entries)
			return
		}
	}
	if err != nil {
		t.note("Every file in %s was examined, ignored ones too, since %v.", describe(dir), err)
	}
	t.walk(dir)
	t.addEntries(repo, dir, slices.DeleteFunc(entries, func(e entry) bool { return e.id == "" }))
}

// standsAlone reports whether a folder within a repository is meant whole, whatever git ignores.
func (t *Tree) standsAlone(repo *repository, dir string, entries []entry) bool {
	name := repo.gitPath(dir)
	if name == "." {
		return false
	}
	// An unpacked release is whole. Tools make their output folders ignore all that is in them.
	if _, err := t.Root.Lstat(path.Join(dir, Manifest)); err == nil || !slices.ContainsFunc(entries, isContent) {
		return true
	}
	_, err := io.ReadAll(repo.run("check-ignore", "--quiet", "--no-index", "--", "./"+name))
	return err == nil
}

func describe(dir string) string {
	if dir == "." {
		return "the folder"
	}
	return dir
}

func isContent(e entry) bool {
	return !slices.Contains([]string{".gitignore", ".gitkeep", ".keep"}, path.Base(e.name))
}

// published lists the files below a folder that git tracks or would add.
func (t *Tree) published(repo *repository, dir string) ([]entry, error) {
	listing := repo.listFiles(dir, "--cached", "--others", "--stage", "-t")
	entries, err := repo.entries(listing)
	if err != nil {
		return nil, err
	}
	// Git passes over a folder that it may not read with no more than a warning.
	for line := range strings.Lines(listing.stderr.String()) {
		if rest, found := strings.CutPrefix(line, "warning: could not open directory '"); found {
			end := max(strings.LastIndex(rest, "': "), 0)
			if name := repo.treePath(rest[:end]); !t.exclude.Covers(name) {
				t.unread(name, "cannot list the folder: "+strings.ToLower(strings.Trim(rest[end:], "': \n")))
			}
		}
	}
	return entries, nil
}

func (t *Tree) addIgnored(repo *repository, dir string) error {
	return repo.listFiles(dir, "--others", "--ignored", "--directory").each(0, func(name string) {
		if strings.HasSuffix(name, "/") {
			t.ignored = append(t.ignored, repo.treePath(name)+"/")
		} else {
			t.ignored = append(t.ignored, repo.treePath(name))
		}
	})
}

func (r *repository) listFiles(dir string, flags ...string) *process {
	return r.run(slices.Concat([]string{"ls-files", "-z", "--exclude-standard"}, flags, within(r.gitPath(dir)))...)
}

// entries parses the output of ls-files --stage -t: "? NAME", or "H MODE ID STAGE\tNAME".
func (r *repository) entries(listing *process) (entries []entry, err error) {
	err = listing.each(0, func(line string) {
		if name, untracked := strings.CutPrefix(line, "? "); untracked {
			entries = append(entries, entry{name: r.treePath(name)})
			return
		}
		about, name, _ := strings.Cut(line, "\t")
		status, about, _ := strings.Cut(about, " ")
		mode, about, _ := strings.Cut(about, " ")
		if id, _, complete := strings.Cut(about, " "); complete {
			entries = append(entries, entry{name: r.treePath(name), mode: mode, id: id, sparse: status == "S"})
		}
	})
	return entries, err
}

func (t *Tree) addEntries(repo *repository, dir string, entries []entry) {
	disk := statter{root: t.Root}
	defer disk.close()
	t.Files = slices.Grow(t.Files, len(entries))
	var deleted []entry
	for _, e := range entries {
		info, err := disk.lstat(e.name)
		switch {
		case err != nil && !isMissing(err):
			t.unread(e.name, ospath.Cause(err).Error())
		case err == nil && !info.IsDir():
			t.add(e.name, info, origin{published: e.id != "", blob: e.id})
		case e.id != "" && e.mode != modeSubmodule:
			deleted = append(deleted, e)
		case e.id == "" && err != nil: // an untracked file that has just gone
		case e.id == "" && t.exclude.Covers(e.name):
			t.excluded = append(t.excluded, e.name+"/")
		case err == nil && e.name != dir && t.repositoryOf(e.name) != repo:
			t.addFolder(e.name)
		default:
			t.addAbsentSubmodule(e.name, err == nil)
		}
	}
	t.reportSparse(repo, deleted)
	// Until its removal is committed, a push still publishes a deleted file.
	t.eachBlob(repo, deleted, func(file File) {
		file.Excluded, file.deleted = true, true
		t.Files = append(t.Files, file)
	})
}

// reportSparse names a checkout that lacks files on purpose. They are published, and cannot be validated or packed.
func (t *Tree) reportSparse(repo *repository, absent []entry) {
	absent = slices.DeleteFunc(slices.Clone(absent), func(e entry) bool { return !e.sparse || t.exclude.Covers(e.name) })
	if len(absent) > 0 {
		t.sparse = true
		t.unread(path.Join(repo.mount, ".git"), fmt.Sprintf("the checkout is sparse, and lacks %s such as %s; "+
			"run git sparse-checkout disable", output.Count(len(absent), "tracked file"), absent[0].name))
	}
}

// Deleted lists the files that git tracks and exclude does not cover, but that are gone from the disk.
// Those of a sparse checkout are in Unread instead.
func (t *Tree) Deleted() []string {
	if t.sparse {
		return nil
	}
	return t.missing()
}

func (t *Tree) missing() (names []string) {
	for _, file := range t.Files {
		_, onPurpose := slices.BinarySearch(t.removed, file.Path)
		if file.deleted && !onPurpose && !t.exclude.Covers(file.Path) {
			names = append(names, file.Path)
		}
	}
	return names
}

// addAbsentSubmodule names a submodule without a repository. Its folder may hold files all the same.
func (t *Tree) addAbsentSubmodule(name string, hasFolder bool) {
	before := len(t.Files)
	if hasFolder {
		t.walk(name)
	}
	switch {
	case len(t.Files) > before:
	case t.exclude.Covers(name) || t.exclude.Covers(name+"/.git"):
		t.excluded = append(t.excluded, name+"/")
	default:
		t.absent = append(t.absent, name)
		t.note(absentNote, name)
	}
}

const absentNote = "The submodule %s is not checked out, and was not examined; git submodule update --init gets it."

// Staged lists what the next commit would hold of a folder: git's index, not the files on the disk.
func Staged(dir string, exclude []string) (*Tree, error) {
	return build(dir, exclude, func(t *Tree) error {
		repo := t.repositoryOf(".")
		if repo == nil {
			return errors.New("--staged needs a git repository, and this folder is not in one")
		}
		repo.index = repo.hookIndex()
		entries, err := repo.entries(repo.listFiles(".", "--cached", "--stage", "-t"))
		if err != nil {
			return fmt.Errorf("cannot read the index: %w", err)
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool {
			if e.mode == modeSubmodule {
				t.note("The submodule %s has an index of its own, which was not examined.", e.name)
			}
			return e.mode == modeSubmodule
		})
		t.eachBlob(repo, entries, func(file File) {
			file.Excluded = t.exclude.Covers(file.Path)
			t.Files = append(t.Files, file)
		})
		t.staged = true
		return t.addIgnored(repo, ".")
	})
}

// hookIndex returns the temporary index that `git commit -a` gives its hooks, if it is this repository's.
func (r *repository) hookIndex() string {
	index := os.Getenv("GIT_INDEX_FILE")
	if index == "" {
		return ""
	}
	if !filepath.IsAbs(index) {
		index = filepath.Join(r.top, index)
	}
	ours, _ := os.Stat(r.gitDir)
	theirs, _ := os.Stat(filepath.Dir(index))
	if !os.SameFile(ours, theirs) {
		return ""
	}
	return index
}
