package output

import (
	"cmp"
	"slices"
)

// Exit is a process's exit code.
type Exit int

// The exit codes of every command.
const (
	Passed     Exit = 0 // everything was examined and nothing failed
	Failure    Exit = 1 // something failed
	Unfinished Exit = 2 // nothing failed, but the job is not done
)

// Result is what checking a release, verifying it, or both gave.
type Result struct {
	Findings []Finding
	// Unread makes the run unfinished; Unverifiable fails it only under Strict.
	Unread       []Gap
	Figures      []Figure
	Unverifiable []Gap
	// Tables is what verify trace says of each printed table, for JSON.
	Tables any
	// Notes say what was out of scope, a line each.
	Notes []string
	// Secrets are values that Mask hides wherever they appear.
	Secrets []string
	// AllowedSecrets are named in every format.
	AllowedSecrets []AllowedSecret
	// NotMembers are the files whose own path has a "!", which elsewhere comes before a member of an archive.
	NotMembers []string

	// Prefix is the way from the root of the checkout, where CI services start their paths, to the folder.
	Prefix string

	// Scan is set when files were checked, and Verified when figures were.
	Scan     *Scan
	Verified bool
	// Strict makes warnings, unverifiable runs and uncovered figures fail.
	Strict bool
	// FiguresOptional lets a release pass that has nothing to verify.
	FiguresOptional bool
	Archive         *Archive
}

// Archive is the file that a release was packed into.
type Archive struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	BLAKE3 string `json:"blake3"`
}

// Scan counts the work of the checks.
type Scan struct {
	Files   int
	Bytes   int64
	History int // old files and messages
	Allowed int
}

// Add takes in the result of a further step.
func (r *Result) Add(other *Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Unread = append(r.Unread, other.Unread...)
	r.Figures = append(r.Figures, other.Figures...)
	r.Unverifiable = append(r.Unverifiable, other.Unverifiable...)
	r.Notes = append(r.Notes, other.Notes...)
	r.Secrets = append(r.Secrets, other.Secrets...)
	r.AllowedSecrets = append(r.AllowedSecrets, other.AllowedSecrets...)
	r.NotMembers = append(r.NotMembers, other.NotMembers...)
	r.Scan = cmp.Or(other.Scan, r.Scan)
	r.Verified = r.Verified || other.Verified
}

// Count returns how many findings have a severity, folded ones included.
func (r *Result) Count(severity Severity) int {
	count := 0
	for _, f := range r.Findings {
		if f.Severity == severity {
			count += 1 + f.More
		}
	}
	return count
}

// Tally returns how many figures have a status.
func (r *Result) Tally(status Status) int {
	count := 0
	for _, f := range r.Figures {
		if f.Status == status {
			count++
		}
	}
	return count
}

// Exit returns the verdict. Having examined nothing is never a pass.
func (r *Result) Exit() Exit {
	switch {
	case r.Count(Error)+r.Tally(Mismatch)+r.Tally(Failed) > 0,
		r.Strict && r.Count(Warning)+r.Tally(Uncovered)+len(r.Unverifiable) > 0:
		return Failure
	case len(r.Unread) > 0,
		r.Scan != nil && r.Scan.Files == 0,
		r.Verified && !r.FiguresOptional && r.Tally(OK)+r.Tally(Accepted) == 0,
		r.Scan == nil && !r.Verified:
		return Unfinished
	}
	return Passed
}

// Sort puts findings and gaps in an order that is the same on every run, and drops repeats.
func (r *Result) Sort() {
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		if order := cmp.Compare(a.Path, b.Path); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Check, b.Check), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Pointer, b.Pointer),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Fingerprint, b.Fingerprint), cmp.Compare(a.More, b.More))
	})
	r.Findings = slices.Compact(r.Findings)
	for _, gaps := range []*[]Gap{&r.Unread, &r.Unverifiable} {
		slices.SortFunc(*gaps, func(a, b Gap) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
		})
		*gaps = slices.Compact(*gaps)
	}
}
