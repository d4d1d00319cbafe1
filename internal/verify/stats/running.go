package stats

import "math/rand/v2"

// RunningMoments follows a window into which values come, and from which the oldest go. It never subtracts,
// so a huge value leaves no error behind. The zero value is an empty window.
type RunningMoments struct {
	older  []Moments // the last is that of all older values, the one before it lacks the oldest, and so on
	newer  []float64
	merged Moments // of newer
}

// Add takes in the newest value.
func (r *RunningMoments) Add(x float64) {
	r.newer = append(r.newer, x)
	r.merged = r.merged.merge(MomentsOf([]float64{x}))
}

// Remove drops the oldest value.
func (r *RunningMoments) Remove() {
	if len(r.older) == 0 {
		var suffix Moments
		for i := len(r.newer) - 1; i >= 0; i-- {
			suffix = suffix.merge(MomentsOf(r.newer[i : i+1]))
			r.older = append(r.older, suffix)
		}
		r.newer, r.merged = r.newer[:0], Moments{}
	}
	r.older = r.older[:len(r.older)-1]
}

// Moments are those of the values in the window.
func (r *RunningMoments) Moments() Moments {
	if len(r.older) == 0 {
		return r.merged
	}
	return r.older[len(r.older)-1].merge(r.merged)
}

// merge is Chan's formula.
func (m Moments) merge(other Moments) Moments {
	switch {
	case m.count == 0:
		return other
	case other.count == 0:
		return m
	}
	count, distance := m.count+other.count, other.mean-m.mean
	between := distance * distance * m.count * other.count / count
	return Moments{count, m.mean + distance*other.count/count, m.squares + other.squares + between}
}

// RunningOrder keeps the values of a window in order, in a treap. The zero value is an empty window.
type RunningOrder struct{ root *treap }

type treap struct {
	value       float64
	priority    uint32
	size        int32
	left, right *treap
}

// Add takes in a value.
func (r *RunningOrder) Add(x float64) {
	below, rest := r.root.split(x)
	r.root = below.join(&treap{value: x, priority: rand.Uint32(), size: 1}).join(rest)
}

// Remove drops a value that was added.
func (r *RunningOrder) Remove(x float64) {
	below, rest := r.root.split(x)
	r.root = below.join(rest.withoutLeast())
}

// Percentile is that of the values in the window.
func (r *RunningOrder) Percentile(p float64, method PercentileMethod) float64 {
	return percentileOf(r.root.count(), p, method, r.root.at)
}

func (t *treap) count() int {
	if t == nil {
		return 0
	}
	return int(t.size)
}

func (t *treap) with(left, right *treap) *treap {
	t.left, t.right, t.size = left, right, int32(1+left.count()+right.count())
	return t
}

func (t *treap) split(x float64) (below, rest *treap) {
	switch {
	case t == nil:
		return nil, nil
	case t.value < x:
		below, rest = t.right.split(x)
		return t.with(t.left, below), rest
	}
	below, rest = t.left.split(x)
	return below, t.with(rest, t.right)
}

// join appends a treap whose values are no smaller.
func (t *treap) join(higher *treap) *treap {
	switch {
	case t == nil:
		return higher
	case higher == nil:
		return t
	case t.priority > higher.priority:
		return t.with(t.left, t.right.join(higher))
	}
	return higher.with(t.join(higher.left), higher.right)
}

func (t *treap) withoutLeast() *treap {
	if t.left == nil {
		return t.right
	}
	return t.with(t.left.withoutLeast(), t.right)
}

func (t *treap) at(rank int) float64 {
	switch before := t.left.count(); {
	case rank < before:
		return t.left.at(rank)
	case rank > before:
		return t.right.at(rank - before - 1)
	}
	return t.value
}
