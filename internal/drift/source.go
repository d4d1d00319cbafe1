package drift

import (
	"errors"
	"net/url"
	"path/filepath"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/study/extract"
	"pubcheck/internal/text/wtf8"
)

// Source gives the later state of pages. It is safe for concurrent use.
type Source interface {
	// open prepares to look up the pages of one snapshot by their url.
	open(snapshot study.Place) (lookup func(address string) later, unread *output.Gap)
}

// later is what a source knows of one page.
type later struct {
	failure    Status // Unreachable or Unchecked; empty if there is a page
	reason     string
	hostSilent bool

	text       string
	hashesOnly bool
	blocks     []study.Block // with hashesOnly, in place of the text
}

func unchecked(reason string) later { return later{failure: Unchecked, reason: reason} }

// fromResponse judges a response as the harvester would.
func fromResponse(response fetch.Response, at *url.URL, err error) later {
	if refusal, ok := errors.AsType[*fetch.NoVerdict](err); ok {
		return later{failure: Unchecked, reason: refusal.Reason, hostSilent: refusal.HostSilent}
	}
	if err == nil && !response.OK() {
		err = errors.New(fetch.StatusText(response.Status))
	}
	var text string
	if err == nil {
		text, err = extract.Response(response.Body, response.ContentType, at.Hostname())
	}
	switch {
	case errors.Is(err, extract.ErrTangled):
		return unchecked(err.Error())
	case err != nil:
		return later{failure: Unreachable, reason: err.Error()}
	}
	return later{text: text}
}

// pageSet is a source that has an entry for each of a study's addresses, whatever the task.
type pageSet map[string]later

func (set pageSet) open(study.Place) (func(string) later, *output.Gap) {
	return func(address string) later {
		if page, ok := set[address]; ok {
			return page
		}
		return unchecked("the snapshot changed during the run")
	}, nil
}

// Harvest is a later harvest, raw or stripped. Pages are matched by task and canonical URL.
func Harvest(folder *Folder) Source { return harvest{folder} }

type harvest struct{ *Folder }

// laterPage differs from study.Page in telling no text from empty text, and in keeping lone surrogates.
type laterPage struct {
	URL        string       `json:"url"`
	Status     string       `json:"status"`
	HTTPStatus int          `json:"httpStatus"`
	Text       *wtf8.String `json:"text"`
	Blocks     []struct {
		Start  int    `json:"start"`
		End    int    `json:"end"`
		Length *int   `json:"length"`
		Hash   string `json:"hash"`
		Blake3 string `json:"blake3"`
	} `json:"blocks"`
}

func (h harvest) open(snapshot study.Place) (func(string) later, *output.Gap) {
	all := func(reason string) func(string) later { return func(string) later { return unchecked(reason) } }
	name := ""
	for _, set := range h.study.Sets {
		// The later harvest may be filed under another set.
		if found := set.Snapshots[snapshot.Task]; found != "" && (name == "" || set.Name == snapshot.Set) {
			name = found
		}
	}
	if name == "" {
		return all("the later harvest has no snapshot of the task"), nil
	}
	var file struct {
		Pages []laterPage `json:"pages"`
	}
	if _, err := h.read(name, &file); err != nil {
		return all("the later snapshot cannot be read"), &output.Gap{Path: filepath.ToSlash(filepath.Join(h.dir, name)), Reason: err.Error()}
	}
	exact, canonical := map[string]laterPage{}, map[string]laterPage{}
	for _, page := range file.Pages {
		exact[page.URL], canonical[study.CanonicalURL(page.URL)] = page, page
	}
	return func(address string) later {
		page, ok := exact[address]
		if !ok {
			page, ok = canonical[study.CanonicalURL(address)]
		}
		if !ok {
			return unchecked("the later harvest lacks the page")
		}
		return page.later()
	}, nil
}

func (p laterPage) later() later {
	switch {
	case p.Status == "skipped":
		return later{failure: Unreachable, reason: "the later harvest skipped the page"}
	case p.Status != "ok" && p.Status != "" && p.HTTPStatus >= 300:
		return later{failure: Unreachable, reason: fetch.StatusText(p.HTTPStatus)}
	case p.Status != "ok" && p.Status != "":
		return later{failure: Unreachable, reason: "the later harvest could not get the page"}
	case p.Text != nil && (*p.Text != "" || len(p.Blocks) == 0): // some tools strip a text by emptying it
		return later{text: string(*p.Text)}
	case p.Blocks == nil:
		return unchecked("the later page has neither text nor blocks")
	}
	page := later{hashesOnly: true}
	for _, b := range p.Blocks {
		page.blocks = append(page.blocks, study.Block{Start: b.Start, End: b.End, Length: b.Length, Hash: b.Hash, Blake3: b.Blake3})
	}
	return page
}
