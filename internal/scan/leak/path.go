package leak

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func pathTriggers() []trigger {
	return slices.Concat(
		triggers((*scan).detectHome, "home", "users", "/user/", "scratch", "documents and settings", "/work/", "/u/", "/media/",
			"/nfs/", "/lustre/", "/gpfs/", "/fsx/", "/ceph/", "/cephfs/", "/beegfs/", "/petrelfs/", "/checkpoint/", "/raid/", "/scr/", "/nobackup/"),
		triggers((*scan).detectOwnedFolder, "/.cache", "/.conda", "/.local", "/miniconda", "/anaconda", "/miniforge"),
		// The whole of "data" is in too many rows to look for.
		triggers((*scan).detectDataDisk, "ata/", "ata0/", "ata1/", "ata2/", "ata3/", "/mnt/"),
		triggers((*scan).detectTemporary, "/pytest-of-"),
	)
}

var (
	// mounts are where systems and clusters attach their disks.
	mounts = vocabulary{words: `mnt media volumes system cygdrive host hostmnt export exports net nfs afs gpfs lustre ceph cephfs beegfs
		panfs vast weka fsx efs nas global cluster hpc storage data raid ssd nvme disk vol work project projects public share
		shared scratch pscratch private var usr run wsl localhost fs sd glade iris dss nlp n c d e f`}
	// sites start the paths of a web site or of a source tree.
	sites = vocabulary{words: `api app apps src source pages page views static assets public www web en zh cn us v scim rest admin index
		components modules routes templates docs doc blog lib pkg tmp path to testdata test tests org com`}
	// homeContents show that the folder before them is a home.
	homeContents = vocabulary{words: `desktop documents downloads library appdata onedrive dropbox pycharmprojects ideaprojects
		miniconda anaconda miniforge mambaforge .cache .conda .local .config .ssh .venv .pyenv .cargo .npm .nvm .vscode .bashrc`}
	// levels lie between a home or scratch area and its people.
	levels = vocabulary{words: `user users home homes people gpfs lustre sd local staff students faculty`}
)

func isPathByte(c byte) bool { return isWord(c) || isSlash(c) || oneOf(c, ".~$@+") }

// detectHome looks at a folder whose children are named after people.
func (s *scan) detectHome(from, to int) {
	if s.text[from] == '/' {
		from, to = from+1, to-1
	}
	word := lowered(s.text[from:to])
	if word == "home" || word == "scratch" {
		// Clusters have homes, home2, pscratch and scratch-shared.
		if to = s.forward(s.forward(to, 1, func(c byte) bool { return c == 's' }), 3, isDigit); word == "scratch" {
			from = s.backward(from, 8, func(c byte) bool { return isAlnum(c) || c == '_' })
			if s.at(from-1) == '/' {
				to = s.forward(to, 12, isWord)
			}
		}
	}
	if s.at(to) == '$' { // a hidden share
		to++
	}
	if site := s.backward(from, 6, isLower); word == "home" && site < from && s.at(site-1) == '/' {
		from, word = site, "disk" // such as /nfshomes
	}
	switch before := s.at(from - 1); {
	case before == s.at(to) && (before == '-' || before == '_'):
		s.detectFlattened(from, to)
	case isSlash(before) && isSlash(s.at(to)):
		name := s.personAfter(to, word, before == '\\' || s.at(from-2) == ':' && !isAlnum(s.at(from-4)))
		if name.to == name.from {
			return
		}
		if root, place := s.placeOf(from - 1); s.isHome(word, s.at(from) == 'U', place, name) {
			s.reportHome(root, name)
		}
	}
}

func (s *scan) reportHome(root int, name span) {
	s.found = append(s.found, Match{
		Rule: HomeFolder, Kind: "folder of the user", Value: string(s.text[name.from:name.to]), At: root, From: root, To: name.to,
	})
}

// place says what the start of a path suggests.
type place int

const (
	elsewhere place = iota // in a URL, a route or a relative path
	underUnknown
	atRoot
	onDisk // after a drive, a file URL or a mount
)

// placeOf finds the start of the path that has a slash at i.
func (s *scan) placeOf(i int) (int, place) {
	start := s.backward(i, 200, isPathByte)
	prefix := s.text[start:i]
	switch {
	case s.at(start-1) == shortString && start < i && isSlash(s.text[start+1]): // the first byte is the length
		start, prefix = start+1, prefix[1:]
	case s.precedes(i, "/@fs"), s.precedes(i, "macintosh hd"):
		return i, onDisk
	case s.text[i] == '\\' && start > 0 && isSpace(s.text[start-1]) && s.decoded.End(start)-s.decoded.Start(start-1) > 2:
		return start - 1, onDisk // the start of \\nas was read as an escape
	}
	pickled := s.at(start-2) == shortString
	if !pickled && s.at(start-1) == ':' && isSlash(s.text[start]) {
		scheme := s.backward(start-1, 24, isAlnum)
		switch name := lowered(s.text[scheme : start-1]); {
		case len(name) == 1 && isLetter(name[0]), s.text[start] == '\\' && name != "":
			return start - 2, onDisk
		case (strings.HasPrefix(name, "http") || name == "ftp") && bytes.HasPrefix(prefix, []byte("//")):
			return i, elsewhere
		case bytes.HasPrefix(s.text[start:], []byte("//")):
			return i, onDisk
		}
	}
	if bytes.HasPrefix(prefix, []byte("../..")) && len(bytes.Trim(prefix, "./")) == 0 && (s.endsInFile(i) || len(prefix) >= len("../../..")) {
		return i, underUnknown
	}
	if line, _, ok := s.textPickled(start); ok && line.from <= i {
		start, prefix = line.from, s.text[line.from:i]
	}
	slash := slices.IndexFunc(s.text[start:i+1], isSlash)
	// Only a compiler's option, an ellipsis or a field of binary data may touch an absolute path.
	if lead := prefix[:slash]; slash > 0 && (lead[0] != '-' || slash > 8) && !bytes.HasSuffix(lead, []byte("...")) &&
		string(lead) != "+" && string(lead) != "@" && (bytes.Contains(lead, []byte(".")) || !s.inBinary(start, start)) {
		return i, elsewhere
	}
	start, prefix = start+slash, prefix[slash:]
	bold := s.precedes(start, "**") && s.follows(s.forward(i, 200, isPathByte), "**")
	if (oneOf(s.at(start-1), "}*#") && !pickled && !bold) || (s.isRoute(start) && !s.endsInFile(i)) {
		return i, elsewhere
	}
	words := wordsOf(prefix)
	switch {
	case len(words) == 0:
		return start, atRoot
	case mounts.has(words[0]) && !slices.Contains(words, "www") && !slices.Contains(words, "src"), bytes.HasPrefix(prefix, []byte(`\\`)), s.text[start] == '\\' && len(words) <= 3:
		return start, onDisk
	case bytes.Count(prefix, []byte("/")) <= 2 && !sites.hasAny(words) && !slices.Contains(words, "home") && !slices.Contains(words, "users"):
		return start, underUnknown
	}
	return i, elsewhere
}

func (s *scan) isRoute(start int) bool {
	end := s.backward(start, 4, func(c byte) bool { return isQuote(c) || oneOf(c, " =(:") })
	switch word := s.text[s.backward(end, 10, isLetter):end]; string(word) {
	case "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD":
		return true
	case "to":
		return s.at(end) == '='
	case "href", "action", "route", "get", "post", "navigate", "redirect":
		return s.at(end) != ' '
	}
	return false
}

// personAfter finds the name of a person in the folders after the slash at i.
func (s *scan) personAfter(i int, area string, windows bool) span {
	for range 4 {
		from := s.forward(i, 4, isSlash)
		to := s.nameEnd(from)
		name := s.text[from:to]
		// Large sites sort their people by initial or by number.
		sorted := area != "users" && !windows && len(name) > 0 && (len(name) == 1 || all(name, isDigit))
		if isSlash(s.at(to)) && (sorted || (area == "scratch" && hasPrefixFold(name, "proj") && has(name, isDigit)) || (levels.has(lowered(name)) && (area == "scratch" || string(name) != "user") && area != "users")) {
			i = to
			continue
		}
		if second := s.nameEnd(to + 1); s.at(to) == ' ' && second > to+1 && isSlash(s.at(second)) && (windows || isUpper(s.at(to+1))) {
			to = second
		}
		if to > from && !oneOf(s.at(to), "*{<$%[(") && !s.follows(to, "...") && !s.follows(to, "…") && NamesPerson(string(s.text[from:to])) {
			return span{from, to}
		}
		break
	}
	return span{}
}

// nameEnd passes a user name. Text in another script may touch it, and is not part of it.
func (s *scan) nameEnd(from int) int {
	i := from
	for i < min(from+64, len(s.text)) {
		r, size := utf8.DecodeRune(s.text[i:])
		if r < utf8.RuneSelf && !isWord(byte(r)) && r != '.' && (r != '~' || i == from) {
			break
		}
		if r >= utf8.RuneSelf && (!unicode.IsLetter(r) && !unicode.IsMark(r) || (r >= 0x2e80 && i > from && s.text[i-1] < utf8.RuneSelf)) {
			break
		}
		i += size
	}
	for i > from && s.text[i-1] == '.' {
		i--
	}
	return i
}

// isHome weighs the area's name, the place of the path and what follows the person's name.
func (s *scan) isHome(area string, capital bool, where place, name span) bool {
	next := ""
	if isSlash(s.at(name.to)) {
		next = lowered(s.text[name.to+1 : s.forward(name.to+1, 32, func(c byte) bool { return isLetter(c) || c == '.' })])
	}
	if homeContents.has(next) && (where != elsewhere || next[0] == '.' || isUpper(s.at(name.to+1)) && capital) {
		return true
	}
	switch area {
	case "home":
		// "/Home/About" is a route of ASP.NET.
		return where == onDisk || (where != elsewhere && !isUpper(s.at(name.from)) || where == atRoot && s.precedes(name.from, "/home/") && s.at(name.from-5) == 'h')
	case "users":
		return where == onDisk || (capital && where != elsewhere) || (where == atRoot && s.endsInFile(name.to))
	case "user", "u":
		return where == onDisk || (where == atRoot && s.endsInFile(name.to))
	case "scratch", "documents and settings":
		return where != elsewhere
	case "media":
		return s.precedes(name.from, "/run/media/") || (where == atRoot && likeLogin(s.text[name.from:name.to]) && (s.endsInFile(name.to) || s.isPersonal(name)))
	}
	// The top of a shared disk holds projects as well as people. Its numbered areas hold people only.
	return where >= atRoot && (isDigit(s.at(name.from-2)) || s.at(name.to) == '/' && likeLogin(s.text[name.from:name.to]))
}

// endsInFile reports whether the path goes on from i to a script, a log or data, as a route seldom does.
func (s *scan) endsInFile(i int) bool {
	rest := s.text[i:s.forward(i, 200, isPathByte)]
	switch string(rest[bytes.LastIndexByte(rest, '.')+1:]) {
	case "py", "ipynb", "sh", "log", "out", "jsonl", "csv", "yaml", "pt", "ckpt", "parquet":
		return true
	}
	return containsAny(string(rest)+"/", "/code/", "/src/", "/scratch/", "/work/", "/research/", "/experiments/", "/checkpoints/", "/bin/")
}

// detectFlattened finds a path whose slashes became dashes, as tools name a folder after a project.
func (s *scan) detectFlattened(from, to int) {
	separator, word := s.text[to], string(s.text[from:to])
	start := s.backward(from, 2, func(c byte) bool { return c == separator })
	lead := lowered(s.text[s.backward(start, 24, isWord):start])
	drive := (len(lead) == 1 && start == from-2) || strings.HasSuffix(lead, "mnt-c")
	if separator == '_' && start == from-2 && s.at(to+1) == '_' { // evaluation harnesses write two for each slash
		to++
	}
	switch {
	case word == "Users" && (lead == "" || drive):
	case s.at(to-1) == '_' && s.at(start-len(lead)-1) != '.' && (lead == "" || mounts.has(strings.Trim(lead, "_"))):
	case (word == "home" || word == "scratch") && separator == '-' && (lead == "" || strings.HasPrefix(lead, "-") && mounts.has(lead[1:])):
		// "--home-dir" is an option, and ".nav -home-x" is not a folder.
		if before := s.at(start - len(lead) - 1); !isSlash(before) && (start == from-2 || !isQuote(before) && before != '\n') {
			return
		}
	default:
		return
	}
	end := s.forward(to+1, 64, isAlnum)
	if NamesPerson(string(s.text[to+1:end])) && (s.at(end) == separator || word == "Users" || isSlash(s.at(end))) {
		s.reportHome(start-len(lead), span{to + 1, end})
	}
}

// detectOwnedFolder finds a person's folder on a shared disk by what lies in it, such as an installation of conda.
func (s *scan) detectOwnedFolder(slash, _ int) {
	from := s.backward(slash, 32, func(c byte) bool { return isWord(c) || c == '.' })
	if s.at(from-1) != '/' {
		return
	}
	root, where := s.placeOf(from - 1)
	if where == onDisk && s.text[root] == '/' && root < from-1 && !containsAny(string(s.text[root:from]), "/var/", "/usr/", "/home/", "/Users/") &&
		NamesPerson(string(s.text[from:slash])) {
		s.reportHome(root, span{from, slash})
	}
}

func (s *scan) detectTemporary(slash, from int) {
	if to := s.nameEnd(from); NamesPerson(string(s.text[from:to])) {
		s.reportHome(slash+1, span{from, to})
	}
}
