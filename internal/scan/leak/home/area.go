package home

import (
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var (
	mounts       = lists.List("mounts")
	sharedDisks  = lists.List("shared disks")
	sites        = lists.List("folders of sites and source trees")
	software     = lists.List("folders of installed software")
	levels       = lists.List("levels")
	homeContents = lists.List("contents of homes")
	apiWords     = lists.List("words of APIs")
	groupEndings = lists.List("endings of groups")
	workFiles    = lists.List("extensions of working files")
	workParts    = lists.List("folders that routes lack")
)

// area is a kind of folder whose children are named after people.
type area int

const (
	noArea      area = iota
	homeArea         // /home, /n/home03
	usersArea        // /Users, which is also a route of many APIs
	shortArea        // /user and /u, which are routes more often than not
	scratchArea      // /scratch, /pscratch
	mediaArea        // where Linux mounts a person's drives
	diskArea         // the top of a shared disk, which holds projects as well
)

func areaOf(folder string) area {
	folder = strings.TrimSuffix(folder, "$") // a hidden share of Windows
	name := withoutNumber(folder)
	switch name {
	case "home", "homes":
		return homeArea
	case "users":
		return usersArea
	case "user", "u":
		// user1 is an account, and \U00010400 a character.
		if folder == "user" || (name == "u" && len(folder) < len("u0000")) {
			return shortArea
		}
	case "documents and settings":
		return scratchArea
	case "media":
		return mediaArea
	}
	switch {
	case strings.Contains(name, "scratch") && name != "scratchpad":
		return scratchArea
	case sharedDisks.Has(name), strings.HasPrefix(name, "fsx"), isFileSystem(name), strings.HasSuffix(strings.TrimSuffix(name, "s"), "home"):
		return diskArea
	}
	return noArea
}

// isFileSystem knows gpfs, lfs, beegfs and whatever else a site calls its own.
func isFileSystem(name string) bool {
	return strings.HasSuffix(name, "fs") && !sites.Has(name) && !strings.HasSuffix(name, "efs") && name != "pdfs"
}

func isMount(word string) bool {
	return mounts.Has(word) || sharedDisks.Has(word) || isFileSystem(word)
}

// place says what the folders before an area suggest.
type place int

const (
	elsewhere place = iota // in a URL, a route or a relative path
	underUnknown
	atRoot
	onDisk // after a drive, a file URL or a mount
)

// placeOf judges what stands before folder number k.
func (p *path) placeOf(k int) place {
	if p.Follows(p.folders[0].From, "@fs/") { // how a development server shows local files
		return onDisk
	}
	switch p.origin {
	case address, relative:
		return elsewhere
	case onDrive:
		return onDisk
	}
	before := words.Of(p.Bytes[p.folders[0].From:p.folders[k].From])
	switch {
	case p.origin == climbing:
		if len(before) == 0 && (k > 1 || p.endsInFile(k)) {
			return underUnknown
		}
	case len(before) == 0:
		return atRoot
	case isMount(before[0]) && !software.HasAny(before):
		return onDisk
	case k <= mostUnknownFolders && !sites.HasAny(before):
		return underUnknown
	}
	return elsewhere
}

// resident gives the number of the folder below an area that would be a person's, after those by
// which large sites sort their people.
func (p *path) resident(k int, kind area) int {
	for deepest := k + mostLevels; k < deepest && k+2 < len(p.folders) && p.isLevel(k+1, kind); {
		k++
	}
	return k + 1
}

func (p *path) isLevel(k int, kind area) bool {
	name := p.name(k)
	switch {
	case kind == usersArea:
		return false
	case kind == scratchArea && (name == "user" || strings.HasPrefix(name, "proj") && ascii.Digit.Any([]byte(name))):
		return true
	case kind == scratchArea && groupEndings.Ends(name):
		return true
	}
	initialOrNumber := len(name) == 1 || ascii.Digit.All([]byte(name))
	return (initialOrNumber && !p.windows) || levels.Has(name)
}

// accountAt gives the name at the start of folder number k. It has a space in it only where a slash shows its end.
func (p *path) accountAt(k int) (name detect.Span, complete bool) {
	name = nameAt(p.Text, p.folders[k].From)
	if p.At(name.To) == ' ' && (p.windows || p.Is(name.To+1, ascii.Upper)) {
		if second := nameAt(p.Text, name.To+1); second.Len() > 0 && p.Is(second.To, ascii.Slash) {
			name.To = second.To
		}
	}
	return name, name.Len() > 0 && !p.OneOf(name.To, "*{<$%[(") && !p.Elided(name.To)
}

// isHome weighs the kind of the area at folder k, its place, and what follows the name in folder number person.
func (p *path) isHome(kind area, k, person int, name detect.Span) (is, guessed bool) {
	where, capital := p.placeOf(k), p.Is(p.folders[k].From, ascii.Upper)
	if p.holdsHomeContents(name, where, capital) {
		return true, false
	}
	if kind == shortArea && p.windows && p.At(p.folders[k].To) == '/' { // \U/msa/m/n is a font of TeX
		return false, false
	}
	inFiles := where == onDisk || (where != elsewhere && p.endsInFile(person))
	switch kind {
	case homeArea:
		route := p.Is(name.From, ascii.Upper) && (capital || where != atRoot) // as /Home/About in ASP.NET
		return where == onDisk || (where != elsewhere && !route), false
	case usersArea:
		certain := inFiles || (where != elsewhere && capital)
		return certain || (where == atRoot && p.leadsPastAPI(person)), !certain
	case shortArea:
		if p.name(k-1) == "run" { // the sockets of a session, by the user's number
			return false, false
		}
		plainlyLogin := where != elsewhere && p.At(name.To) == '/' && person+2 < len(p.folders) && likeLogin(p.Of(name))
		return inFiles || plainlyLogin, !inFiles
	case scratchArea:
		return where != elsewhere, false
	case mediaArea:
		return p.name(k-1) == "run" || (where == atRoot && likeLogin(p.Of(name)) && p.endsInFile(person)), true
	}
	// The numbered areas of a disk hold people only.
	numbered := person > k+1 && p.Is(name.From-2, ascii.Digit)
	return where >= atRoot && (numbered || (p.At(name.To) == '/' && likeLogin(p.Of(name)))), !numbered
}

// leadsPastAPI reports whether a folder follows number k, and neither of the two is what an API has below /users.
func (p *path) leadsPastAPI(k int) bool {
	next := p.name(k + 1)
	return next != "" && ascii.Letter[next[0]] && !apiWords.HasAny(words.Of([]byte(p.name(k)+"/"+next)))
}

// holdsHomeContents knows a home by what lies in it. Outside a file system's path only a hidden
// folder counts, or Users/NAME/Desktop with its capitals.
func (p *path) holdsHomeContents(name detect.Span, where place, capital bool) bool {
	if !p.Is(name.To, ascii.Slash) {
		return false
	}
	next := p.Slice(name.To+1, p.Skip(name.To+1, inContentName))
	if !homeContents.Has(ascii.Folded(next)) {
		return false
	}
	return where != elsewhere || next[0] == '.' || (capital && ascii.Upper[next[0]])
}

var inContentName = ascii.Letter.With(".")

// endsInFile reports whether the path goes on from folder k to a script, a log or data, as a route seldom does.
func (p *path) endsInFile(k int) bool {
	for i := k + 1; i < len(p.folders); i++ {
		if workParts.Has(p.name(i)) {
			return true
		}
	}
	return workFiles.Has(p.extension())
}
