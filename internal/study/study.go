package study

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Study is the files of one study within a larger tree. Every path starts at the tree's root.
type Study struct {
	Root  string  // "" or a folder with its final slash
	Files []Place // those of a known kind, sorted by path
	Sets  []*Set  // sorted by name
	Runs  []*Run  // sorted by folder
}

// Set is one task file with the snapshots and labels of its tasks. Any of them may be missing.
type Set struct {
	Name      string
	Tasks     string
	Snapshots map[string]string // task id to path
	Labels    map[string]string // task id to path
}

// Run is one folder of results. The path of a file that it lacks is empty.
type Run struct {
	Name, Dir          string
	Rows, Meta, Report string
}

// Find returns the studies among the paths of a tree, sorted by root. A folder is a study when it
// holds a task file, a snapshot or a label of a set named like v1: results/ alone is too common.
func Find(paths []string) []*Study {
	roots := map[string]bool{}
	for _, name := range paths {
		if root, ok := RootOf(name); ok {
			roots[root] = true
		}
	}
	// A study's files are not also those of a study around it, so the inner ones choose first.
	inward := slices.Sorted(maps.Keys(roots))
	studies := make([]*Study, len(inward))
	for i, root := range slices.Backward(inward) {
		studies[i] = At(root, paths)
		if i > 0 {
			paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return strings.HasPrefix(name, root) })
		}
	}
	return studies
}

// Marks reports whether a path shows the folder where it starts to be a study.
func Marks(name string) bool {
	root, ok := RootOf(name)
	return ok && root == ""
}

// RootOf returns the root of the study that a path alone gives away.
func RootOf(name string) (string, bool) {
	if !strings.Contains(name, "s.v") { // in each of the folders; this is asked several times about every file
		return "", false
	}
	for _, folder := range []string{"tasks/tasks.v", "data/candidates.v", "data/labels.v"} {
		at := strings.LastIndex(name, folder)
		if at < 0 || at > 0 && name[at-1] != '/' {
			continue
		}
		if set := Locate(name[at:]).Set; len(set) > 1 && set[1] >= '0' && set[1] <= '9' {
			return name[:at], true
		}
	}
	return "", false
}

// IsSnapshot reports whether a path is that of a snapshot, in a study in any folder or archive.
func IsSnapshot(name string) bool {
	name = name[strings.LastIndexByte(name, '!')+1:]
	root, ok := RootOf(name)
	return ok && Locate(name[len(root):]).Kind == SnapshotFile
}

// At takes the folder root, which is "" or ends in a slash, for a study, whatever it holds.
func At(root string, paths []string) *Study {
	s := &Study{Root: root}
	for _, name := range paths {
		if place := s.Locate(name); place.Kind != Unknown {
			s.Files = append(s.Files, place)
		}
	}
	slices.SortFunc(s.Files, func(a, b Place) int { return strings.Compare(a.Path, b.Path) })
	runs := map[string]*Run{}
	run := func(place Place) *Run {
		dir := path.Dir(place.Path)
		if runs[dir] == nil {
			runs[dir] = &Run{Name: place.Run, Dir: dir}
		}
		return runs[dir]
	}
	for _, place := range s.Files {
		switch place.Kind {
		case TasksFile:
			s.set(place.Set).Tasks = place.Path
		case SnapshotFile:
			s.set(place.Set).Snapshots[place.Task] = place.Path
		case LabelFile:
			s.set(place.Set).Labels[place.Task] = place.Path
		case RowsFile:
			run(place).Rows = place.Path
		case MetaFile:
			run(place).Meta = place.Path
		case ReportFile:
			run(place).Report = place.Path
		case RunFile:
			if path.Base(path.Dir(place.Path)) == place.Run {
				run(place)
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(runs)) {
		s.Runs = append(s.Runs, runs[dir])
	}
	slices.SortFunc(s.Sets, func(a, b *Set) int { return strings.Compare(a.Name, b.Name) })
	return s
}

// Locate classifies a path that starts at the tree's root.
func (s *Study) Locate(name string) Place {
	inside, ok := strings.CutPrefix(name, s.Root)
	if !ok {
		return Place{Path: name}
	}
	place := Locate(inside)
	place.Path = name
	return place
}

func (s *Study) set(name string) *Set {
	for _, set := range s.Sets {
		if set.Name == name {
			return set
		}
	}
	set := &Set{Name: name, Snapshots: map[string]string{}, Labels: map[string]string{}}
	s.Sets = append(s.Sets, set)
	return set
}
