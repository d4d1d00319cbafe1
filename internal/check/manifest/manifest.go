// Package manifest checks a release against the BLAKE3SUMS that it was packed with.
package manifest

import (
	"pubcheck/internal/check"
	"pubcheck/internal/files/pack"
)

// New returns the check, which reports changed, missing and extra files. It passes a folder without a manifest.
// Files whose sums are known are not read again.
func New(known map[string]pack.Sum) check.Check {
	return check.Check{Rules: pack.Rules(), Start: func(release *check.Release) (check.Examiner, error) {
		return check.Examiner{Finish: func() {
			if !release.Whole {
				return
			}
			findings, unread := pack.Compare(release.Files, known)
			for _, finding := range findings {
				release.Report(finding)
			}
			for _, gap := range unread {
				release.Unread(gap.Path, gap.Reason)
			}
		}}, nil
	}}
}
