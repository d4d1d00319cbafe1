package drift

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"sync"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
)

// If this many hosts all refuse the connection, a firewall of our own is the likelier cause.
const suspiciousRefusals = 3

type live struct {
	client   *fetch.Client
	wayback  *Wayback
	progress func(label string, total int64) *output.Progress

	languages map[string][]string // of each address
	pages     store
	recent    recentCopies

	lock     sync.Mutex
	witness  *url.URL        // the last page that answered, which can show that our own network still works
	vouched  map[string]bool // by silent host: whether the witness answered when it did not
	silences map[string]bool // by host: whether it refused the connection
}

// Live is the source of today's pages. URLs of captures are asked of the web archive.
func Live(client *fetch.Client, wayback *Wayback, progress func(label string, total int64) *output.Progress) Source {
	return &live{
		client: client, wayback: wayback, progress: progress,
		languages: map[string][]string{}, vouched: map[string]bool{}, silences: map[string]bool{},
	}
}

func (l *live) Name() string { return "the live pages" }
func (l *live) Close()       { l.pages.close() }

func (l *live) Want(ask Ask) {
	if !slices.Contains(l.languages[ask.URL], ask.Language) {
		l.languages[ask.URL] = append(l.languages[ask.URL], ask.Language)
	}
}

func (l *live) Load(ctx context.Context) ([]output.Gap, error) {
	addresses := slices.Sorted(maps.Keys(l.languages))
	progress := l.progress("Fetching "+output.Count(len(addresses), "page"), int64(len(addresses)))
	defer progress.Done()
	fetch.EachByHost(addresses, func(address string) {
		for _, language := range l.languages[address] {
			l.fetch(ctx, Ask{URL: address, Language: language})
		}
		progress.Add(1)
	})
	return nil, errors.Join(ctx.Err(), l.pages.failure())
}

func nameOf(ask Ask) string { return ask.Language + " " + ask.URL }

func (l *live) fetch(ctx context.Context, ask Ask) {
	entry := stored{Name: nameOf(ask)}
	page, isCapture := l.wayback.replay(ctx, ask.URL)
	if !isCapture {
		response, at, err := l.client.Get(ctx, ask.URL, ask.Language)
		page = ofResponse(response, at, err)
		_, silent := errors.AsType[fetch.Silence](err)

		l.lock.Lock()
		if silent {
			entry.SilentHost = at.Host
			l.silences[at.Host] = errors.Is(err, fetch.ErrRefused)
		} else if response.Status != 0 {
			l.witness = at
		}
		l.lock.Unlock()
		if silent {
			l.networkWorks(ctx, at.Host) // now, since an outage may be over when the page is searched
		}
	}
	entry.Failure, entry.Reason, entry.Archive = page.Failure, page.Reason, page.tryArchive
	entry.Response = fetch.Response{Body: page.Body, ContentType: page.ContentType}
	if page.At != nil {
		entry.At = page.At.String()
	}
	l.pages.put(entry)
}

// networkWorks reports whether a host's silence can be blamed on the host. The witness is asked again,
// since its answer may have come from the cache, or before our network failed.
func (l *live) networkWorks(ctx context.Context, silentHost string) bool {
	l.lock.Lock()
	works, known := l.vouched[silentHost]
	witness := l.witness
	fewRefused := len(l.silences) < suspiciousRefusals && slices.Contains(slices.Collect(maps.Values(l.silences)), true)
	l.lock.Unlock()
	switch {
	case known:
		return works
	case witness == nil:
		return fewRefused
	}
	works = l.client.Answers(ctx, witness)
	l.lock.Lock()
	defer l.lock.Unlock()
	l.vouched[silentHost] = works
	return works
}

func (l *live) Get(ctx context.Context, ask Ask) *Copy {
	return l.recent.get(nameOf(ask), func() *Copy {
		if !l.pages.has(nameOf(ask)) {
			l.fetch(ctx, ask) // a refresh leads here
		}
		entry, known := l.pages.get(nameOf(ask))
		switch {
		case !known:
			return Unknown("the page cannot be kept in the temporary folder")
		case entry.SilentHost != "" && !l.networkWorks(ctx, entry.SilentHost):
			return walled(entry.Reason + ", and no other host answered either; check your network")
		}
		at, _ := fetch.Resolve(nil, entry.At) // a failure has none
		return &Copy{
			Failure: entry.Failure, Reason: entry.Reason, tryArchive: entry.Archive,
			Body: entry.Response.Body, ContentType: entry.Response.ContentType, At: at,
		}
	})
}
