package home

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file finds the paths in a text, and splits them into folders. area.go and owner.go judge them.

var (
	webSchemes     = lists.List("schemes of the web")
	routeWords     = lists.List("words before a route")
	requestMethods = lists.List("request methods")

	inPath        = ascii.Word.Or(ascii.Slash).With(".~$@+")
	inFolder      = ascii.Word.Or(ascii.High).With(".~$@+")
	inPlainFolder = ascii.Lower.Or(ascii.Digit).With("_-")
	notSlash      = ascii.AllBut(`/\`)
	inVariable    = ascii.Upper.With("_")
	notText       = ascii.Control.Or(ascii.High)
	beforeRoute   = ascii.Quote.With(" =(:")
)

// origin says how a path starts.
type origin int

const (
	address  origin = iota // it is part of a web address or a route
	relative               // results/run, $SCRATCH/run, ~/run
	climbing               // ../../home, far enough to reach the root
	absolute               // /data
	onDrive                // C:\, file:///, s3://, \\server
)

// mostFolders of a path are read at once.
const mostFolders = 16

// path is one path in a text after another.
type path struct {
	*detect.Text
	origin  origin
	root    int // where a finding starts
	end     int
	windows bool
	folders []detect.Span        // with the file's name, if there is one
	facts   [mostFolders]*folder // of each, once it was asked about
	ids     [mostFolders]folder
	seen    map[string]*folder // a release repeats few names many times
}

// folder is what the name of a folder says by itself.
type folder struct {
	written, name string // the second in lower case
	area          area
	installation  bool
	anonymous     bool          // it is what fix leaves of an owner
	logins        []detect.Span // the name and its parts, as far as they could be logins

	weighed, likeLogin, readsAsName bool // by isPersonal, which few are asked
}

// paths keeps what is known of folders from one text to the next.
var paths = sync.Pool{New: func() any {
	return &path{folders: make([]detect.Span, 0, mostFolders), seen: map[string]*folder{}}
}}

// findPaths looks at each slash once, and reads on only where a path could start.
func (f *finder) findPaths(t *detect.Text) {
	p := paths.Get().(*path)
	defer paths.Put(p)
	p.Text = t
	slash, backslash := t.Index(0, '/'), t.Index(0, '\\')
	for i := min(slash, backslash); i < len(t.Bytes); i = min(slash, backslash) {
		next := i + 1
		if mayStartPath(t, i) {
			if p.read(i) {
				f.judge(p)
			}
			next = max(next, p.end)
		}
		if slash < next {
			slash = t.Index(next, '/')
		}
		if backslash < next {
			backslash = t.Index(next, '\\')
		}
	}
}

// mayStartPath turns down most slashes at a glance: those of markup, web addresses, base64 and binary data.
func mayStartPath(t *detect.Text, slash int) bool {
	if t.IsPath || opensHome(t.Slice(slash+1, slash+1+len("home"))) {
		return true
	}
	if !isFirstSlash(t, slash) {
		return false
	}
	end := t.Skip(slash+1, inFolder)
	return end > slash+1 && t.Is(end, ascii.Slash) && utf8.Valid(t.Bytes[slash:end])
}

// isFirstSlash reports whether a path could start at a slash, or with the folder before it.
func isFirstSlash(t *detect.Text, slash int) bool {
	switch before := t.At(slash - 1); {
	case before == '/':
		return !t.Is(slash-2, ascii.Base64) && !t.Precedes(slash, "https:/") && !t.Precedes(slash, "http:/")
	case before == '+':
		return !t.Is(slash-2, ascii.Base64)
	case !ascii.Word[before]:
		return before != '<'
	case t.Is(slash-2, notText): // the byte before may be a length
		return true
	}
	if start := t.SkipBack(slash, inPlainFolder); start < slash {
		return !t.Is(start-1, inPath) && !t.Is(start, ascii.Digit) // not a date or a fraction
	}
	return t.OneOf(t.SkipBack(slash, inVariable)-1, "$-\n") // a variable, a compiler's option, a pickle's opcode
}

// opensHome knows the starts of the folders that count even in the middle of something else.
func opensHome(start []byte) bool {
	if len(start) < len("home") {
		return false
	}
	folded := [...]byte{start[0] | 0x20, start[1] | 0x20, start[2] | 0x20, start[3] | 0x20}
	switch string(folded[:]) {
	case "home", "user", "docu", "scra", ".cac", "mini", "anac":
		return true
	}
	return false
}

// read finds the whole path that has a slash at i, and reports whether it is worth judging.
func (p *path) read(i int) bool {
	start := p.Backward(i, detect.LongestLine, inPath)
	first := p.Forward(start, i-start, notSlash)
	p.folders, p.facts = p.folders[:0], [mostFolders]*folder{}
	p.windows = p.Bytes[first] == '\\'
	if p.IsPath && start == 0 && first > 0 && p.At(0) != '.' {
		p.folders = append(p.folders, detect.Span{To: first})
	}
	p.split(first)
	if len(p.folders) == 0 || (len(p.folders) == 1 && start == first) {
		return false
	}
	p.origin, p.root = p.originOf(start, first)
	if p.origin == address {
		return p.mayServeHome(first)
	}
	return !p.isGlyphList(start) && !p.isEncoded(start)
}

// mayServeHome spares most web addresses any study: a home shows in one only by a hidden folder, by
// the capital of Users, or behind a development server's @fs.
func (p *path) mayServeHome(first int) bool {
	rest := p.Bytes[first:p.end]
	return bytes.Contains(rest, []byte("/.")) || bytes.Contains(rest, []byte("/U")) || bytes.Contains(rest, []byte("/@"))
}

// split reads the folders from the slash at i on.
func (p *path) split(i int) {
	for p.Is(i, ascii.Slash) && len(p.folders) < cap(p.folders) {
		from := p.Skip(i, ascii.Slash)
		i = p.Skip(from, inFolder)
		if p.Follows(from, "documents and settings") {
			i = from + len("documents and settings")
		}
		if i > from {
			p.folders = append(p.folders, detect.Span{From: from, To: i})
		}
	}
	p.end = i
}

// originOf judges what stands before the first slash, and gives the start of the path proper.
func (p *path) originOf(start, first int) (origin, int) {
	lead := p.Bytes[start:first]
	switch {
	case p.isPickled(start, first):
		return absolute, first
	case p.At(start-1) == ':' && len(lead) == 0:
		return p.originAfterColon(first)
	case p.lostBackslash(start):
		return onDrive, start - 1
	case p.windows && len(lead) == 0, p.Precedes(first, "macintosh hd"):
		return onDrive, first
	case p.Follows(start, "../.."):
		return climbing, first
	case len(lead) > 0 && !p.mayTouchPath(lead, start), p.followsCode(first):
		return p.originOfRelative(lead), first
	}
	return p.originAtRoot(first), first
}

func (p *path) originAtRoot(first int) origin {
	withHost := p.Follows(first, "//") && strings.Contains(p.name(0), ".")
	if withHost || (p.isRoute(first) && !p.endsInFile(0)) {
		return address
	}
	return absolute
}

// isPickled knows a string of a pickle, whose length or opcode touches the path.
func (p *path) isPickled(start, first int) bool {
	line, _, ok := p.PickledLine(start)
	return p.At(first-2) == detect.PickledString || p.At(first-1) == detect.PickledString || (ok && line.From == first)
}

// lostBackslash knows \\nas\home, whose start was read as an escaped line end.
func (p *path) lostBackslash(start int) bool {
	return p.windows && start > 0 && p.Is(start-1, ascii.Space) && p.Decoded.End(start)-p.Decoded.Start(start-1) > len(`\n`)
}

// originAfterColon tells a drive and a URL from the next entry of a search path.
func (p *path) originAfterColon(first int) (origin, int) {
	colon := first - 1
	scheme := p.Folded(p.SkipBack(colon, ascii.Alnum), colon)
	switch {
	case len(scheme) == 1 && ascii.Letter[scheme[0]], p.windows && scheme != "":
		p.windows = true
		return onDrive, colon - 1
	case p.At(first+1) != '/':
		return p.originAtRoot(first), first
	case webSchemes.Ends(scheme): // in binary data a length may touch it
		return address, first
	}
	if hasHost := p.folders[0].From == first+len("//"); hasHost {
		return onDrive, p.folders[0].To
	}
	return onDrive, p.folders[0].From - 1
}

// mayTouchPath knows what may stand right before an absolute path: a compiler's option, the mark of a
// diff or of an argument file, an ellipsis, and the previous field of binary data.
func (p *path) mayTouchPath(lead []byte, start int) bool {
	option := lead[0] == '-' && len(lead) <= len("-isystem")
	mark := string(lead) == "+" || string(lead) == "@"
	mayBeField := bytes.IndexByte(lead, '.') < 0 && (p.Is(start-1, notText) || p.folder(0).area != noArea)
	field := mayBeField && p.InBinary(start, start)
	return option || mark || field || bytes.HasSuffix(lead, []byte("..."))
}

// followsCode knows ${ROOT}/data, the glob **/data and the anchor #/data, but not bold text.
func (p *path) followsCode(first int) bool {
	bold := p.Precedes(first, "**") && p.Follows(p.end, "**")
	return p.OneOf(first-1, "}*#") && !bold
}

// originOfRelative takes "host.org/name" and "localhost:80/name" for addresses.
func (p *path) originOfRelative(lead []byte) origin {
	isHost := bytes.Contains(bytes.Trim(lead, "."), []byte("."))
	if isHost || (len(lead) > 0 && ascii.Digit.All(lead)) || p.At(p.folders[0].From-2) == '#' {
		return address
	}
	return relative
}

func (p *path) isRoute(first int) bool {
	end := p.Backward(first, len(`=("`)+1, beforeRoute)
	word := string(p.Bytes[p.SkipBack(end, ascii.Letter):end])
	if word == "to" {
		return p.At(end) == '='
	}
	return requestMethods.Has(word) || (routeWords.Has(word) && p.At(end) != ' ')
}

// isGlyphList knows the names of a font's characters in a PDF, as in /CharSet (/t/u/underscore/v), and passes them.
func (p *path) isGlyphList(start int) bool {
	isLabelled := p.At(start-1) == '(' && p.Precedes(p.SkipBack(start-1, ascii.Space), "/charset")
	letters := 0
	for _, folder := range p.folders {
		if folder.Len() == 1 {
			letters++
		}
	}
	if !isLabelled && (letters < leastGlyphLetters || words.Extension(p.FileName()) != "pdf") {
		return false
	}
	p.end = p.Forward(p.end, detect.LongestValue, inPath)
	return true
}

// isEncoded knows a stretch of base64 that holds the name of a folder by chance.
func (p *path) isEncoded(start int) bool {
	run := p.Bytes[start:p.Skip(start, ascii.Base64)]
	return len(run) == detect.LongestName && start+len(run) > p.folders[0].To && words.Jumbled(run)
}

// folder describes folder number k. One that the path lacks has no name.
func (p *path) folder(k int) *folder {
	if k < 0 || k >= len(p.folders) {
		return &noFolder
	}
	if p.facts[k] != nil {
		return p.facts[k]
	}
	written := p.Of(p.folders[k])
	if isID(written) { // each is seen once, and says nothing
		p.ids[k] = folder{name: ascii.Folded(written), weighed: true}
		p.facts[k] = &p.ids[k]
		return p.facts[k]
	}
	facts := p.seen[string(written)]
	if facts == nil {
		const mostSeen = 4096
		if len(p.seen) == mostSeen {
			clear(p.seen)
		}
		facts = describeFolder(written)
		p.seen[facts.written] = facts
	}
	p.facts[k] = facts
	return facts
}

func isID(name []byte) bool { return len(name) >= shortestID && inID.All(name) }

var noFolder = folder{weighed: true}

func describeFolder(written []byte) *folder {
	f := &folder{written: string(written), logins: loginsIn(written)}
	f.name = f.written
	if ascii.Upper.Any(written) {
		f.name = ascii.Folded(written)
	}
	f.area, f.installation = areaOf(f.name), installations.Starts(f.name)
	f.anonymous = strings.HasPrefix(f.name, "anon") && withoutNumber(f.name) == "anon"
	return f
}

func (p *path) name(k int) string { return p.folder(k).name }

// isStudied leaves out the name of a file with a short extension. There are too many of those to study each.
func (p *path) isStudied(k int) bool {
	if k != len(p.folders)-1 || p.isFolder(k) {
		return k < len(p.folders)
	}
	dot := bytes.LastIndexByte(p.Of(p.folders[k]), '.')
	return dot <= 0 || (p.folders[k].Len()-dot > len(".csv") && !words.FileExtensions.Has(p.extension()))
}

// isFolder reports whether a slash follows number k.
func (p *path) isFolder(k int) bool { return k < len(p.folders) && p.Is(p.folders[k].To, ascii.Slash) }

// extension is that of the file that the path ends in, in lower case.
func (p *path) extension() string {
	file := p.Of(p.folders[len(p.folders)-1])
	if dot := bytes.LastIndexByte(file, '.'); dot >= 0 {
		return ascii.Folded(file[dot+1:])
	}
	return ""
}

// nameAt passes a user name.
func nameAt(t *detect.Text, from int) detect.Span {
	return detect.Span{From: from, To: from + nameLength(t.Slice(from, from+detect.LongestName))}
}

// nameLength is that of the user name that text starts with. A sentence in a script without spaces may
// touch the name, and is not part of it.
func nameLength(text []byte) int {
	i := inLogin.Prefix(text)
	for i < len(text) {
		r, size := utf8.DecodeRune(text[i:])
		inName := inLogin[text[i]] || (r == '~' && i > 0)
		if r >= utf8.RuneSelf {
			touching := detect.Unspaced(r) && i > 0 && !ascii.High[text[i-1]]
			inName = (unicode.IsLetter(r) || unicode.IsMark(r)) && !touching
		}
		if !inName {
			break
		}
		i += size
	}
	return len(bytes.TrimRight(text[:i], "."))
}
