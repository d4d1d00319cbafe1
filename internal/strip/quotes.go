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
	"pubcheck/internal/data/yaml"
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
	run          *run
	harvest      private.Harvest
	paths, ruled []string // the files that hold private texts; those in which rules name some
	snippets     func() (*passage.Index, error)

	adding              sync.Mutex
	published, searched *passage.Index

	noting sync.Mutex
	quoted map[string]private.Place // by the name of the text that quotes it
}

func newQuotes(r *run) *quotes {
	q := &quotes{
		run: r, harvest: private.Harvest{FS: r.raw, Rules: r.rules, Layout: r.Layout},
		published: passage.NewIndex(), quoted: map[string]private.Place{},
	}
	for _, j := range r.jobs {
		for _, s := range j.sources {
			isRuled := r.rulesFor(s.path).Removal() != nil || r.rules.Enters(s.path)
			if isRuled {
				q.ruled = append(q.ruled, s.path)
			}
			if isRuled || j.how.HoldsPages {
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
	if len(q.paths) == 0 || j.how.HoldsPages || slices.ContainsFunc(q.run.Config.Allow, allows) {
		return nil
	}
	q.adding.Lock()
	defer q.adding.Unlock()
	if err := q.published.Add(file+placeSeparator+pattern, text); err != nil || q.published.Letters() < maxPublished {
		return err
	}
	q.seal()
	return q.search(q.paths)
}

// allowsQuotes leaves a file to the check, which can tell the allowed passages from the others.
func allowsQuotes(entry config.Allow, name string) bool {
	return entry.Check == "page-text" && (entry.Rule == "" || entry.Rule == "quoted") &&
		(len(entry.Files) == 0 || entry.Files.Match(name))
}

// seal ends the gathering of published texts, and makes them the ones that are searched for.
func (q *quotes) seal() {
	q.searched, q.published = q.published, passage.NewIndex()
	q.searched.Seal()
}

// search reads the private texts of some files, and refuses what was found to quote any so far.
func (q *quotes) search(paths []string) error {
	if q.searched.Letters() == 0 {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range paths {
		group.Go(func() error { return q.harvest.Each(q.run.ctx, name, q.compare) })
	}
	return cmp.Or(group.Wait(), quotedError(q.quoted))
}

// compare notes the published texts that share a passage with a private one. It is safe for concurrent use.
func (q *quotes) compare(text private.Text) error {
	if q.searched.Letters() == 0 {
		return nil
	}
	for _, match := range q.searched.FindPlain(text.Text) {
		snippets, err := q.snippets()
		if err != nil {
			return err
		}
		if !snippets.Holds(match) {
			q.note(match.Source, text.Place)
		}
	}
	return nil
}

func (q *quotes) note(published string, place private.Place) {
	q.noting.Lock()
	defer q.noting.Unlock()
	if first, known := q.quoted[published]; !known || place.Path < first.Path {
		q.quoted[published] = place
	}
}

// quotedError names each field once, with the first file in which it quotes, and each copied file.
func quotedError(quoted map[string]private.Place) error {
	var found []error
	var fields, files []string
	for _, place := range slices.Sorted(maps.Keys(quoted)) {
		file, pattern, _ := strings.Cut(place, placeSeparator)
		files = append(files, file)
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
	files = slices.Compact(files)
	return fmt.Errorf("%w\n%s\nif you may publish the quotations, add to pubcheck.yaml: "+
		"allow: [{check: page-text, rule: quoted, files: %s, reason: TEXT}]",
		joinSome(found), remedy, yaml.Scalars(files[:min(len(files), maxListed)]))
}
