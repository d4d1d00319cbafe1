package check

import (
	"io/fs"
	"slices"

	"pubcheck/internal/study"
)

// Studies returns the studies among the release's files. Where the user named single files, the
// folder's task files show that they belong to one.
func (r *Release) Studies() []*study.Study {
	var paths []string
	for _, file := range r.Files {
		paths = append(paths, file.Path)
	}
	studies := study.Find(paths)
	if !r.Whole && !slices.ContainsFunc(studies, func(s *study.Study) bool { return s.Root == "" }) {
		if tasks, _ := fs.Glob(r.FS, "tasks/tasks.v[0-9]*.jsonl*"); len(tasks) > 0 {
			studies = append(studies, study.At("", paths))
		}
	}
	return studies
}
