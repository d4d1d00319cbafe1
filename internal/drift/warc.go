package drift

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/files/warc"
	"pubcheck/internal/output"
)

// File is one file of a source.
type File struct {
	Path string
	Open func() (io.ReadCloser, error)
}

// Canonical gives one spelling to URLs that name the same page.
type Canonical func(address string) string

// warcFiles are one crawl: a redirect in one file may lead to a page in another.
type warcFiles struct {
	name      string
	files     []File
	canonical Canonical
	pages     store
	recent    recentCopies

	wanted   map[uint64]bool // the loose names of the pages to keep
	searched map[uint64]bool // those that an earlier pass has seen every record of
	added    []string        // the loose names that records of this pass have led to
}

// WARC is the source of some WARC files. The last usable response for a URL counts.
func WARC(name string, files []File, canonical Canonical) Source {
	return &warcFiles{name: name, files: files, canonical: canonical, wanted: map[uint64]bool{}}
}

func (w *warcFiles) Name() string { return w.name }
func (w *warcFiles) Close()       { w.pages.close() }

// exactName spells a URL the same way whichever crawler escaped it.
func exactName(target *url.URL) string {
	return target.Scheme + "://" + target.Host + fetch.NormalizeEscapes(target.RequestURI())
}

// looseName is for a page that was recorded under another scheme or spelling.
func (w *warcFiles) looseName(target *url.URL) string {
	_, name, _ := strings.Cut(w.canonical(exactName(target)), "://")
	return name
}

func (w *warcFiles) Want(ask Ask) {
	if target, err := fetch.Resolve(nil, ask.URL); err == nil {
		w.wanted[hashName(w.looseName(target))] = true
	}
}

func (w *warcFiles) wantAlso(base *url.URL, address string) {
	target, err := fetch.Resolve(base, address)
	if address == "" || err != nil {
		return
	}
	if name := w.looseName(target); !w.wanted[hashName(name)] {
		w.wanted[hashName(name)], w.added = true, append(w.added, name)
	}
}

// Load reads the files again for as long as a page may have been recorded before the redirect that leads to it.
func (w *warcFiles) Load(ctx context.Context) (unread []output.Gap, err error) {
	for pass, missing := 0, true; missing && pass <= fetch.MaxRedirects; pass++ {
		wantedThroughout := maps.Clone(w.wanted)
		unread, w.added = nil, nil
		for _, file := range w.files {
			records, err := w.read(ctx, file)
			switch {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case errors.Is(err, warc.ErrNotWARC) && len(w.files) == 1:
				return nil, fmt.Errorf("%s %w\n--against takes a WARC file, or a folder of them, of saved pages or of a later harvest", file.Path, err)
			case err != nil && records == 0 && len(w.files) == 1:
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			case err != nil:
				unread = append(unread, output.Gap{Path: file.Path, Reason: err.Error()})
			}
		}
		w.searched, missing = wantedThroughout, false
		for _, name := range w.added {
			missing = missing || !w.pages.has(name)
		}
	}
	w.wanted, w.searched, w.added = nil, nil, nil
	return unread, w.pages.failure()
}

func (w *warcFiles) read(ctx context.Context, file File) (records int, err error) {
	content, err := unwrap.OpenFile(file.Open())
	if err != nil {
		return 0, ospath.Cause(err)
	}
	defer func() { _ = content.Close() }()
	err = warc.Each(content, func(record warc.Record) error {
		records++
		if target, err := fetch.Resolve(nil, record.URI("WARC-Target-URI")); err == nil {
			w.add(record, target)
		}
		return ctx.Err()
	})
	return records, err
}

func (w *warcFiles) add(record warc.Record, target *url.URL) {
	loose := w.looseName(target)
	if !w.wanted[hashName(loose)] || w.searched[hashName(loose)] {
		return
	}
	response, reason, holdsPage := responseOf(record)
	entry := stored{Name: exactName(target), Response: response}
	page := ofResponse(response, target, nil)
	if reason != "" {
		entry.Failure, entry.Reason = Unchecked, reason
	}
	// A crawl that asks again and is turned away does not undo the page that it got.
	tellsNothing := func() bool {
		isPassing := response.Status >= http.StatusInternalServerError
		return reason != "" || isPassing || page.Failure == Unchecked || response.OK() && page.readable().isWall()
	}
	if !holdsPage || w.pages.has(entry.Name) && tellsNothing() {
		return
	}
	if w.pages.has(loose) && (response.Redirects() || tellsNothing()) {
		w.pages.put(entry)
	} else {
		w.pages.put(entry, loose)
	}
	if response.Redirects() {
		w.wantAlso(target, response.Location)
	}
	w.wantAlso(target, page.movedTo())
}

// responseOf gives a reason in place of a response that is of no use.
func responseOf(record warc.Record) (response fetch.Response, reason string, holdsPage bool) {
	const partOnly = "the WARC holds only a part of the page"
	var reply *http.Response
	var err error
	switch record.Header.Get("WARC-Type") {
	case "response":
		reply, err = record.Response() //nolint:bodyclose // closing would read the rest, which warc.Each skips anyway
	case "resource", "conversion": // a page or its text, without HTTP
		header := http.Header{"Content-Type": record.Header["Content-Type"]}
		reply = &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(record.Block)}
	case "revisit": // the crawler had stored the page already
		if earlier := record.URI("WARC-Refers-To-Target-URI"); earlier != "" && earlier != record.URI("WARC-Target-URI") {
			return fetch.Response{Status: http.StatusFound, Location: earlier}, "", true
		}
		return response, "the WARC holds only a revisit record, without the page", true
	default:
		return response, "", false
	}
	if err != nil {
		return response, "the WARC record holds no HTTP response", true
	}
	response = fetch.Head(reply)
	switch {
	case response.Status == http.StatusNotModified || response.Status == http.StatusPartialContent:
		return response, "the WARC holds only " + fetch.StatusText(response.Status), true
	case !response.NeedsBody():
		return response, "", true
	case record.Header.Get("WARC-Truncated") != "" || record.Header.Get("WARC-Segment-Number") != "":
		return response, partOnly, true
	}
	response.Body, err = fetch.Body(reply)
	switch {
	case err == nil || !response.OK():
		return response, "", true
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fetch.Response{}, partOnly, true
	case errors.Is(err, fetch.ErrTooLarge):
		return fetch.Response{}, err.Error(), true
	}
	return fetch.Response{}, "the page's encoding in the WARC is damaged", true
}

func (w *warcFiles) Get(_ context.Context, ask Ask) *Copy {
	return w.recent.get(ask.URL, func() *Copy {
		visited := map[string]bool{}
		return ofResponse(fetch.Follow(ask.URL, fetch.MaxRedirects, func(target *url.URL) (fetch.Response, error) {
			entry, known := w.pages.get(exactName(target))
			if !known {
				entry, known = w.pages.get(w.looseName(target))
				known = known && !visited[entry.Name] // a redirect that adds a slash does not lead to itself
			}
			visited[entry.Name] = true
			switch {
			case !known:
				return fetch.Response{}, &fetch.NoVerdict{Reason: "the WARC lacks the page"}
			case entry.Failure != "":
				return fetch.Response{}, &fetch.NoVerdict{Reason: entry.Reason}
			}
			return entry.Response, nil
		}))
	})
}
