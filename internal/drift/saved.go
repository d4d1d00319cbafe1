package drift

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// maxCandidateBytes bounds the saved pages of unknown URL that are held in memory, and searched for each text.
const maxCandidateBytes = 32 << 20

// savedPages finds a page by its file's path, as wget writes it, or else by the URL that it declares.
type savedPages struct {
	name   string
	files  []File
	wanted map[uint64]bool
	byName map[uint64]int // the place in files
	recent recentCopies

	unclaimed  []File
	candidates func() ([]*Copy, bool)
}

// SavedPages is the source of a folder's files.
func SavedPages(name string, files []File) Source {
	s := &savedPages{name: name, files: files, wanted: map[uint64]bool{}, byName: map[uint64]int{}}
	s.candidates = sync.OnceValues(s.loadCandidates)
	return s
}

// IsPage reports whether a file is named like a saved page.
func IsPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml"}, extension(name))
}

func extension(name string) string { return path.Ext(unwrap.Uncompressed(strings.ToLower(name))) }

func (s *savedPages) Name() string { return s.name }
func (s *savedPages) Close()       {}
func (s *savedPages) Want(ask Ask) { s.wanted[pageName(ask.URL)] = true }

// pageName is the same for a URL and for the names that tools give to its file.
func pageName(name string) uint64 {
	if strings.Contains(name, "://") {
		name, _, _ = strings.Cut(name, "#")
	}
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	words := strings.FieldsFunc(unwrap.Uncompressed(strings.ToLower(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for len(words) > 1 && slices.Contains([]string{"http", "https", "www"}, words[0]) {
		words = words[1:]
	}
	for len(words) > 1 && slices.Contains([]string{"index", "html", "htm", "xhtml", "txt", "md", "pdf"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return hashName(strings.Join(words, " "))
}

func (s *savedPages) Load(ctx context.Context) (unread []output.Gap, err error) {
	for i, file := range s.files {
		claimed := false
		for rest, more := file.Path, true; more; _, rest, more = strings.Cut(rest, "/") {
			name := pageName(rest)
			s.byName[name], claimed = i, claimed || s.wanted[name]
		}
		if claimed || !IsPage(file.Path) && !slices.Contains([]string{"", ".txt", ".md", ".pdf"}, extension(file.Path)) {
			continue
		}
		page := load(file, nil)
		declared := pageName(readHead(page.Body).declared)
		if _, taken := s.byName[declared]; !taken {
			s.byName[declared] = i
		}
		if page.Failure != "" {
			unread = append(unread, output.Gap{Path: file.Path, Reason: page.Reason})
		} else if !s.wanted[declared] {
			s.unclaimed = append(s.unclaimed, file)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return unread, ctx.Err()
}

func load(file File, at *url.URL) *Copy {
	content, err := unwrap.OpenFile(file.Open())
	if err != nil {
		return Unknown("the saved page cannot be read: " + err.Error())
	}
	defer func() { _ = content.Close() }()
	body, err := unwrap.ReadAll(content, fetch.MaxBody)
	if err != nil {
		return Unknown("the saved page cannot be read: " + err.Error())
	}
	page := &Copy{Body: body, At: at}
	if IsPage(file.Path) {
		page.ContentType = "text/html"
	}
	return page
}

func (s *savedPages) loadCandidates() (pages []*Copy, fit bool) {
	size := 0
	for _, file := range s.unclaimed {
		page := load(file, nil)
		pages, size = append(pages, page), size+len(page.Body)
		if size > maxCandidateBytes {
			return nil, false
		}
	}
	return pages, true
}

func (s *savedPages) Get(_ context.Context, ask Ask) *Copy {
	return s.recent.get(ask.URL, func() *Copy {
		if i, known := s.byName[pageName(ask.URL)]; known {
			at, _ := fetch.Resolve(nil, ask.URL) // without it, only a relative refresh is not followed
			return load(s.files[i], at)
		}
		candidates, fit := s.candidates()
		if !fit {
			return Unknown("no saved page is named HOST/PATH after the URL, and the others are too many to search (over 32 MiB)")
		}
		return &Copy{Failure: Unchecked, Reason: "no saved page is named HOST/PATH after the URL", Candidates: candidates}
	})
}
