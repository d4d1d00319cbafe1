package drift

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"

	"pubcheck/internal/output"
)

// Status is the fate of a piece of text.
type Status string

// The fates of what was not found, from the least certain loss to the most.
const (
	Unchecked   Status = "unchecked"   // nothing is known
	Unreachable Status = "unreachable" // the page is gone
	Changed     Status = "changed"     // the text is nowhere on the page
)

// Seeker looks for the text that was published of one page.
type Seeker interface {
	// Search adds what a copy has, and counts what was new. After an error the rest is unchecked, unless it is a Loss.
	Search(ctx context.Context, page *Copy, archived bool) (found int, err error)
	// Complete reports whether nothing is left to look for.
	Complete() bool
}

// Loss is an error of a Seeker which means that the page is gone.
type Loss struct{ error }

// AsLoss marks an error as a Loss.
func AsLoss(err error) error { return Loss{err} }

// Outcome is the fate of all that a Seeker did not find.
type Outcome struct {
	Status Status
	Reason string
	Live   Status // before the web archive was asked
	// Archive is set if the web archive was asked. Capture names what was searched, or else Archive says why nothing was.
	Archive, Capture string
	Archived         int // how much the Seeker found there

	tryArchive bool
	found      int
}

// Search asks every source in turn, and then the web archive.
type Search struct {
	Sources []Source
	Wayback *Wayback // may be nil
	// Progress starts a bar, or returns nil.
	Progress func(label string, total int64) *output.Progress
}

// redactionMark matches what strip puts in the place of a key, an address or a login.
var redactionMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(?:secret|email|home|user)\]`) })

// Find is safe for concurrent use.
func (s *Search) Find(ctx context.Context, ask Ask, seeker Seeker) Outcome {
	certainty := []Status{"", Unchecked, Unreachable, Changed}
	var outcome Outcome
	for _, source := range s.Sources {
		got := follow(ctx, source.Get, ask, seeker, false)
		if slices.Index(certainty, got.Status) > slices.Index(certainty, outcome.Status) {
			outcome = got
		}
		if outcome.Status != "" && seeker.Complete() {
			return Outcome{Status: outcome.Status}
		}
	}
	if outcome.Status == "" {
		return Outcome{Status: Unchecked, Reason: "no source has such pages"}
	}
	if outcome.found == 0 && redactionMark().MatchString(ask.URL) {
		return Outcome{Status: Unchecked, Reason: "its URL was redacted, so it leads to another page or to none"}
	}
	if s.Wayback != nil && (outcome.Status != Unchecked || outcome.tryArchive) {
		outcome.Live = outcome.Status
		s.Wayback.rescue(ctx, ask, seeker, &outcome)
	}
	return outcome
}

// follow searches a page, and those that it leads on to by <meta refresh>.
func follow(ctx context.Context, get func(context.Context, Ask) *Copy, ask Ask, seeker Seeker, archived bool) Outcome {
	found := 0
	for refreshes := 0; ; refreshes++ {
		page := get(ctx, ask)
		if page == nil {
			return Outcome{}
		}
		outcome := searchCopy(ctx, page, seeker, archived)
		found += outcome.found
		outcome.found = found
		if seeker.Complete() || refreshes == maxRefreshes {
			return outcome
		}
		ask.URL = page.movedTo()
		if ask.URL == "" {
			return outcome
		}
	}
}

func searchCopy(ctx context.Context, page *Copy, seeker Seeker, archived bool) Outcome {
	if chooser, ok := seeker.(Chooser); ok && len(page.Candidates) > 0 {
		if chosen := chooser.Choose(page.Candidates); chosen != nil {
			page = chosen
		}
	}
	if page.Failure != "" {
		return Outcome{Status: page.Failure, Reason: page.Reason, tryArchive: page.tryArchive}
	}
	found, err := seeker.Search(ctx, page, archived)
	if _, lost := errors.AsType[Loss](err); lost {
		return Outcome{Status: Unreachable, Reason: err.Error()}
	} else if err != nil {
		return Outcome{Status: Unchecked, Reason: err.Error(), found: found}
	}
	if found == 0 && (page.Extracted == nil || page.Body != nil) {
		if obstacle := page.readable().obstacle(); obstacle != "" {
			return Outcome{Status: Unchecked, Reason: obstacle, tryArchive: true}
		}
	}
	return Outcome{Status: Changed, found: found}
}

// Chooser is a Seeker that can recognise its page by the text.
type Chooser interface {
	// Choose returns nil if none is the page.
	Choose(candidates []*Copy) *Copy
}
