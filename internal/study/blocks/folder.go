package blocks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/drift"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// Folder is a study or a later harvest.
type Folder struct {
	Language string // to ask for in place of the harvester's

	dir       string // for messages
	files     fs.FS
	study     *study.Study
	snapshots []study.Place
	unread    []output.Gap
}

// Find gives the snapshots at the root of a tree, or else those of the only study below it; nil if there are none.
func Find(dir string, files *tree.Tree) (*Folder, error) {
	folder := &Folder{dir: dir, files: files.FS(), unread: slices.Clone(files.Unread)}
	var paths []string
	for _, file := range files.Files {
		switch {
		case strings.Contains("/"+file.Path, "/node_modules/"):
		case file.Link != "" && (path.Base(file.Path) == "data" || isSetFolder(file.Path)):
			folder.unread = append(folder.unread, output.Gap{Path: file.Path, Reason: "a link to a folder is not followed"})
		default:
			paths = append(paths, file.Path)
		}
	}
	if err := folder.choose(paths); err != nil || folder.study == nil {
		return nil, err
	}
	return folder, nil
}

// isSetFolder reports whether a folder is named like one of snapshots or labels.
func isSetFolder(name string) bool {
	return path.Base(path.Dir(name)) == "data" && study.Locate("data/"+path.Base(name)+"/task.json").Set != ""
}

// isMisfiled reports JSON among the snapshots or labels that its name or depth keeps from being read.
// The name is from the study's root.
func isMisfiled(name string) bool {
	parts := strings.SplitN(name, "/", 3)
	extension := path.Ext(unwrap.Uncompressed(strings.ToLower(name)))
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
	hidesStudy := func(gap output.Gap) bool { return path.Base(gap.Path) == "data" || isSetFolder(gap.Path) }
	hiding := slices.IndexFunc(f.unread, hidesStudy)
	switch {
	case len(roots) == 0 && hiding >= 0:
		return fmt.Errorf("%s: %s", filepath.Join(f.dir, f.unread[hiding].Path), f.unread[hiding].Reason)
	case len(roots) == 0:
		return nil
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
func (f *Folder) read(name string, into any) ([]byte, error) { return readJSON(f.files, name, into) }

func readJSON(files fs.FS, name string, into any) ([]byte, error) {
	if info, err := fs.Stat(files, name); err != nil {
		return nil, ospath.Cause(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	raw, err := study.ReadFile(files, name)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the name, which the report gives
	}
	return raw, study.Decode(raw, into)
}

func (f *Folder) set(name string) *study.Set {
	return f.study.Sets[slices.IndexFunc(f.study.Sets, func(set *study.Set) bool { return set.Name == name })]
}

// Asks names every page that has blocks. Compare reports what cannot be read.
func (f *Folder) Asks(want func(drift.Ask)) {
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
			if len(page.Blocks) > 0 {
				want(drift.Ask{URL: page.URL, Language: f.language(), File: place.Path})
			}
		}
	}
}

// harvesterLanguage is the Accept-Language that the pages were fetched with.
const harvesterLanguage = "zh-CN,zh;q=0.9,en;q=0.8"

func (f *Folder) language() string { return cmp.Or(f.Language, harvesterLanguage) }

// Files are the snapshots as they are restored.
func (f *Folder) Files() (names []string) {
	for _, place := range f.snapshots {
		names = append(names, f.inside(place))
	}
	return names
}

// inside gives the path of a file's restored copy: from the study's own root, and not compressed.
func (f *Folder) inside(place study.Place) string {
	return unwrap.Uncompressed(strings.TrimPrefix(place.Path, f.study.Root))
}
