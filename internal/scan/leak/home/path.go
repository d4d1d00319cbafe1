package home

import (
	"bytes"
	"encoding/binary"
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
	inVariable    = ascii.Upper.With("_")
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

// path is one path in a text.
type path struct {
	*detect.Text
	origin  origin
	root    int // where a finding starts
	end     int
	windows bool
	folders []detect.Span // with the file's name, if there is one
}

// findPaths looks at each slash once, and reads on only where a path could start.
func (f *finder) findPaths(t *detect.Text) {
	var folders [16]detect.Span // deeper ones are not read
	slash, backslash := t.Index(0, '/'), t.Index(0, '\\')
	for i := min(slash, backslash); i < len(t.Bytes); i = min(slash, backslash) {
		next := i + 1
		if mayStartPath(t, i) {
			p := path{Text: t, folders: folders[:0]}
			if p.read(i) {
				f.judge(&p)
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

// mayStartPath turns down most slashes at a glance: those of markup, web addresses and base64.
func mayStartPath(t *detect.Text, slash int) bool {
	before := t.At(slash - 1)
	switch {
	case t.IsPath, opensHome(t.Slice(slash+1, slash+1+len("home"))):
		return true
	case before == '<' || !t.Is(slash+1, inFolder):
		return false
	case before == '/':
		return !t.Precedes(slash, "https:/") && !t.Precedes(slash, "http:/")
	case !ascii.Word[before]:
		return before != '+' || !t.Is(slash-2, ascii.Base64)
	case t.Is(slash-2, ascii.Control) || t.Is(slash-2, ascii.High): // the byte before may be a length
		return true
	}
	if start := t.SkipBack(slash, inPlainFolder); start < slash {
		return !t.Is(start-1, inPath)
	}
	return t.OneOf(t.SkipBack(slash, inVariable)-1, "$-\n") // a variable, a compiler's option, a pickle's opcode
}

// opensHome knows the starts of the folders that count even in the middle of something else.
func opensHome(start []byte) bool {
	if len(start) < len("home") {
		return false
	}
	var folded [4]byte
	binary.LittleEndian.PutUint32(folded[:], binary.LittleEndian.Uint32(start)|0x20202020)
	switch string(folded[:]) {
	case "home", "user", "scra", ".cac", "mini", "anac":
		return true
	}
	return false
}

// read finds the whole path that has a slash at i, and reports whether it is worth judging.
func (p *path) read(i int) bool {
	start := p.Backward(i, detect.LongestLine, inPath)
	first := start + bytes.IndexAny(p.Bytes[start:i+1], `/\`)
	p.windows = p.Bytes[first] == '\\'
	if p.IsPath && start == 0 && first > 0 && p.At(0) != '.' {
		p.folders = append(p.folders, detect.Span{To: first})
	}
	p.split(first)
	if len(p.folders) == 0 || (len(p.folders) == 1 && start == first) {
		return false
	}
	p.origin, p.root = p.originOf(start, first)
	return !p.isGlyphList(start) && !p.isEncoded(start)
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
	if p.isRoute(first) && !p.endsInFile(0) {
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
	case webSchemes.Has(scheme):
		return address, first
	}
	return onDrive, p.folders[0].From - 1
}

// mayTouchPath knows what may stand right before an absolute path: a compiler's option, the mark of a
// diff or of an argument file, an ellipsis, and the previous field of binary data.
func (p *path) mayTouchPath(lead []byte, start int) bool {
	option := lead[0] == '-' && len(lead) <= len("-isystem")
	mark := string(lead) == "+" || string(lead) == "@"
	field := !bytes.Contains(lead, []byte(".")) && p.InBinary(start, start)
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
	if p.At(start-1) != '(' || !p.Precedes(p.SkipBack(start-1, ascii.Space), "/charset") {
		return false
	}
	p.end = p.Forward(p.end, detect.LongestValue, inPath)
	return true
}

// isEncoded knows a stretch of base64 that holds the name of a folder by chance.
func (p *path) isEncoded(start int) bool {
	run := p.Bytes[start:p.Forward(start, detect.LongestLine, ascii.Base64)]
	return len(run) >= detect.LongestName && start+len(run) > p.folders[0].To && words.Jumbled(run)
}

// name gives folder number k in lower case, or "" if the path has no such folder.
func (p *path) name(k int) string {
	if k < 0 || k >= len(p.folders) {
		return ""
	}
	return ascii.Folded(p.Of(p.folders[k]))
}

// nameAt passes a user name. Text in a script without spaces may touch it, and is not part of it.
func nameAt(t *detect.Text, from int) detect.Span {
	i := from
	for i < min(from+detect.LongestName, len(t.Bytes)) {
		r, size := utf8.DecodeRune(t.Bytes[i:])
		inName := inLogin[t.Bytes[i]] || (r == '~' && i > from)
		if r >= utf8.RuneSelf {
			touching := detect.Unspaced(r) && i > from && !t.Is(i-1, ascii.High)
			inName = (unicode.IsLetter(r) || unicode.IsMark(r)) && !touching
		}
		if !inName {
			break
		}
		i += size
	}
	for i > from && t.Bytes[i-1] == '.' {
		i--
	}
	return detect.Span{From: from, To: i}
}
