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
	for ; k < len(p.folders) && !strings.HasSuffix(p.name(k-1), "-packages"); k++ {
		if f.reportKnown(p, k, root) {
			root = -1
		}
	}
}

// reportOwner finds the first folder that is a person's by its place, its contents or its name.
func (f *finder) reportOwner(p *path) (owner int, found bool) {
	for k := range p.folders {
		if person, found := f.reportResident(p, k); found {
			return person, true
		}
		if p.isOwned(k) {
			reportFolder(p.Text, p.root, p.folders[k]).Guessed = true
			return k, true
		}
	}
	return 0, false
}

// reportResident finds the person below folder k, if that is an area of homes.
func (f *finder) reportResident(p *path, k int) (person int, found bool) {
	kind := areaOf(p.name(k))
	if kind == noArea || k+1 == len(p.folders) {
		return 0, false
	}
	person = p.resident(k, kind)
	name, complete := p.accountAt(person)
	if !complete || !f.isPerson(p.Of(name)) {
		return 0, false
	}
	known := f.known[p.Folded(name.From, name.To)] && p.placeOf(k) != elsewhere
	found, guessed := p.isHome(kind, k, person, name)
	if found || known {
		reportFolder(p.Text, p.rootOf(k), name).Guessed = guessed && !known
	}
	return person, found || known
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
	if p.origin < absolute || p.windows || k == 0 || !p.Is(p.folders[k].To, ascii.Slash) {
		return false
	}
	installed := installations.Starts(p.name(k + 1))
	if !installed && (k >= mostGuessedDepth || !isPersonal(p.Text, p.folders[k])) {
		return false
	}
	before := words.Of(p.Bytes[p.folders[0].From:p.folders[k].From])
	if len(before) == 0 || systemRoots.Has(before[0]) || slices.Contains(before, "home") || slices.Contains(before, "users") {
		return false
	}
	onDisk := isMount(before[0]) || (!sites.HasAny(before) && !p.IsPath) // the top folder of an archive is a project's
	isName := nameAt(p.Text, p.folders[k].From) == p.folders[k] && NamesPerson(string(p.Of(p.folders[k])))
	return onDisk && isName && (installed || !collections.HasAny(before))
}

// isPersonal reports whether a folder is plainly a person's, by its name or by what lies in it.
func isPersonal(t *detect.Text, folder detect.Span) bool {
	name := t.Of(folder)
	if t.At(folder.To) != '/' || !likeLogin(name) || !NamesPerson(string(name)) {
		return false
	}
	return readsAsName(name) || workFolders.Has(string(t.Of(nameAt(t, folder.To+1))))
}

// mayHoldLogins leaves out web addresses, and the "owner/name" of a repository or a model.
func (p *path) mayHoldLogins() bool {
	if p.origin != relative || p.IsPath {
		return p.origin != address
	}
	anchored := p.OneOf(p.folders[0].From-2, ".~}") || p.At(p.SkipBack(p.folders[0].From-1, inVariable)-1) == '$'
	return anchored || (len(p.folders) > 1 && words.FileExtensions.Has(words.Extension(p.name(len(p.folders)-1))))
}

var inLoginPart = ascii.Alnum.Or(ascii.High)

// reportKnown reports folder k if it is a known login, or has one as a part, as "NAME_runs" does.
// The finding starts at root, unless that is negative.
func (f *finder) reportKnown(p *path, k, root int) bool {
	whole := nameAt(p.Text, p.folders[k].From)
	if p.origin < absolute && !p.Is(p.folders[k].To, ascii.Slash) {
		return false // a file is named after its subject
	}
	names := []detect.Span{whole}
	for from := whole.From; from < whole.To && bytes.ContainsAny(p.Of(whole), "._-"); {
		part := detect.Span{From: from, To: min(p.Skip(from, inLoginPart), whole.To)}
		if part.Len() >= shortestKnownPart {
			names = append(names, part)
		}
		from = part.To + 1
	}
	for _, name := range names {
		if name.Len() < shortestKnownLogin || !p.Is(name.From, startsLogin) {
			continue
		}
		if len(f.known) > 0 && f.known[strings.ToLower(string(p.Of(name)))] && NamesPerson(string(p.Of(name))) {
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

var startsLogin = ascii.Letter.Or(ascii.High)
