package source

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/unwrap"
)

// Miss is a file that a pattern seems meant for, and does not give.
type Miss struct {
	Path, Message string
	// Fails is false where the file may well be left out on purpose.
	Fails bool
}

// Overlooked lists what the patterns miss beside the files that they found: files that git tracks and the disk
// lacks, and those that differ only by compression or by the letter case of their extension.
func (s *Source) Overlooked(fsys fs.FS, found []File) (misses []Miss) {
	taken := map[string]bool{}
	for _, file := range found {
		taken[unwrap.Uncompressed(file.Path)] = true
	}
	add := func(name string, fails bool, format string, args ...any) {
		// Another copy of the same rows is no loss.
		if plain := unwrap.Uncompressed(name); !taken[plain] {
			misses, taken[plain] = append(misses, Miss{name, fmt.Sprintf(format, args...), fails}), true
		}
	}
	for _, pattern := range s.patterns {
		for _, member := range s.zippedShards(fsys, pattern) {
			archive := outerArchive(member)
			if shard := path.Join(path.Dir(archive), path.Base(member[len(archive)+1:])); !taken[shard] {
				add(member, true, "%s does not match %s, which is in an archive, so its rows would be left out; "+
					"add it to files, or narrow the pattern", pattern, member)
			}
		}
		for _, name := range s.nearMatches(fsys, pattern) {
			if unwrap.CompressionOf(name) == nil {
				add(name, false, "%s does not match %s, so its rows are left out; add it to files if they count", pattern, name)
				continue
			}
			add(name, true, "%s does not match %s, which is compressed, so its rows would be left out; "+
				"end the pattern in * to take it, or narrow the pattern", pattern, name)
		}
	}
	for _, name := range missing(fsys) {
		if s.wouldFind(name, found) {
			add(name, true, "git tracks %s, but it is not on the disk, so its rows would be left out; "+
				"bring it back with git restore, or remove it with git rm", name)
		}
	}
	return misses
}

// Doubled lists the files that are among some both compressed and not.
func Doubled(files []File) (names []string) {
	times := map[string]int{}
	for _, file := range files {
		plain := unwrap.Uncompressed(file.Path)
		times[plain]++
		if times[plain] == 2 {
			names = append(names, plain)
		}
	}
	return names
}

// missing lists the files that git tracks and the disk lacks, if the folder is a release's and knows them.
func missing(fsys fs.FS) []string {
	if release, ok := fsys.(interface{ Missing() []string }); ok {
		return release.Missing()
	}
	return nil
}

// wouldFind reports whether a file would be found, or opened as an archive, if it were there.
func (s *Source) wouldFind(name string, found []File) bool {
	for _, pattern := range s.patterns {
		_, direct := pattern.Match(name)
		_, held := s.match(pattern, name)
		takesFiles := func(file File) bool {
			_, ok := pattern.Match(file.Path)
			return ok
		}
		if direct || held && !slices.ContainsFunc(found, takesFiles) {
			return true
		}
	}
	return s.Enters(name)
}

// zippedShards lists the members, such as b.csv.zip!b.csv and b.tar.gz!b.csv, that lie alone under their archive's name
// where a pattern would match them.
func (s *Source) zippedShards(fsys fs.FS, pattern *glob.Pattern) (members []string) {
	beside, _ := glob.Compile(path.Join(path.Dir(pattern.String()), "*"))
	if info, err := fs.Stat(fsys, pattern.String()); err == nil && info.IsDir() {
		beside = glob.Below(pattern.String())
	} else if beside == nil || err == nil || strings.Contains(pattern.String(), "!") {
		return nil
	}
	candidates, _ := beside.Find(fsys)
	for _, archive := range candidates {
		if archive.IsDir || !unwrap.IsArchive(archive.Path) || s.Enters(archive.Path) {
			continue
		}
		stem := unwrap.Uncompressed(archive.Path)
		stem = strings.TrimSuffix(stem, path.Ext(stem))
		_, asNamed := s.match(pattern, stem)
		if _, withExtension := pattern.Match(stem + path.Ext(pattern.String())); !asNamed && !withExtension {
			continue
		}
		names, _ := s.memberNames(fsys, archive.Path)
		for _, name := range names {
			shard := path.Join(path.Dir(stem), path.Base(name[len(archive.Path)+1:]))
			if _, matches := s.match(pattern, shard); matches && (shard == stem || shard == stem+path.Ext(shard)) {
				members = append(members, name)
			}
		}
	}
	return members
}

// nearMatches lists the files that a pattern would match but for their compression or their extension's letter case.
func (s *Source) nearMatches(fsys fs.FS, pattern *glob.Pattern) (names []string) {
	plain := unwrap.Uncompressed(pattern.String())
	if path.Ext(plain) == "" {
		return nil
	}
	stem, extension := plain, ""
	if FormatOf(plain) != nil {
		extension = path.Ext(plain)
		stem = strings.TrimSuffix(plain, extension) + "."
	}
	exact, err := glob.Compile(plain)
	if err != nil {
		return nil
	}
	wider, err := glob.Compile(stem + "*")
	if err != nil {
		return nil
	}
	// What cannot be listed here is no match of the pattern itself, which Find has listed.
	candidates, _ := wider.Find(fsys)
	archives, _ := archivesOf(fsys, pattern)
	for _, archive := range archives {
		members, _ := s.memberNames(fsys, archive)
		for _, name := range members {
			candidates = append(candidates, glob.Found{Path: name})
		}
	}
	for _, candidate := range candidates {
		name := unwrap.Uncompressed(candidate.Path)
		if strings.EqualFold(path.Ext(name), extension) {
			name = strings.TrimSuffix(name, path.Ext(name)) + extension
		}
		_, near := exact.Match(name)
		if _, matches := pattern.Match(candidate.Path); near && !matches && !candidate.IsDir {
			names = append(names, candidate.Path)
		}
	}
	return names
}

// Hint points to a file that a pattern which matches nothing may be meant for. It starts with a semicolon.
func (s *Source) Hint(fsys fs.FS, text string) string {
	pattern, err := compile(text)
	if err != nil {
		return ""
	}
	alone := &Source{patterns: []*glob.Pattern{pattern}, format: s.format}
	if misses := alone.Overlooked(fsys, nil); len(misses) > 0 {
		name := misses[0].Path
		if slices.Contains(missing(fsys), name) {
			return "; git tracks " + name + ", but it is not on the disk"
		}
		return "; there is " + name
	}
	lower, err := glob.Compile(strings.ToLower(unwrap.Uncompressed(pattern.String())))
	if err != nil {
		return ""
	}
	all, _ := glob.Below(".").Find(fsys)
	for _, file := range all {
		if _, ok := lower.Match(strings.ToLower(unwrap.Uncompressed(file.Path))); ok && file.Path != pattern.String() {
			return "; there is " + file.Path
		}
	}
	return ""
}

func (s *Source) errNoMatch(fsys fs.FS, pattern *glob.Pattern) error {
	hint := s.Hint(fsys, pattern.String())
	if info, err := fs.Stat(fsys, pattern.String()); err == nil && (info.IsDir() || unwrap.IsArchive(info.Name())) {
		hint = "; it holds no JSON, JSON Lines, CSV, TSV or Parquet, so name its files or set format"
	} else if hint == "" {
		hint = "; check the path, and that git does not ignore it and exclude does not list it"
	}
	return fmt.Errorf("%w %s%s", ErrNoMatch, pattern, hint)
}
