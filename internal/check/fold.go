package check

import "pubcheck/internal/output"

// Fold gathers the findings of one file, and keeps only the first few of each kind. The others are
// counted in the last of those. The zero value is empty. It is not safe for concurrent use.
type Fold[Kind comparable, Item any] struct {
	kinds  []Kind // in order of first appearance
	groups map[Kind]*folded[Item]
}

type folded[Item any] struct {
	listed []Item
	more   int
}

// Add counts a number of like findings. It calls first, which may be slow, only while fewer than
// limit of their kind are listed.
func (f *Fold[Kind, Item]) Add(kind Kind, count, limit int, first func() Item) {
	if f.groups == nil {
		f.groups = map[Kind]*folded[Item]{}
	}
	group := f.groups[kind]
	if group == nil {
		group = &folded[Item]{}
		f.kinds, f.groups[kind] = append(f.kinds, kind), group
	}
	if len(group.listed) < limit {
		group.listed, count = append(group.listed, first()), count-1
	}
	group.more += count
}

// Kinds counts the kinds that were added.
func (f *Fold[Kind, Item]) Kinds() int { return len(f.kinds) }

// Has reports whether a kind was added.
func (f *Fold[Kind, Item]) Has(kind Kind) bool { return f.groups[kind] != nil }

// Each visits the listed findings, with the number of further ones that each stands for.
func (f *Fold[Kind, Item]) Each(visit func(kind Kind, item Item, more int)) {
	for _, kind := range f.kinds {
		group := f.groups[kind]
		last := len(group.listed) - 1
		for _, item := range group.listed[:last] {
			visit(kind, item, 0)
		}
		visit(kind, group.listed[last], group.more)
	}
}

// Findings is a Fold of complete findings.
type Findings = Fold[string, output.Finding]

// ReportAll reports the findings of a fold.
func (r *Release) ReportAll(found *Findings) {
	found.Each(func(_ string, finding output.Finding, more int) {
		finding.More = more
		r.Report(finding)
	})
}
