package fix

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/check/leaks"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

// This file reads the paths in a text, and follows them through the release.

const (
	longestName = 128
	mostFolders = 16 // between a login and the top of a checkout
)

var inName = ascii.Word.Or(ascii.High).With(".~@+")

// node is a file or a folder of the release.
type node struct {
	children     map[string]*node // nil for a file
	isExecutable bool
}

func newLayout(files []tree.File) *node {
	top := &node{children: map[string]*node{}}
	for _, file := range files {
		at := top
		for name := range strings.SplitSeq(file.Path, "/") {
			if at.children == nil {
				at.children = map[string]*node{}
			}
			if at.children[name] == nil {
				at.children[name] = new(node)
			}
			at = at.children[name]
		}
		at.isExecutable = file.Mode&0o100 != 0 || path.Ext(file.Path) == ".sh"
	}
	return top
}

// target is as much of a path as the release has.
type target struct {
	*node
	names []span
}

func (g target) isFile() bool { return g.children == nil }

// follow reads names from i on, for as long as the release has them.
func (t *text) follow(from *node, i int) target {
	reached := target{node: from}
	for !reached.isFile() {
		end := i
		for end < i+longestName && t.at(end) >= ' ' && !ascii.Slash[t.at(end)] {
			end++
		}
		for end > i && (!t.endsName(end) || reached.children[string(t.Bytes[i:end])] == nil) {
			end--
		}
		if end == i {
			break
		}
		reached = target{reached.children[string(t.Bytes[i:end])], append(reached.names, span{i, end})}
		i = t.afterSlashes(end)
		if i == end {
			break
		}
	}
	return reached
}

// endsName leaves a full stop to the sentence, and knows a name that a template completes.
func (t *text) endsName(i int) bool {
	if t.at(i) == '.' {
		i++
	}
	return !inName[t.at(i)] && !ascii.OneOf(t.at(i), "{$%")
}

func (t *text) afterSlashes(i int) int {
	for ascii.Slash[t.at(i)] {
		i++
	}
	return i
}

// A folder's name may have spaces, if a slash shows its end. Outside quotes a word in lower case may
// as well be the next word of a command or a sentence.
var (
	spacedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:,? (?:[-&] )?[\pL\d_(][\pL\d_.()+&-]*){1,8}[/\\]`)
	})
	spacedTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:,? (?:[-&] |of |and )?[\p{Lu}\p{Lo}\d(][\pL\d_.()+&-]*){1,8}[/\\]`)
	})
)

// folderEnds gives the end of each name after the one that ends at i.
func (t *text) folderEnds(i int, spaced *regexp.Regexp) (ends []int) {
	for len(ends) < mostFolders && ascii.Slash[t.at(i)] {
		from := t.afterSlashes(i)
		i = from
		for i < from+longestName && (inName[t.at(i)] || t.at(i) == ' ' && t.Escaped(i)) {
			i++
		}
		if i > from && ascii.OneOf(t.at(i), " ,") {
			i += max(0, len(spaced.Find(t.Bytes[i:min(len(t.Bytes), i+longestName)]))-1)
		}
		for i > from && t.at(i-1) == '.' && !ascii.Slash[t.at(i)] {
			i--
		}
		if i == from || !t.endsName(i) {
			break
		}
		ends = append(ends, i)
	}
	return ends
}

// absolute is a path from the top of a disk that has a login in it.
type absolute struct {
	start  int // of what a relative path replaces, which may be file://
	root   int // of the path proper
	login  int // its end
	isLink bool
}

var (
	fileURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)file:(?://(?:localhost)?)?/?$`) })
	// notLocal ends before a path that goes on from another, or lies on another machine.
	notLocal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:[\w.~/\\}]|@[\w.-]+:|\w\w://?)$`)
	})
	option = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:(?:^|[\s"'])-\w+|sqlite:///)$`) })
	link   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:\]\(\s*<?|^\s*"?\[[^\]]+\]:\s*<?|\b(?:href|src)\s*=\s*["']?|\burl\(["']?|` +
			`(?:image|figure|include)::\s+|\\(?:includegraphics|input|include|bibliography)\*?(?:\[[^\]]*\])?\{)$`)
	})
	lineSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^:(\d+)(?:-(\d+)|:\d+)?[)>"]`) })
)

// absoluteAt reads the path of a spot, if it could be made relative.
func (t *text) absoluteAt(spot leaks.Spot) (p absolute, ok bool) {
	if spot.Rule != detect.HomeFolder || spot.Base64 {
		return p, false
	}
	whole, login, found := t.locate(spot)
	p = absolute{start: whole.from, root: whole.from, login: login.to}
	onDrive := ascii.Letter[t.at(p.root)] && t.at(p.root+1) == ':'
	if !found || !onDrive && !ascii.Slash[t.at(p.root)] {
		return p, false
	}
	for inName[t.at(p.login)] && !t.endsName(p.login) { // the login may be a part of its folder's name
		p.login++
	}
	before := t.lineBefore(p.root)
	if onDrive && strings.HasSuffix(before, "(/") { // editors link to /C:/Users
		p.start, before = p.start-1, strings.TrimSuffix(before, "/")
	}
	if last := t.at(p.start - 1); inName[last] || ascii.OneOf(last, `/\:}`) {
		// In a table, a URL and its path are different values.
		if scheme := fileURL().FindString(before); scheme != "" && !t.isTable() {
			p.start, before = p.start-len(scheme), strings.TrimSuffix(before, scheme)
		}
		if notLocal().MatchString(before) && !option().MatchString(before) {
			return p, false
		}
	}
	p.isLink = t.hasLinks() && link().MatchString(before)
	return p, true
}

// key spells a path the same however its slashes are written.
func key(path []byte) string {
	names := bytes.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return string(bytes.Join(names, []byte("/")))
}

// relative gives the changes that make a path relative, given the end of the checkout's name in it.
func (t *text) relative(p absolute, top int, reached target, prefix string) []change {
	rest := t.afterSlashes(top)
	if p.isLink {
		return t.relativeLink(p, top, reached)
	}
	isCommand := len(reached.names) == 1 && reached.isFile() && reached.isExecutable
	if prefix != "" || isCommand || !ascii.Alnum[t.at(rest)] && !ascii.High[t.at(rest)] && t.at(rest) != '_' {
		return []change{t.replace(span{p.start, top}, ".")}
	}
	return []change{t.replace(span{p.start, rest}, "")}
}

// relativeLink starts from the document's folder.
func (t *text) relativeLink(p absolute, top int, reached target) []change {
	folders := strings.Split(t.file, "/")
	folders = folders[:len(folders)-1]
	rest := t.afterSlashes(top)
	for _, name := range reached.names {
		if len(folders) == 0 || folders[0] != string(t.Bytes[name.from:name.to]) {
			break
		}
		folders, rest = folders[1:], t.afterSlashes(name.to)
	}
	way := strings.Repeat("../", len(folders))
	if way == "" && !inName[t.at(rest)] {
		way = "./"
	}
	changes := []change{t.replace(span{p.start, rest}, way)}
	end := rest
	for _, name := range reached.names {
		end = max(end, name.to)
		if name.to > rest && t.at(name.to) == '\\' {
			changes = append(changes, t.replace(span{name.to, name.to + 1}, "/"))
		}
	}
	// Editors write file:12 for the line that a link calls file#L12.
	if line := lineSuffix().FindSubmatch(t.Bytes[end:min(len(t.Bytes), end+longestName)]); line != nil && reached.isFile() {
		anchor := "#L" + string(line[1])
		if line[2] != nil {
			anchor += "-L" + string(line[2])
		}
		if path.Ext(string(t.Bytes[rest:end])) == ".md" {
			anchor = "?plain=1" + anchor
		}
		changes = append(changes, t.replace(span{end, end + len(line[0]) - 1}, anchor))
	}
	return changes
}

// namesOwnFile reports whether a login is part of a relative path that the release has. That path would
// lead nowhere with a stand-in.
func (t *text) namesOwnFile(layout *node, spot leaks.Spot) bool {
	if spot.Rule != detect.HomeFolder || spot.Base64 {
		return false
	}
	_, login, _ := t.locate(spot)
	start := login.from
	for login.from-start < detect.LongestLine && (inName[t.at(start-1)] || ascii.Slash[t.at(start-1)]) {
		start--
	}
	for ascii.OneOf(t.at(start), `./\`) && (t.at(start) != '.' || !ascii.Word[t.at(start+1)]) {
		start++
	}
	// It may start at the top, or at any folder above the file.
	from := layout
	for name := range strings.SplitSeq(t.file, "/") {
		if names := t.follow(from, start).names; len(names) > 0 && names[len(names)-1].to >= login.to {
			return true
		}
		from = from.children[name]
	}
	return false
}
