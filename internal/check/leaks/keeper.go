package leaks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
)

// Past these numbers findings are counted and not listed, so memory stays bounded.
const (
	repeatsInPart = 1000  // after so many findings, a value that comes again is counted on its first
	valuesInPart  = 2000  // different values of one rule
	listedInRun   = 20000 // each file's first findings are the last to go
)

// ranked is a finding, and how many of its rule came before it in its part.
type ranked struct {
	output.Finding
	rank int
}

// tally stands for the findings of one rule in one file that are not listed. Its fingerprint
// depends on all of their values, so allowing it lets no other value pass.
type tally struct {
	first output.Finding
	count int
	sum   uint64 // of the fingerprints; a sum does not depend on the order of the files' parts
}

type tallyKey struct {
	path, commit, rule string
	severity           output.Severity
}

// keeper gathers the findings of a run. What it lists does not depend on the order of their arrival.
type keeper struct {
	allowed map[string]bool // the fingerprints of the allow list, which must never be tallied
	listAll bool

	mu      sync.Mutex
	listed  []ranked
	exempt  []output.Finding
	tallies map[tallyKey]*tally
}

func newKeeper(cfg *config.Config) *keeper {
	k := &keeper{allowed: map[string]bool{}, tallies: map[tallyKey]*tally{}}
	for _, entry := range cfg.Allow {
		k.allowed[strings.ToLower(entry.Fingerprint)] = true
	}
	return k
}

// partFindings gathers the findings of one part, in the order of the text.
type partFindings struct {
	*keeper
	commit string

	found  []ranked
	firsts map[string]int // by fingerprint, in found
	counts map[string]*ruleCount
}

type ruleCount struct{ findings, values int }

func (p *partFindings) add(f output.Finding) {
	if p.firsts == nil {
		p.firsts, p.counts = map[string]int{}, map[string]*ruleCount{}
	}
	f.Commit = p.commit
	count := p.counts[f.Rule]
	if count == nil {
		count = new(ruleCount)
		p.counts[f.Rule] = count
	}
	value := f.Fingerprint + string(f.Severity)
	first, seen := p.firsts[value]
	allowed := p.allowed[f.Fingerprint]
	switch {
	case seen && (allowed || count.findings >= repeatsInPart):
		p.found[first].More++
		return
	case !seen && !allowed && !p.listAll && count.values >= valuesInPart:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.tally(f)
		return
	case !seen:
		p.firsts[value] = len(p.found)
	}
	p.found = append(p.found, ranked{f, count.findings})
	if !allowed {
		if count.findings++; !seen {
			count.values++
		}
	}
}

func (p *partFindings) close() {
	if len(p.found) == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.found {
		if p.allowed[f.Fingerprint] {
			p.exempt = append(p.exempt, f.Finding)
		} else {
			p.listed = append(p.listed, f)
		}
	}
	if len(p.listed) > listedInRun*3/2 {
		p.trim()
	}
}

func compare(a, b *output.Finding) int {
	return cmp.Or(
		strings.Compare(a.Path, b.Path), strings.Compare(a.Commit, b.Commit), a.Line-b.Line, a.Column-b.Column,
		strings.Compare(a.Fingerprint, b.Fingerprint), strings.Compare(a.Message, b.Message), a.More-b.More,
	)
}

func (k *keeper) trim() {
	if k.listAll || len(k.listed) <= listedInRun {
		return
	}
	slices.SortFunc(k.listed, func(a, b ranked) int {
		if a.rank != b.rank {
			return a.rank - b.rank
		}
		return compare(&a.Finding, &b.Finding)
	})
	for _, f := range k.listed[listedInRun:] {
		k.tally(f.Finding)
	}
	k.listed = slices.Delete(k.listed, listedInRun, len(k.listed))
}

func (k *keeper) tally(f output.Finding) {
	key := tallyKey{f.Path, f.Commit, f.Rule, f.Severity}
	t := k.tallies[key]
	if t == nil {
		t = &tally{first: f}
		k.tallies[key] = t
	} else if compare(&f, &t.first) < 0 {
		t.first = f
	}
	fingerprint, _ := strconv.ParseUint(f.Fingerprint, 16, 64) // always sixteen hexadecimal digits
	t.count += 1 + f.More
	t.sum += fingerprint * uint64(1+f.More)
}

func (k *keeper) flush(report func(output.Finding)) {
	k.trim()
	for _, f := range k.listed {
		report(f.Finding)
	}
	for _, f := range k.exempt {
		report(f)
	}
	for _, t := range k.tallies {
		f := t.first
		if f.More = t.count - 1; f.More > 0 {
			rule := output.Rule{Check: f.Check, Name: f.Rule}
			f.Fingerprint = rule.Finding(f.Severity, f.Path, fmt.Sprint("tally ", t.count, t.sum), "").Fingerprint
			f.Message += ", and others that are too many to list"
		}
		report(f)
	}
}
