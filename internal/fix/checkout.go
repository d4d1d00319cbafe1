package fix

import (
	"bytes"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/home"
)

// The authors' checkouts had other names and places than this one. A folder is taken for one when the
// paths below it give enough signs: its name, and files or folders that the release has.
const (
	enough = 3
	// mostCandidates bounds the memory for paths that each have a folder of their own.
	mostCandidates = 100_000
)

// A file of one of these names lies in many folders that are no checkout.
var commonStems = strings.Fields(`readme license licence setup main __init__ index config configs settings requirements
	pyproject environment makefile dockerfile utils util train test eval run model models data dataset results result
	metrics output log args params package`)

// No checkout lies in the folders where programs are installed.
var installFolders = []string{"-packages", "/node_modules", "/.cache", "/.local", "/.venv", "/venv", "conda", "/envs/"}

type checkouts struct {
	layout *node
	names  []string             // that a checkout may have, as foldName gives them
	all    map[string]*checkout // by key
	values map[uint64]bool      // the relative paths that data files have already
}

type checkout struct {
	signs  map[string]bool
	score  int
	isHome bool            // it holds much else, so only the release's own files count
	values map[uint64]bool // the paths below it in data files
	// prefix keeps those apart from another checkout's. If none does, it clashes, and those stay absolute.
	prefix  string
	clashes bool
}

func newCheckouts(release *tree.Tree) *checkouts {
	c := &checkouts{layout: newLayout(release.Files), all: map[string]*checkout{}, values: map[uint64]bool{}}
	for _, name := range append(release.CloneNames(), filepath.Base(release.Dir())) {
		c.names = append(c.names, foldName(name))
	}
	c.all[key([]byte(release.Dir()))] = &checkout{score: enough}
	return c
}

// foldName ignores case, punctuation, and what GitHub adds to the name of a download.
func foldName(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "-main"), "-master")
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(name)
}

// vote credits the one folder of a path below which the release has the most of it.
func (c *checkouts) vote(t *text, p absolute) {
	spaced := spacedTitle()
	if ascii.OneOf(t.at(p.start-1), "\"'`(<{") {
		spaced = spacedName()
	}
	best, bestRank, bestScore, bestSign := 0, 0, 0, ""
	for _, top := range append([]int{p.login}, t.folderEnds(p.login, spaced)...) {
		reached := c.below(t, top)
		score := weigh(t, reached, p.isLink)
		if top > p.login {
			score += c.weighName(t, p, top)
		} else if !reached.isFile() {
			continue
		}
		if rank := score + len(reached.names); score > 0 && rank > bestRank {
			best, bestRank, bestScore, bestSign = top, rank, score, ""
			if len(reached.names) > 0 {
				bestSign = key(t.Bytes[top:reached.names[len(reached.names)-1].to])
			}
		}
	}
	if best == 0 || isInstalled(key(t.Bytes[p.login:best])) {
		return
	}
	name := key(t.Bytes[p.root:best])
	if c.all[name] == nil && len(c.all) < mostCandidates {
		c.all[name] = &checkout{signs: map[string]bool{}, isHome: best == p.login}
	}
	if found := c.all[name]; found != nil && found.score < enough && !found.signs[bestSign] {
		found.signs[bestSign], found.score = true, found.score+bestScore
	}
}

func isInstalled(folders string) bool {
	return slices.ContainsFunc(installFolders, func(part string) bool { return strings.Contains("/"+folders, part) })
}

func (c *checkouts) below(t *text, top int) target {
	if rest := t.afterSlashes(top); rest > top {
		return t.follow(c.layout, rest)
	}
	return target{node: c.layout}
}

// weigh says how unlikely it is that the release has this much of a path by chance.
func weigh(t *text, reached target, isLink bool) int {
	if !reached.isFile() {
		return min(len(reached.names), enough)
	}
	name := strings.ToLower(string(t.Bytes[reached.names[0].from:reached.names[0].to]))
	isCommon := name[0] == '.' || slices.Contains(commonStems, strings.TrimSuffix(name, path.Ext(name)))
	if len(reached.names) == 1 && isCommon && !isLink {
		return 1
	}
	return enough
}

func (c *checkouts) weighName(t *text, p absolute, top int) int {
	folders := t.Bytes[p.root:top]
	name := string(folders[bytes.LastIndexAny(folders, `/\`)+1:])
	switch {
	case !slices.Contains(c.names, foldName(name)):
		return 0
	case home.NamesPerson(name): // it is no ordinary word, such as code or data
		return enough
	}
	return enough - 1
}

// find gives the checkout that a path leads into, the end of its name, and what the release has of the rest.
func (c *checkouts) find(t *text, p absolute) (found *checkout, top int, reached target) {
	for _, spaced := range []*regexp.Regexp{spacedName(), spacedTitle()} {
		for _, end := range append([]int{p.login}, t.folderEnds(p.login, spaced)...) {
			candidate := c.all[key(t.Bytes[p.root:end])]
			if candidate == nil || candidate.score < enough {
				continue
			}
			there := c.below(t, end)
			if (!candidate.isHome || there.isFile()) && (found == nil || len(there.names) > len(reached.names)) {
				found, top, reached = candidate, end, there
			}
		}
		if found != nil {
			break
		}
	}
	return found, top, reached
}

const endsValue = "\"',;\t\r\n"

// noteValue records a path of a data file as it would be without its checkout.
func (c *checkouts) noteValue(t *text, p absolute) {
	found, top, _ := c.find(t, p)
	if found == nil {
		return
	}
	rest := t.Bytes[t.afterSlashes(top):min(len(t.Bytes), top+mostFolders*longestName)]
	if end := bytes.IndexAny(rest, endsValue); end >= 0 {
		rest = rest[:end]
	}
	if found.values == nil {
		found.values = map[uint64]bool{}
	}
	found.values[hash(string(rest))] = true
}

// noteRelative records the values of a data file that are relative paths already, with or without "./".
func (c *checkouts) noteRelative(t *text) {
	isEnd := func(r rune) bool { return r <= ';' && strings.ContainsRune(endsValue, r) }
	for value := range bytes.FieldsFuncSeq(t.Bytes, isEnd) {
		rest, isDotted := bytes.CutPrefix(value, []byte("./"))
		first, _, _ := bytes.Cut(rest, []byte("/"))
		if c.layout.children[string(first)] != nil && isDotted {
			c.values[^hash(string(rest))] = true
		} else if c.layout.children[string(first)] != nil {
			c.values[hash(string(rest))] = true
		}
	}
}

// settle spells each checkout's paths so that none in a data file becomes equal to another.
// A path after "./" is recorded as the complement of its hash.
func (c *checkouts) settle() {
	names := slices.Sorted(maps.Keys(c.all))
	slices.SortStableFunc(names, func(a, b string) int { return len(c.all[b].values) - len(c.all[a].values) })
	for _, name := range names {
		found := c.all[name]
		switch {
		case c.claim(found.values, 0):
		case c.claim(found.values, ^uint64(0)):
			found.prefix = "./"
		default:
			found.clashes = true
		}
		found.values = nil
	}
	c.values = nil
}

func (c *checkouts) claim(values map[uint64]bool, flip uint64) bool {
	for value := range values {
		if c.values[value^flip] {
			return false
		}
	}
	for value := range values {
		c.values[value^flip] = true
	}
	return true
}
