package study

import (
	"io/fs"
	"slices"

	"pubcheck/internal/check"
)

// In returns the studies among the files that are being checked. Where the user named single files,
// the folder's task files show that they belong to one.
func In(release *check.Release) []*Study {
	var paths []string
	for _, file := range release.Files {
		paths = append(paths, file.Path)
	}
	studies := Find(paths)
	if !release.Whole && !slices.ContainsFunc(studies, func(s *Study) bool { return s.Root == "" }) {
		if tasks, _ := fs.Glob(release.FS, "tasks/tasks.v[0-9]*.jsonl*"); len(tasks) > 0 {
			studies = append(studies, At("", paths))
		}
	}
	return studies
}
