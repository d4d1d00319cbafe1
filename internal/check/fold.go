package check

import "pubcheck/internal/output"

// Fold gathers the findings of one file, and keeps only the first few of each kind. The others are
// counted in the last of those. It is not safe for concurrent use.
type Fold struct {
	Listed int // for each kind; at least one
	kinds  map[string][]output.Finding
}

// Add counts a number of like findings. It calls first only if they get a line of their own, so
// that finding their place may be slow.
func (f *Fold) Add(kind string, count int, first func() output.Finding) {
	if f.kinds == nil {
		f.kinds = map[string][]output.Finding{}
	}
	listed := f.kinds[kind]
	if len(listed) < max(f.Listed, 1) {
		listed, count = append(listed, first()), count-1
		f.kinds[kind] = listed
	}
	listed[len(listed)-1].More += count
}

// Report hands the findings to the release.
func (f *Fold) Report(release *Release) {
	for _, listed := range f.kinds {
		for _, finding := range listed {
			release.Report(finding)
		}
	}
}
