package drift

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
)

// Live fetches the addresses, and is the source of their pages.
func Live(ctx context.Context, client *fetch.Client, addresses []string, progress *output.Progress) Source {
	pages := pageSet{}
	var lock sync.Mutex
	fetch.EachByHost(addresses, func(address string) {
		page := fromResponse(client.Get(ctx, address))
		progress.Add(1)
		lock.Lock()
		defer lock.Unlock()
		pages[address] = page
	})
	return pages
}

// WaybackURL is where the Internet Archive serves its captures.
const WaybackURL = "https://web.archive.org/web"

// Wayback is a web archive that serves unaltered captures at URL/TIMESTAMPid_/PAGE, redirecting to
// the nearest one that it has.
type Wayback struct {
	Client *fetch.Client
	URL    string
}

// capture also returns the capture's day, if the archive gives it.
func (w *Wayback) capture(ctx context.Context, address string, near time.Time) (page later, day string) {
	original, err := fetch.Resolve(nil, address)
	if err != nil {
		return unchecked(err.Error()), ""
	}
	response, at, err := w.Client.Get(ctx, strings.TrimRight(w.URL, "/")+"/"+near.UTC().Format("20060102150405")+"id_/"+original.String())
	if err == nil {
		// The archive replays redirects, and the site rules of extraction go by where those end.
		if _, last, ok := strings.Cut(at.RequestURI(), "id_/"); ok {
			if final, err := fetch.Resolve(nil, last); err == nil {
				original = final
			}
		}
	}
	if captured, err := http.ParseTime(response.Captured); err == nil {
		day = captured.Format(time.DateOnly)
	}
	return fromResponse(response, original, err), day
}
