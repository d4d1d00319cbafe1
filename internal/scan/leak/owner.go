package leak

import (
	"bytes"
	"slices"
)

// detectDataDisk finds a person's folder on a disk where most folders are data sets.
func (s *scan) detectDataDisk(keyword, from int) {
	slash := keyword
	if s.text[keyword] != '/' {
		if slash -= len("/d"); !s.precedes(keyword, "/d") {
			return
		}
	}
	if name := (span{from, s.nameEnd(from)}); s.isPersonal(name) {
		if root, where := s.placeOf(slash); where >= atRoot {
			s.reportHome(root, name)
		}
	}
}

// findTildeHomes finds ~name/, as a shell takes it.
func (s *scan) findTildeHomes() {
	for from := 0; ; {
		at := bytes.IndexByte(s.text[from:], '~')
		if at < 0 {
			return
		}
		from += at + 1
		if before := s.at(from - 2); !isLower(s.at(from)) || (!isSpace(before) && !isQuote(before) && !oneOf(before, "=:")) {
			continue
		}
		name := span{from, s.nameEnd(from)}
		if (s.isPersonal(name) || s.precedes(from, "cd ~") && NamesPerson(string(s.text[from:name.to]))) && !s.inBinary(from, name.to) {
			s.reportHome(from-1, name)
		}
	}
}

// workFolders are what a person keeps, and a data set does not.
var workFolders = vocabulary{words: `code projects workspace repos envs datasets experiments`}

// isPersonal reports whether a folder is plainly a person's, by its name or by what lies in it.
func (s *scan) isPersonal(folder span) bool {
	name := s.text[folder.from:folder.to]
	if s.at(folder.to) != '/' || !likeLogin(name) || !NamesPerson(string(name)) {
		return false
	}
	next := string(s.text[folder.to+1 : s.nameEnd(folder.to+1)])
	return fullName(name) || workFolders.has(next) || next == ".ssh" || next == ".bashrc"
}

var (
	// onsets are the consonants that a word or a surname may start with.
	onsets = vocabulary{words: `b c d f g h j k l m n p r s t v w z bl br ch chr cl cr dr fl fr gl gr kl kr ph pl pr sc sch scr sh shr sk sl sm sn sp spl spr
		st str sw th thr tr tw wh wr zh`}
	// abbreviations start the names of data sets and tools, and look like an initial before a surname.
	abbreviations = vocabulary{words: `ms tf db ml hf nl pg mt mm cc lm cv js gs gp`}
)

// fullName knows given.family, and an initial before a surname where no word could start so.
func fullName(name []byte) bool {
	word := func(part []byte) bool { return len(part) >= 4 && all(part, isLower) && !ordinary(string(part)) }
	if given, family, found := bytes.Cut(name, []byte(".")); found {
		return word(given) && word(family) && len(family) >= 5
	}
	vowel := slices.IndexFunc(name, func(c byte) bool { return oneOf(c, "aeiouy") })
	return len(name) >= 7 && vowel >= 2 && word(name[1:]) && pronounceable(name[2:]) && name[len(name)-1] != 's' &&
		onsets.has(string(name[1:vowel])) && !onsets.has(string(name[:vowel])) && !abbreviations.has(string(name[:2]))
}
