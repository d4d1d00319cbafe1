package drift

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"pubcheck/internal/drift/fetch"
)

// WaybackURL is where the Internet Archive serves its captures.
const WaybackURL = "https://web.archive.org/web"

// Wayback is a web archive that serves unaltered captures at URL/TIMESTAMPid_/PAGE, redirecting to
// the nearest one that it has.
type Wayback struct {
	Client *fetch.Client
	URL    string
	Near   time.Time // for pages that do not say when they were fetched; may be zero
}

var capturePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/(\d{1,14})(?:[a-z]{2}_)?/(.+)`) })

// capture gives the page nearest to a timestamp, and the capture's name if the archive has one.
func (w *Wayback) capture(ctx context.Context, address, timestamp string) (page *Copy, name string) {
	original, err := fetch.Resolve(nil, address)
	if err != nil {
		return Gone(err.Error()), ""
	}
	response, at, err := w.Client.Get(ctx, strings.TrimRight(w.URL, "/")+"/"+timestamp+"id_/"+original.String(), "")
	// Every capture has Memento-Datetime, also that of an error. Any other reply is the archive's own.
	switch {
	case err != nil:
		return Unknown("the archive did not answer: " + err.Error()), ""
	case response.Captured != "":
	case response.Status == http.StatusNotFound:
		return Gone("no capture: " + fetch.StatusText(response.Status)), ""
	case response.Status == http.StatusForbidden, response.OK() && bytes.Contains(response.Body, []byte("excluded")):
		return Gone("no capture: the archive does not show the page"), ""
	case response.OK():
		return Unknown("the archive answered with a page of its own, as it does when it is offline"), ""
	default:
		return Unknown("the archive did not answer: " + fetch.StatusText(response.Status)), ""
	}
	// The archive replays redirects, and a page is read by where those end.
	if _, last, ok := strings.Cut(at.RequestURI(), "id_/"); ok {
		final, _ := fetch.Resolve(nil, last)
		original = cmp.Or(final, original)
	}
	name = "an undated capture"
	if captured, err := http.ParseTime(response.Captured); err == nil {
		name = "the capture of " + captured.Format(time.DateOnly)
	}
	return ofResponse(response, original, nil), name
}

// replay gets an address that is itself one of the archive's, without the archive's toolbar and rewritten links.
func (w *Wayback) replay(ctx context.Context, address string) (page *Copy, isCapture bool) {
	_, archive, _ := strings.Cut(strings.TrimRight(w.URL, "/"), "://")
	_, address, _ = strings.Cut(address, "://")
	rest, inArchive := strings.CutPrefix(address, archive)
	match := capturePath().FindStringSubmatch(rest)
	if !inArchive || match == nil {
		return nil, false
	}
	if !strings.Contains(match[2], ":/") {
		match[2] = "http://" + match[2]
	}
	page, _ = w.capture(ctx, match[2], match[1])
	page.tryArchive = false
	return page, true
}

// firstCrawl is before every capture.
var firstCrawl = time.Date(1996, 1, 1, 0, 0, 0, 0, time.UTC)

// rescue searches the capture nearest to the day on which the page was fetched. If nobody knows that, it
// searches the newest, which has often lost what the live page has, and then the oldest.
func (w *Wayback) rescue(ctx context.Context, ask Ask, seeker Seeker, outcome *Outcome) {
	day := cmp.Or(ask.Fetched, w.Near)
	if !day.IsZero() {
		w.rescueNear(ctx, day, ask, seeker, outcome)
		return
	}
	isCaptured := w.rescueNear(ctx, time.Now().Truncate(24*time.Hour), ask, seeker, outcome)
	if !isCaptured || seeker.Complete() {
		return
	}
	oldest := *outcome
	w.rescueNear(ctx, firstCrawl, ask, seeker, &oldest)
	if oldest.Archived > outcome.Archived || oldest.Status == Unchecked {
		*outcome = oldest
	}
}

// rescueNear tries the page's URL, and then the one that it had led to. A loss stands only if the archive has answered.
func (w *Wayback) rescueNear(ctx context.Context, day time.Time, ask Ask, seeker Seeker, outcome *Outcome) (isCaptured bool) {
	timestamp := day.UTC().Format("20060102150405")
	for _, address := range slices.Compact([]string{ask.URL, cmp.Or(ask.FinalURL, ask.URL)}) {
		var name string
		got := follow(ctx, func(ctx context.Context, ask Ask) (page *Copy) {
			page, name = w.capture(ctx, ask.URL, timestamp)
			return page
		}, Ask{URL: address}, seeker, true)
		outcome.Archived, isCaptured = outcome.Archived+got.found, isCaptured || name != ""
		if got.Status == Changed {
			outcome.Archive, outcome.Capture = "", name
			break
		}
		outcome.Archive = got.Reason
		if name != "" {
			outcome.Archive = name + ": " + got.Reason
		}
		if got.Status == Unchecked {
			outcome.Status = Unchecked
		}
	}
	return isCaptured
}
