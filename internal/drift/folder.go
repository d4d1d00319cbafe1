package drift

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// Folder is a study or a later harvest on disk.
type Folder struct {
	dir       string
	root      *os.Root
	study     *study.Study
	snapshots []study.Place
	unread    []output.Gap
}

// OpenFolder finds the snapshots at dir, or else those of the only study below it. It does not ask
// git, which a raw harvest is hidden from.
func OpenFolder(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", dir)
	} else if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder\nunpack an archive first, and name the folder that holds data/", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	folder := &Folder{dir: dir, root: root}
	if err := folder.choose(folder.list()); err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

// Close releases the folder.
func (f *Folder) Close() { _ = f.root.Close() }

// Snapshots is the number of snapshot files.
func (f *Folder) Snapshots() int { return len(f.snapshots) }

func (f *Folder) list() (paths []string) {
	_ = fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		holdsStudyFiles := path.Base(name) == "data" || isSetFolder(name)
		switch {
		case err != nil && holdsStudyFiles:
			f.unread = append(f.unread, output.Gap{Path: name, Reason: ospath.Cause(err).Error()})
		case err != nil:
		case entry.Type() == fs.ModeSymlink && holdsStudyFiles:
			f.unread = append(f.unread, output.Gap{Path: name, Reason: "a link to a folder is not followed"})
		case !entry.IsDir():
			paths = append(paths, name)
		case slices.Contains([]string{".git", "node_modules", "judge-cache"}, entry.Name()):
			return fs.SkipDir
		}
		return nil // so the walk does not fail
	})
	return paths
}

// isSetFolder reports whether a folder is named like one of snapshots or labels.
func isSetFolder(name string) bool {
	return path.Base(path.Dir(name)) == "data" && study.Locate("data/"+path.Base(name)+"/task.json").Set != ""
}

// isMisfiled reports JSON among the snapshots or labels that its name or depth keeps from being read.
// The name is from the study's root.
func isMisfiled(name string) bool {
	parts := strings.SplitN(name, "/", 3)
	extension := path.Ext(record.Uncompressed(strings.ToLower(name)))
	return len(parts) == 3 && isSetFolder(parts[0]+"/"+parts[1]) && !strings.Contains(name, "/.") &&
		(extension == ".json" || extension == ".jsonl") && study.Locate(name).Kind == study.Unknown
}

func (f *Folder) choose(paths []string) error {
	var roots []string
	for _, found := range append([]*study.Study{study.At("", paths)}, study.Find(paths)...) {
		snapshots := slices.DeleteFunc(slices.Clone(found.Files), func(p study.Place) bool { return p.Kind != study.SnapshotFile })
		if len(snapshots) == 0 {
			continue
		}
		f.study, f.snapshots, roots = found, snapshots, append(roots, filepath.Join(f.dir, found.Root))
		if found.Root == "" {
			break
		}
	}
	switch {
	case len(roots) == 0 && len(f.unread) > 0:
		return fmt.Errorf("%s: %s", filepath.Join(f.dir, f.unread[0].Path), f.unread[0].Reason)
	case len(roots) == 0:
		return fmt.Errorf("%s holds no snapshots\nname the folder that holds data/candidates.SET/TASK.json", f.dir)
	case len(roots) > 1:
		return fmt.Errorf("%s holds several studies; name one of %s", f.dir, strings.Join(roots, ", "))
	}
	f.unread = slices.DeleteFunc(f.unread, func(gap output.Gap) bool { return !strings.HasPrefix(gap.Path+"/", f.study.Root+"data/") })
	for _, name := range paths {
		if inside, ok := strings.CutPrefix(name, f.study.Root); ok && isMisfiled(inside) {
			f.unread = append(f.unread, output.Gap{Path: name, Reason: "only TASK.json, directly in the set's folder, is read"})
		}
	}
	return nil
}

// read decodes one file, and returns its bytes.
func (f *Folder) read(name string, into any) ([]byte, error) { return readJSON(f.root, name, into) }

func readJSON(root *os.Root, name string, into any) ([]byte, error) {
	if info, err := root.Stat(name); err != nil {
		return nil, ospath.Cause(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	raw, err := study.ReadFile(root.FS(), name)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the name, which the report gives
	}
	return raw, study.Decode(raw, into)
}

// label returns the path of a snapshot's label, or "".
func (f *Folder) label(snapshot study.Place) string {
	for _, set := range f.study.Sets {
		if set.Name == snapshot.Set {
			return set.Labels[snapshot.Task]
		}
	}
	return ""
}

// Addresses lists the URL of every page that has blocks, once. Compare reports what cannot be read.
func (f *Folder) Addresses() (addresses []string) {
	seen := map[string]bool{}
	for _, place := range f.snapshots {
		var snapshot struct {
			Pages []struct {
				URL    string     `json:"url"`
				Blocks []struct{} `json:"blocks"`
			} `json:"pages"`
		}
		if _, err := f.read(place.Path, &snapshot); err != nil {
			continue
		}
		for _, page := range snapshot.Pages {
			if len(page.Blocks) > 0 && !seen[page.URL] {
				seen[page.URL], addresses = true, append(addresses, page.URL)
			}
		}
	}
	return addresses
}

// Holds reports whether a path, which need not exist, lies in the folder, whatever links lead there.
func (f *Folder) Holds(name string) bool {
	self, err := f.root.Stat(".")
	return err != nil || ospath.Holds(self, name) // where it is unknown, nothing is written
}

// inside gives a file's path from the study's own root.
func (f *Folder) inside(place study.Place) string {
	return strings.TrimPrefix(place.Path, f.study.Root)
}
