package leaks

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/home"
	"pubcheck/internal/scan/window"
)

// A login that one file shows counts in the paths of all others, read before or after. Files are read
// once, so each leaves the names of its folders here, and at the end those that proved logins are reported.

// mostSightings bounds the memory that this takes to about 200 MB.
const mostSightings = 1_000_000

type logins struct {
	mu        sync.Mutex
	learned   map[string]bool        // in lower case
	sightings map[string][]*sighting // by the name in lower case
	count     int
}

// sighting is the first place of a folder's name in one part.
type sighting struct {
	in             *source
	name, spelling string
	at             window.Position
	count          int
}

func (l *logins) learn(login string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.learned == nil {
		l.learned = map[string]bool{}
	}
	l.learned[strings.ToLower(login)] = true
}

// keep reports whether there was room for a sighting.
func (l *logins) keep(s *sighting) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.count++
	if l.count > mostSightings {
		return false
	}
	if l.sightings == nil {
		l.sightings = map[string][]*sighting{}
	}
	name := strings.ToLower(s.name)
	l.sightings[name] = append(l.sightings[name], s)
	return true
}

// folderNames are the different names of folders in one window, in the order of the text.
type folderNames struct {
	list   []folderName
	places map[string]int // in list
}

type folderName struct {
	name      string
	at, count int
}

func (f *folderNames) add(name []byte, at int) {
	if i, seen := f.places[string(name)]; seen {
		f.list[i].count++
		return
	}
	if f.places == nil {
		f.places = map[string]int{}
	}
	first := folderName{string(name), at, 1}
	f.places[first.name] = len(f.list)
	f.list = append(f.list, first)
}

func (p *partReader) noteFolders(w *window.Window, folders folderNames) {
	// Those from base64 come last, and Locate is quick only going forward.
	slices.SortStableFunc(folders.list, func(a, b folderName) int { return a.at - b.at })
	for _, folder := range folders.list {
		if earlier := p.folders[folder.name]; earlier != nil {
			earlier.count += folder.count
			continue
		}
		s := &sighting{p.source, folder.name, pathAround(w.Data, folder.at, folder.at), w.Locate(folder.at), folder.count}
		if !p.logins.keep(s) {
			return
		}
		if p.folders == nil {
			p.folders = map[string]*sighting{}
		}
		p.folders[folder.name] = s
	}
}

// packageNames gives the release's Python packages. An image's account is often named after one.
func packageNames(files []tree.File, logins []string) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		if folder, name := path.Split(file.Path); name == "__init__.py" {
			top, _, _ := strings.Cut(folder, "/")
			names[strings.ToLower(top)], names[strings.ToLower(path.Base(folder))] = true, true
		}
	}
	for _, login := range logins {
		delete(names, strings.ToLower(login))
	}
	return names
}

func (e *examiner) reportLearnedLogins() {
	if len(e.logins.learned) > 0 && e.logins.count > mostSightings {
		e.release.Unread(".", fmt.Sprintf("its paths hold more than %d names of folders, so the logins that were found "+
			"were not searched for in all of them; check its folders one at a time", mostSightings))
	}
	for _, login := range slices.Sorted(maps.Keys(e.logins.learned)) {
		for _, s := range e.logins.sightings[login] {
			finding := e.describe(s.in, leak.Match{Rule: detect.HomeFolder, Kind: home.KnownKind, Value: s.name}, s.at)
			finding.Commit, finding.Spelling, finding.More = s.in.commit, s.spelling, s.count-1
			e.release.Report(finding)
		}
	}
}
