package blocks

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"sync"

	"pubcheck/internal/drift"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// Harvest is a later harvest, raw or stripped, as a source for a study. Pages are matched by task and canonical URL.
func Harvest(name string, published, later *Folder) drift.Source {
	return &harvest{name: name, published: published, later: later}
}

type harvest struct {
	name             string
	published, later *Folder

	lock      sync.Mutex
	snapshots map[string]func() laterSnapshot // by published file, while a task is at work
	unread    []output.Gap
}

// extracted is a later harvest's page: its text, or only the hashes of its blocks.
type extracted struct {
	text       string
	hashesOnly bool
	blocks     []study.Block
}

func (h *harvest) Name() string                               { return h.name }
func (h *harvest) Want(drift.Ask)                             {}
func (h *harvest) Load(context.Context) ([]output.Gap, error) { return nil, nil }
func (h *harvest) Close()                                     {}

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

// laterSnapshot has a task's pages by their URL, exact and canonical, or else the reason why it has none.
type laterSnapshot struct {
	exact, canonical map[string]laterPage
	failure          string
}

func (h *harvest) Get(_ context.Context, ask drift.Ask) *drift.Copy {
	place := h.published.study.Locate(ask.File)
	if place.Kind != study.SnapshotFile {
		return nil
	}
	h.lock.Lock()
	if h.snapshots == nil {
		h.snapshots = map[string]func() laterSnapshot{}
	}
	load, known := h.snapshots[ask.File]
	if !known {
		load = sync.OnceValue(func() laterSnapshot { return h.read(place) })
		h.snapshots[ask.File] = load
	}
	h.lock.Unlock()

	snapshot := load()
	page, known := snapshot.exact[ask.URL]
	if !known {
		page, known = snapshot.canonical[study.CanonicalURL(ask.URL)]
	}
	if !known {
		return drift.Unknown(cmp.Or(snapshot.failure, "the later harvest lacks the page"))
	}
	return page.copy()
}

// release frees the later pages of a published file, and hands over the gaps that have come up.
func (h *harvest) release(file string) (unread []output.Gap) {
	h.lock.Lock()
	defer h.lock.Unlock()
	delete(h.snapshots, file)
	unread, h.unread = h.unread, nil
	return unread
}

func (h *harvest) read(snapshot study.Place) laterSnapshot {
	name := ""
	for _, set := range h.later.study.Sets {
		// The later harvest may be filed under another set.
		if found := set.Snapshots[snapshot.Task]; found != "" && (name == "" || set.Name == snapshot.Set) {
			name = found
		}
	}
	if name == "" {
		return laterSnapshot{failure: "the later harvest has no snapshot of the task"}
	}
	var file struct {
		Pages []laterPage `json:"pages"`
	}
	if _, err := h.later.read(name, &file); err != nil {
		h.lock.Lock()
		defer h.lock.Unlock()
		h.unread = append(h.unread, output.Gap{Path: filepath.ToSlash(filepath.Join(h.later.dir, name)), Reason: err.Error()})
		return laterSnapshot{failure: "the later snapshot cannot be read"}
	}
	later := laterSnapshot{exact: map[string]laterPage{}, canonical: map[string]laterPage{}}
	for _, page := range file.Pages {
		later.exact[page.URL], later.canonical[study.CanonicalURL(page.URL)] = page, page
	}
	return later
}

func (p laterPage) copy() *drift.Copy {
	failed := p.Status != "ok" && p.Status != ""
	switch {
	case p.Status == "skipped":
		return drift.Gone("the later harvest skipped the page")
	case failed && p.HTTPStatus >= http.StatusMultipleChoices:
		return drift.OfStatus(p.HTTPStatus)
	case failed:
		return drift.Gone("the later harvest could not get the page")
	case p.Text != nil && (*p.Text != "" || len(p.Blocks) == 0): // some tools strip a text by emptying it
		return &drift.Copy{Body: []byte(*p.Text), ContentType: "text/plain; charset=utf-8", Extracted: extracted{text: string(*p.Text)}}
	case p.Blocks == nil:
		return drift.Unknown("the later page has neither text nor blocks")
	}
	page := extracted{hashesOnly: true}
	for _, b := range p.Blocks {
		page.blocks = append(page.blocks, study.Block{Start: b.Start, End: b.End, Length: b.Length, Hash: b.Hash, Blake3: b.Blake3})
	}
	return &drift.Copy{Extracted: page}
}
