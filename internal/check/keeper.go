package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/output"
)

// Past these numbers the findings of batches are counted and not listed, so memory stays bounded.
const (
	repeatsInBatch = 1000  // after so many findings of a rule, a value that comes again is only counted
	valuesInBatch  = 2000  // different values of one rule
	listedInRun    = 20000 // each file's first findings are the last to go
)

// Batch gathers the findings of one part of a file, in the order of its text, for a check that
// may find millions of values. It is not safe for concurrent use.
type Batch struct {
	run    *collector
	commit string
	fold   Fold[valueKey, ranked]
	counts map[string]*ruleCount
}

type valueKey struct {
	fingerprint string
	severity    output.Severity
}

type ruleCount struct{ findings, values int }

// ranked is a finding, and how many of its rule came before it in its batch.
type ranked struct {
	output.Finding
	rank int
}

// order puts warnings after all errors, so that they crowd out none.
func (r *ranked) order() int {
	if r.Severity == output.Error {
		return r.rank
	}
	return r.rank + math.MaxInt/2
}

// alwaysListed is the rank of a secret's first place, which no other finding may crowd out.
const alwaysListed = -1

// Batch starts the findings of a part of a file from that commit, or from none. The caller closes it.
func (c *collector) Batch(commit string) *Batch { return &Batch{run: c, commit: commit} }

// Add records a finding, unless its check is not selected.
func (b *Batch) Add(f output.Finding) {
	f.Commit = b.commit
	if !b.run.selected[f.Check] || b.run.allow.passes(f) {
		return
	}
	count := b.countOf(f.Rule)
	key := valueKey{f.Fingerprint, f.Severity}
	isNew := !b.fold.Has(key)
	if isNew && count.values >= valuesInBatch && !b.run.kept.listAll {
		b.run.kept.count(f)
		return
	}
	limit := math.MaxInt
	if count.findings >= repeatsInBatch {
		limit = 1
	}
	b.fold.Add(key, 1+f.More, limit, func() ranked {
		f.More, f.Spelling = 0, ""
		item := ranked{f, count.findings}
		if isNew && f.Check == output.SecretCheck {
			item.rank = alwaysListed
		}
		count.findings++
		return item
	})
	if isNew {
		count.values++
	}
}

func (b *Batch) countOf(rule string) *ruleCount {
	if b.counts == nil {
		b.counts = map[string]*ruleCount{}
	}
	if b.counts[rule] == nil {
		b.counts[rule] = new(ruleCount)
	}
	return b.counts[rule]
}

// Close hands the findings to the run.
func (b *Batch) Close() {
	if b.fold.Kinds() == 0 {
		return
	}
	k := &b.run.kept
	k.mu.Lock()
	defer k.mu.Unlock()
	b.fold.Each(func(_ valueKey, f ranked, more int) {
		f.More = more
		if f.rank == alwaysListed || k.listAll {
			k.certain = append(k.certain, f.Finding)
		} else {
			k.listed = append(k.listed, f)
		}
	})
	if len(k.listed) > listedInRun*3/2 {
		k.trim()
	}
}

// keeper gathers the batches of a run. What it lists does not depend on the order of their arrival.
type keeper struct {
	listAll bool

	mu      sync.Mutex
	certain []output.Finding // listed, however many there are
	listed  []ranked
	tallies map[tallyKey]*tally
}

// tally stands for the findings of one rule in one file that are not listed. Its fingerprint
// depends on all of their values, so allowing it lets no other value pass.
type tally struct {
	first output.Finding
	count int
	sum   uint64 // of the fingerprints; a sum does not depend on the order of the file's parts
	mixed bool   // they have several subjects
}

type tallyKey struct {
	path, commit, rule string
	severity           output.Severity
}

func compare(a, b *output.Finding) int {
	return cmp.Or(
		strings.Compare(a.Path, b.Path), strings.Compare(a.Commit, b.Commit), a.Line-b.Line, a.Column-b.Column,
		strings.Compare(a.Fingerprint, b.Fingerprint), strings.Compare(a.Message, b.Message), a.More-b.More,
	)
}

func (k *keeper) trim() {
	if len(k.listed) <= listedInRun {
		return
	}
	// Sorting by place is slow, and matters only among those that rank as the last to be listed does.
	order := make([]int, len(k.listed))
	for i := range k.listed {
		order[i] = k.listed[i].order()
	}
	slices.Sort(order)
	last := order[listedInRun-1]
	slices.SortFunc(k.listed, func(a, b ranked) int {
		if a.order() == last && b.order() == last {
			return compare(&a.Finding, &b.Finding)
		}
		return cmp.Compare(cmp.Compare(a.order(), last), cmp.Compare(b.order(), last))
	})
	for _, f := range k.listed[listedInRun:] {
		k.tally(f.Finding)
	}
	k.listed = slices.Delete(k.listed, listedInRun, len(k.listed))
}

func (k *keeper) count(f output.Finding) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.tally(f)
}

func (k *keeper) tally(f output.Finding) {
	if k.tallies == nil {
		k.tallies = map[tallyKey]*tally{}
	}
	key := tallyKey{f.Path, f.Commit, f.Rule, f.Severity}
	t := k.tallies[key]
	if t == nil {
		t = &tally{first: f}
		k.tallies[key] = t
	}
	t.mixed = t.mixed || f.Subject() != t.first.Subject()
	if compare(&f, &t.first) < 0 {
		t.first = f
	}
	fingerprint, _ := strconv.ParseUint(f.Fingerprint, 16, 64) // always sixteen hexadecimal digits
	t.count += 1 + f.More
	t.sum += fingerprint * uint64(1+f.More)
}

// flush returns the findings that are listed, and one for each tally that the allow list does not pass.
func (k *keeper) flush(allow *allowList) []output.Finding {
	k.trim()
	found := slices.Grow(k.certain, len(k.listed)+len(k.tallies))
	for _, f := range k.listed {
		found = append(found, f.Finding)
	}
	for _, t := range k.tallies {
		if f := t.finding(); !allow.passes(f) {
			found = append(found, f)
		}
	}
	return found
}

func (t *tally) finding() output.Finding {
	f := t.first
	f.More = t.count - 1
	if f.More > 0 {
		rule := output.Rule{Check: f.Check, Name: f.Rule}
		f.Fingerprint = rule.Finding(f.Severity, f.Path, fmt.Sprint("tally ", t.count, t.sum), "").Fingerprint
		f.Message += ", and others that are too many to list"
	}
	if t.mixed {
		f.Value = ""
	}
	return f
}
