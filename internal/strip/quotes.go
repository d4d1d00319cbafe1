package strip

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/config"
	"pubcheck/internal/scan/passage"
	"pubcheck/internal/scan/private"
)

// maxPublished is how many letters of published text are held before the private texts are searched for them.
const maxPublished = 32 << 20

// placeSeparator joins a file and a pattern in the name of a published text. No path holds it.
const placeSeparator = "\x00"

// quotes finds passages of the private texts in what is published. That has few long texts, so those
// are indexed, and the private ones go by as a stream.
type quotes struct {
	run      *run
	harvest  private.Harvest
	paths    []string
	snippets func() (*passage.Index, error)

	mutex     sync.Mutex
	published *passage.Index
}

func newQuotes(r *run) *quotes {
	q := &quotes{run: r, harvest: private.Harvest{FS: r.raw, Rules: r.rules, Layout: r.Layout}, published: passage.NewIndex()}
	for _, j := range r.jobs {
		for _, s := range j.sources {
			if r.rulesFor(s.path).Removal() != nil || r.Layout.HoldsPages(s.path) {
				q.paths = append(q.paths, s.path)
			}
		}
	}
	q.snippets = sync.OnceValues(func() (*passage.Index, error) { return q.harvest.Snippets(r.ctx, q.paths) })
	return q
}

// add takes a text that a job publishes from a file, at a pattern if that is data. It is safe for concurrent use.
func (q *quotes) add(j *job, file, pattern string, text []byte) error {
	allows := func(entry config.Allow) bool { return allowsQuotes(entry, j.path) }
	if len(q.paths) == 0 || j.how.Quotes || slices.ContainsFunc(q.run.Config.Allow, allows) {
		return nil
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err := q.published.Add(file+placeSeparator+pattern, text); err != nil || q.published.Letters() < maxPublished {
		return err
	}
	return q.search()
}

// allowsQuotes leaves a file to the check, which can tell the allowed passages from the others.
func allowsQuotes(entry config.Allow, name string) bool {
	return entry.Check == "page-text" && (entry.Rule == "" || entry.Rule == "quoted") &&
		(len(entry.Files) == 0 || entry.Files.Match(name))
}

// search refuses the published texts so far if any quotes a private one, and forgets them.
func (q *quotes) search() error {
	published := q.published
	if published.Letters() == 0 {
		return nil
	}
	q.published = passage.NewIndex()
	published.Seal()
	var mutex sync.Mutex
	quoted := map[string]private.Place{} // by the place that quotes it
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range q.paths {
		group.Go(func() error {
			return q.harvest.Each(q.run.ctx, name, func(text private.Text) error {
				places, err := q.quoting(published, text.Text)
				mutex.Lock()
				defer mutex.Unlock()
				for _, place := range places {
					if first, known := quoted[place]; !known || text.Path < first.Path {
						quoted[place] = text.Place
					}
				}
				return err
			})
		})
	}
	return cmp.Or(group.Wait(), quotedError(quoted))
}

// quoting returns the places of the published texts that share a passage with a private one.
func (q *quotes) quoting(published *passage.Index, text []byte) (places []string, err error) {
	for _, match := range published.FindPlain(text) {
		snippets, err := q.snippets()
		if err != nil {
			return nil, err
		}
		if !snippets.Holds(match) {
			places = append(places, match.Source)
		}
	}
	return places, nil
}

// quotedError names each field once, with the first file in which it quotes, and each copied file.
func quotedError(quoted map[string]private.Place) error {
	var found []error
	var fields []string
	for _, place := range slices.Sorted(maps.Keys(quoted)) {
		file, pattern, _ := strings.Cut(place, placeSeparator)
		switch {
		case pattern == "":
			found = append(found, fmt.Errorf("%s quotes the private text at %s", file, quoted[place]))
		case !slices.Contains(fields, pattern):
			fields = append(fields, pattern)
			found = append(found, fmt.Errorf("%s: %s quotes the private text at %s", file, pattern, quoted[place]))
		}
	}
	if len(found) == 0 {
		return nil
	}
	remedy := "move such a file out of RAW"
	if len(fields) > 0 {
		remedy = fmt.Sprintf("add [%s] to seal, hash or drop", strings.Join(fields[:min(len(fields), maxListed)], ", "))
	}
	return fmt.Errorf("%w\n%s\nif you may publish the quotations, add to allow: {check: page-text, rule: quoted, files: FILE, reason: TEXT}",
		joinSome(found), remedy)
}
