package drift

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/drift/warc"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// capture is the last usable record of one URL.
type capture struct {
	head fetch.Response // without its body
	page *later         // nil for a redirect, and until the body is known to be wanted
}

type archive struct {
	captures map[string]capture // by key
	spelling map[string]string  // canonical URL to key
	wanted   map[string]bool    // canonical URLs whose bodies are extracted
}

// WARC reads the pages of the addresses from a WARC file. Damage past its first record is a gap.
func WARC(ctx context.Context, name string, addresses []string) (Source, []output.Gap, error) {
	a := &archive{wanted: map[string]bool{}}
	for _, address := range addresses {
		if target, err := fetch.Resolve(nil, address); err == nil {
			a.wanted[study.CanonicalURL(key(target))] = true
		}
	}
	// A page may be recorded before the redirect that leads to it; a second pass then reads its body.
	var pages pageSet
	var damage error
	for pass, complete := 0, false; pass < 2 && !complete; pass++ {
		if damage = a.read(ctx, name); damage != nil && len(a.captures) == 0 {
			return nil, nil, unusableWARC(name, damage)
		}
		pages, complete = a.resolve(addresses)
	}
	if damage != nil {
		return pages, []output.Gap{{Path: filepath.ToSlash(name), Reason: damage.Error()}}, nil
	}
	return pages, nil, nil
}

func unusableWARC(name string, err error) error {
	if errors.Is(err, warc.ErrNotWARC) {
		return fmt.Errorf("%s %w\n--against takes a harvest's folder, or a WARC file, plain or gzip", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// key spells a URL the same way whichever crawler escaped it.
func key(target *url.URL) string {
	return target.Scheme + "://" + target.Host + fetch.NormalizeEscapes(target.RequestURI())
}

func (a *archive) read(ctx context.Context, name string) error {
	a.captures, a.spelling = map[string]capture{}, map[string]string{}
	content, err := unwrap.OpenFile(os.Open(name))
	if err != nil {
		return ospath.Cause(err)
	}
	defer func() { _ = content.Close() }()
	return warc.Each(content, func(record warc.Record) error {
		if target, err := fetch.Resolve(nil, record.URI("WARC-Target-URI")); err == nil {
			a.add(record, target)
		}
		return ctx.Err()
	})
}

func (a *archive) add(record warc.Record, target *url.URL) {
	kind := record.Header.Get("WARC-Type")
	if kind != "response" && kind != "revisit" {
		return
	}
	name := key(target)
	canonical := study.CanonicalURL(name)
	entry := a.capture(record, target, a.wanted[canonical])
	if _, known := a.captures[name]; known && entry.page != nil && entry.page.failure == Unchecked {
		return // a record that tells nothing does not replace one that does
	}
	a.captures[name], a.spelling[canonical] = entry, name
	if entry.head.Redirects() && a.wanted[canonical] {
		if next, err := fetch.Resolve(target, entry.head.Location); err == nil {
			a.wanted[study.CanonicalURL(key(next))] = true
		}
	}
}

func (a *archive) capture(record warc.Record, target *url.URL, wanted bool) capture {
	unusable := func(reason string) capture { return capture{page: new(unchecked(reason))} }
	reply, err := record.Response() //nolint:bodyclose // closing would read the rest, which warc.Each skips anyway
	if err != nil {
		return unusable("the WARC record holds no HTTP response")
	}
	entry := capture{head: fetch.Head(reply)}
	switch {
	case entry.head.Redirects() || !wanted:
		return entry
	case entry.head.Status == 429 || entry.head.Status == 304 || entry.head.Status == 206:
		return unusable("the WARC holds only " + fetch.StatusText(entry.head.Status))
	case !entry.head.OK():
	case record.Header.Get("WARC-Type") == "revisit":
		return a.revisit(record)
	case record.Header.Get("WARC-Truncated") != "" || record.Header.Get("WARC-Segment-Number") != "":
		return unusable("the WARC holds only a part of the page")
	}
	response := entry.head
	if response.OK() {
		if response.Body, err = fetch.Body(reply); errors.Is(err, io.ErrUnexpectedEOF) {
			return unusable("the WARC holds only a part of the page")
		} else if err != nil && !errors.Is(err, fetch.ErrTooLarge) {
			return unusable("the page's encoding in the WARC is damaged")
		}
	}
	entry.page = new(fromResponse(response, target, err))
	return entry
}

// revisit stands for a page that the crawler had stored already, perhaps in another file.
func (a *archive) revisit(record warc.Record) capture {
	if earlier, err := fetch.Resolve(nil, record.URI("WARC-Refers-To-Target-URI")); err == nil {
		a.wanted[study.CanonicalURL(key(earlier))] = true
		if entry, ok := a.captures[key(earlier)]; ok {
			return entry
		}
	}
	return capture{page: new(unchecked("the WARC holds only a revisit record, without the page"))}
}

// resolve follows each address through the records. It is not complete if a body was passed over.
func (a *archive) resolve(addresses []string) (pages pageSet, complete bool) {
	pages, complete = pageSet{}, true
	for _, address := range addresses {
		var last capture
		visited := map[string]bool{}
		_, _, err := fetch.Follow(address, func(target *url.URL) (fetch.Response, error) {
			name := key(target)
			canonical := study.CanonicalURL(name)
			a.wanted[canonical] = true
			if _, exact := a.captures[name]; !exact && !visited[a.spelling[canonical]] {
				name = a.spelling[canonical]
			}
			var known bool
			if last, known = a.captures[name]; !known {
				return fetch.Response{}, &fetch.NoVerdict{Reason: "the WARC lacks the page"}
			}
			visited[name] = true
			return last.head, nil
		})
		switch {
		case err != nil:
			pages[address] = fromResponse(fetch.Response{}, nil, err)
		case last.page == nil:
			pages[address], complete = unchecked("the WARC lacks the page"), false
		default:
			pages[address] = *last.page
		}
	}
	return pages, complete
}
