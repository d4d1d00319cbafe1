package release

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/drift"
	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/study/blocks"
)

func (r *driftRun) openSources() error {
	for _, against := range r.Against {
		info, err := os.Stat(against)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return MissingPath(against)
		case err != nil:
		case info.IsDir():
			err = r.addFolder(against)
		case info.Mode().IsRegular():
			file := drift.File{Path: filepath.ToSlash(against), Open: func() (io.ReadCloser, error) { return os.Open(against) }}
			r.add(drift.WARC("the WARC file "+quotedName(against), []drift.File{file}, study.CanonicalURL))
		default:
			err = fmt.Errorf("%s is neither a folder nor a regular file\nsave the WARC to a file, since it may be read twice", against)
		}
		if err != nil {
			return err
		}
	}
	if r.Fetch {
		return r.addLive()
	}
	return nil
}

func (r *driftRun) add(source drift.Source) {
	r.search.Sources, r.closers = append(r.search.Sources, source), append(r.closers, source.Close)
}

func quotedName(name string) string { return "“" + filepath.Base(name) + "”" }

// addFolder takes all that a folder holds: a later harvest, WARC files and saved pages.
func (r *driftRun) addFolder(dir string) error {
	files, err := r.openFolder(dir, "the later pages")
	if err != nil {
		return err
	}
	harvest, err := blocks.Find(dir, files)
	if err != nil {
		return err
	}
	var archives, pages []drift.File
	for _, file := range files.Files {
		shown := path.Join(filepath.ToSlash(dir), file.Path)
		switch {
		case file.Link != "":
			r.report.Unread = append(r.report.Unread, output.Gap{Path: shown, Reason: "a link is not followed; name its target with --against"})
		case slices.Contains([]string{".warc", ".wet"}, path.Ext(unwrap.Uncompressed(strings.ToLower(file.Path)))):
			archives = append(archives, drift.File{Path: shown, Open: file.Open})
		case !strings.Contains("/"+file.Path, "/."):
			pages = append(pages, drift.File{Path: shown, Open: file.Open})
		}
	}
	isHarvest := harvest != nil && r.study != nil
	if isHarvest {
		r.add(blocks.Harvest("the harvest in "+quotedName(dir), r.study, harvest))
	}
	if len(archives) > 0 {
		r.add(drift.WARC("the WARC files in "+quotedName(dir), archives, study.CanonicalURL))
	}
	switch {
	case slices.ContainsFunc(pages, func(page drift.File) bool { return drift.IsPage(page.Path) }):
	case isHarvest || len(archives) > 0:
		return nil
	case len(pages) == 0:
		return fmt.Errorf("%s holds no pages\n--against takes a WARC file, or a folder of them, of saved pages or of a later harvest", dir)
	}
	r.add(drift.SavedPages("the saved pages in "+quotedName(dir), pages))
	return nil
}

func (r *driftRun) addLive() error {
	cache, err := r.openCache()
	if err != nil {
		return err
	}
	r.closers = append(r.closers, func() { r.closeCache(cache) })
	client := &fetch.Client{
		Transport: fetch.NewTransport(r.AllowPrivate), Cache: cache, UserAgent: r.UserAgent, Delay: fetch.Delay, Timeout: fetch.Timeout,
	}
	wayback := &drift.Wayback{Client: client.ForArchive(), URL: r.WaybackURL, Near: r.WaybackDate}
	if r.Wayback {
		r.search.Wayback = wayback
	}
	r.add(drift.Live(client, wayback, r.Progress))
	return nil
}

// openCache goes on without a cache if the default folder cannot be used.
func (r *driftRun) openCache() (cache *fetch.Cache, err error) {
	dir := r.Cache
	if dir == "" {
		dir, err = os.UserCacheDir()
		dir = filepath.Join(dir, "pubcheck", "pages")
	}
	for _, guard := range r.guarded {
		if err == nil && guard.Holds(dir) {
			err = errors.New("it would put page text inside " + guard.Name)
		}
	}
	if err == nil {
		cache, err = fetch.OpenCache(dir, r.AllowPrivate, r.Refresh)
	}
	if err != nil && r.Cache != "" {
		return nil, fmt.Errorf("cannot use the cache %s: %w", dir, err)
	} else if err != nil {
		r.Warn(fmt.Sprintf("note: no cache is used (%v); choose a folder with --cache", err))
	}
	return cache, nil
}

func (r *driftRun) closeCache(cache *fetch.Cache) {
	reused, err := cache.Close()
	if reused > 0 {
		r.Warn("note: " + output.Count(reused, "response") + " came from the cache, which keeps them for a day; --refresh fetches them again")
	}
	if err != nil {
		r.Warn(fmt.Sprintf("note: not every response could be cached (%v)", err))
	}
}
