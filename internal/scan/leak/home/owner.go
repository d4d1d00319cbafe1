package home

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var (
	installations = lists.List("what only a person installs")
	workFolders   = lists.List("what a person keeps")
	systemRoots   = lists.List("roots of the system")
	collections   = lists.List("folders of things")
)

// judge reports the people that a path names: the first by any sign, and the others if their login is known.
func (f *finder) judge(p *path) {
	root, k := p.root, 0
	if owner, found := f.reportOwner(p); found {
		root, k = -1, owner+1
	}
	if !p.mayHoldLogins() {
		return
	}
	for ; k < len(p.folders) && !p.Precedes(p.folders[k].From-1, "-packages"); k++ {
		if f.reportKnown(p, k, root) {
			root = -1
		}
	}
}

// reportOwner finds the first folder that is a person's by its place, its contents or its name.
func (f *finder) reportOwner(p *path) (owner int, found bool) {
	for k := range p.folders {
		isFile := k == len(p.folders)-1 && !p.isFolder(k)
		if isFile || p.folder(k).anonymous {
			break
		}
		if person, found := f.reportResident(p, k); found {
			return person, true
		}
		if p.isOwned(k) {
			reportFolder(p.Text, p.root, p.folders[k]).Guessed = !p.holdsInstallation(k)
			return k, true
		}
	}
	return 0, false
}

// reportResident finds the person below folder k, if that is an area of homes.
func (f *finder) reportResident(p *path, k int) (person int, found bool) {
	if k+1 == len(p.folders) || p.folder(k).area == noArea {
		return 0, false
	}
	kind := p.folder(k).area
	if above := p.folder(k - 1).area; kind == shortArea && above != noArea && above != diskArea {
		return 0, false // the stand-in of Users/user
	}
	person = p.resident(k, kind)
	name, complete := p.accountAt(person)
	known := f.knows(p.Of(name)) && p.placeOf(k) != elsewhere
	isHome, guessed := p.isHome(kind, k, person, name)
	found = complete && !p.byChance(k) && (known || (isHome && f.isPerson(p.Of(name))))
	if found {
		m := reportFolder(p.Text, p.rootOf(k), name)
		m.Guessed = guessed && !known
		if !known && createsAccount(p.Text, name) {
			m.Excuse = detect.Image
		}
	}
	return person, found
}

// createsAccount reports whether the text is a container's recipe that runs as the account, or a task that
// makes one with a short plain name. An administrator's log may make a real person's.
func createsAccount(t *detect.Text, at detect.Span) bool {
	name := t.Of(at)
	if strings.Contains(t.FileName(), "dockerfile") {
		_, rest, found := bytes.Cut(t.Slice(0, longestRecipe), append([]byte("\nUSER "), name...))
		return found && inLogin.Prefix(rest) == 0
	}
	if len(name) > longestProjectWord || !ascii.Lower.All(name) {
		return false
	}
	commands := bytes.Split(t.Slice(at.From-detect.LongestLine, at.To+detect.LongestName), []byte("useradd "))
	return slices.ContainsFunc(commands[1:], func(command []byte) bool {
		arguments := command[:inCommand.Prefix(command)]
		return slices.Contains(strings.Fields(string(arguments)), string(name))
	})
}

var inCommand = ascii.AllBut("&;|\"\n")

const longestRecipe = 16 << 10

// byChance knows the short shapes, such as /u/xy, that compressed or numeric data holds.
func (p *path) byChance(area int) bool {
	from := p.folders[area].From
	short := ascii.Visible.Prefix(p.Bytes[from:p.end]) < shortestBinaryPath
	return short && len(p.name(area)) < len("home") && p.InBinary(from, from)
}

// rootOf gives the start of the finding for the area at folder k. What is no file system's path stays before it.
func (p *path) rootOf(k int) int {
	if p.origin < absolute || p.placeOf(k) == elsewhere {
		return max(0, p.folders[k].From-1)
	}
	return p.root
}

// isOwned knows a person's folder on a disk of any name, by an installation in it, or by its name if it
// lies near the top and not below a folder of models, data sets or programs.
func (p *path) isOwned(k int) bool {
	if p.origin < absolute || p.windows || k == 0 || !p.isFolder(k) {
		return false
	}
	installed := p.holdsInstallation(k)
	if !installed && (k >= mostGuessedDepth || !p.folder(k).isPersonal(p.Text, p.folders[k].To)) {
		return false
	}
	before := words.Of(p.Bytes[p.folders[0].From:p.folders[k].From])
	if len(before) == 0 || systemRoots.Has(before[0]) || slices.Contains(before, "home") || slices.Contains(before, "users") {
		return false
	}
	onDisk := isMount(before[0]) || (!sites.HasAny(before) && (installed || p.mayBeMount(before[0])))
	isName := nameAt(p.Text, p.folders[k].From) == p.folders[k] && NamesPerson(string(p.Of(p.folders[k])))
	isMachine := len(p.name(k)) < shortestGuess && ascii.Digit.Any(p.Of(p.folders[k]))
	return onDisk && isName && !isMachine && !nounEndings.Ends(p.name(k)) && (installed || !collections.HasAny(before))
}

// mayBeMount tells a site's own mount from a route, a link and the top folder of an archive.
func (p *path) mayBeMount(first string) bool {
	isAbbreviation := !ascii.Lower.Any(p.Of(p.folders[0])) // as a mirror of packages has
	return !isNobody(first) && !isAbbreviation && !p.Is(p.root-1, beforeLink) && !p.IsPath && !p.isWrapped() && !p.isPage()
}

// isWrapped knows the rest of a path that TeX broke at the end of a line of its log.
func (p *path) isWrapped() bool {
	const texWidth = 79
	return p.At(p.root-1) == '\n' && len(bytes.TrimSuffix(p.LineBefore(p.root-1, texWidth+len("\r\n")), []byte("\r"))) == texWidth
}

// isPage knows a link within a site by its query.
func (p *path) isPage() bool { return p.At(p.end) == '?' && p.Is(p.end+1, ascii.Letter) }

func (p *path) holdsInstallation(k int) bool { return p.isStudied(k+1) && p.folder(k+1).installation }

// isPersonal reports whether the folder that ends at i is plainly a person's, by its name or by what lies in it.
func (f *folder) isPersonal(t *detect.Text, i int) bool {
	if !f.weighed {
		written := []byte(f.written)
		f.weighed, f.likeLogin = true, len(f.logins) > 0 && likeLogin(written)
		f.readsAsName = f.likeLogin && readsAsName(written)
	}
	return f.likeLogin && t.At(i) == '/' && (f.readsAsName || workFolders.Has(string(t.Of(nameAt(t, i+1)))))
}

// mayHoldLogins leaves out web addresses, and the "owner/name" of a repository or a model.
func (p *path) mayHoldLogins() bool {
	if p.origin != relative || p.IsPath {
		return p.origin != address
	}
	anchored := p.OneOf(p.folders[0].From-2, ".~}") || p.At(p.SkipBack(p.folders[0].From-1, inVariable)-1) == '$'
	return anchored || (len(p.folders) > 1 && words.FileExtensions.Has(p.extension()))
}

var beforeLink = ascii.Letter.With("(")

var inLoginPart = ascii.Alnum.Or(ascii.High)

// loginsIn gives the name of a folder and its parts, as in "NAME_runs", as far as they could be logins.
func loginsIn(written []byte) []detect.Span {
	var logins []detect.Span
	add := func(from, to, shortest int) {
		if to-from >= shortest && !ascii.Digit[written[from]] && NamesPerson(string(written[from:to])) {
			logins = append(logins, detect.Span{From: from, To: to})
		}
	}
	if len(written) == 0 || ascii.Digit[written[0]] {
		return nil
	}
	end := nameLength(written)
	if whole := written[:end]; ascii.Letter.All(whole) && !words.Pronounceable(whole) {
		add(0, end, shortestKnownInitials)
	} else {
		add(0, end, shortestKnownLogin)
	}
	for from := 0; from < end && len(logins) > 0; {
		to := from + inLoginPart.Prefix(written[from:end])
		inSlug := bytes.IndexByte(written, '-') >= 0 && givenNames.Has(ascii.Folded(written[from:to]))
		if to-from < end && !inSlug {
			add(from, to, shortestKnownPart)
		}
		from = to + 1
	}
	return logins
}

// reportKnown reports folder k if it has a known login. The finding starts at root, unless that is negative.
func (f *finder) reportKnown(p *path, k, root int) bool {
	if !p.isFolder(k) && (p.origin < absolute || !p.isStudied(k)) {
		return false // a file is named after its subject
	}
	for _, login := range p.folder(k).logins {
		name := detect.Span{From: p.folders[k].From + login.From, To: p.folders[k].From + login.To}
		if name.Len() < p.folders[k].Len() && !p.mayHoldLoginAsPart(k) {
			continue
		}
		if f.knows(p.Of(name)) {
			if root < 0 || p.origin < absolute {
				root = name.From
			}
			reportFolder(p.Text, root, name).Kind = KnownKind
			return true
		}
		if p.Folder != nil {
			p.Folder(p.Of(name), name.From)
		}
	}
	return false
}

// mayHoldLoginAsPart leaves out a project's own folders, which are often named after a model and so
// after its maker, and the title of a page, as in /wiki/Ana_Lund.
func (p *path) mayHoldLoginAsPart(k int) bool {
	isTitle := p.origin == absolute && k == 1 && !p.isFolder(k) && p.folder(0).area == noArea && p.Is(p.folders[k].From, ascii.Upper)
	return p.origin >= absolute && !isTitle
}
