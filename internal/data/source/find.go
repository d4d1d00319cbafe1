package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/unwrap"
)

// ErrNoMatch is the cause when a pattern matches no file.
var ErrNoMatch = errors.New("no file matches")

// Match reports whether a path is one of the source's: a pattern matches it, or it is a data file in a folder or
// archive that a pattern matches.
func (s *Source) Match(name string) (File, bool) {
	for _, pattern := range s.patterns {
		if parts, ok := s.match(pattern, name); ok {
			return File{name, parts, outerArchive(name)}, true
		}
	}
	return File{}, false
}

func (s *Source) match(pattern *glob.Pattern, name string) ([]glob.Part, bool) {
	if parts, ok := pattern.Match(name); ok {
		// A wildcard that runs on into an archive is meant for its data files only.
		named := outerArchive(name) == "" || strings.Contains(pattern.String(), "!")
		return parts, named || FormatOf(name) != nil && !isHidden(name) || s.isDataInFolder(name)
	}
	holder, parts, ok := pattern.Holder(name)
	if pattern.String() == "." {
		holder, ok = "", true
	}
	return parts, ok && !isHidden(name[len(holder):]) && s.isDataInFolder(name)
}

// outerArchive gives the file that a member lies in, or "" for a path that is no member.
func outerArchive(name string) string {
	for end, c := range name {
		if c == '!' && path.Ext(name[:end]) != "" {
			return name[:end]
		}
	}
	return ""
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") || strings.Contains(name, "!.")
}

func (s *Source) isDataInFolder(name string) bool {
	format, extension := FormatOf(name), strings.ToLower(path.Ext(unwrap.Uncompressed(name)))
	switch {
	case s.format == Log:
		return slices.Contains([]string{"", ".log", ".out", ".err", ".txt"}, extension)
	case s.format != nil && (format == s.format || extension == ""):
		return true
	}
	return format != nil && format.AlwaysData
}

// Find lists the source's files in sorted order, and the members of an archive in theirs. So that no rows drop
// out unseen, it is an error if a pattern matches nothing, or misses a file as Overlooked tells.
func (s *Source) Find(fsys fs.FS) ([]File, error) {
	var files []File
	for _, pattern := range s.patterns {
		found, err := s.find(fsys, pattern)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, s.errNoMatch(fsys, pattern)
		}
		files = append(files, found...)
	}
	files = inOrder(files)
	for _, file := range files {
		if _, err := s.FormatOf(file.Path); err != nil {
			return nil, err
		}
	}
	for _, miss := range s.Overlooked(fsys, files) {
		if miss.Fails {
			return nil, errors.New(miss.Message)
		}
	}
	return files, nil
}

func inOrder(files []File) []File {
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(cmp.Or(a.archive, a.Path), cmp.Or(b.archive, b.Path)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file File) bool {
		repeated := seen[file.Path]
		seen[file.Path] = true
		return repeated
	})
}

// find takes the folders that a pattern matches only if it matches no data file: runs/* is not meant for runs/old/.
func (s *Source) find(fsys fs.FS, pattern *glob.Pattern) ([]File, error) {
	matches, err := pattern.Find(fsys)
	if err != nil {
		return nil, err
	}
	archives, err := archivesOf(fsys, pattern)
	if err != nil {
		return nil, err
	}
	var files, inFolders []File
	var folders []glob.Found
	hasData := false
	for _, match := range matches {
		switch {
		case match.IsDir:
			folders = append(folders, match)
		case unwrap.IsArchive(match.Path):
			archives = append(archives, match.Path)
		default:
			files = append(files, File{Path: match.Path, Parts: match.Parts})
			hasData = hasData || FormatOf(match.Path) != nil || s.format != nil
		}
	}
	if !hasData {
		inFolders, err = s.inFolders(fsys, folders)
	}
	if err != nil {
		return nil, err
	}
	members, err := s.members(fsys, archives, func(name string) ([]glob.Part, bool) { return s.match(pattern, name) })
	return slices.Concat(files, inFolders, members), err
}

func (s *Source) inFolders(fsys fs.FS, folders []glob.Found) (files []File, err error) {
	for _, folder := range folders {
		below, err := glob.Below(folder.Path).Find(fsys)
		if err != nil {
			return nil, err
		}
		for _, found := range below {
			if !found.IsDir && s.isDataInFolder(found.Path) {
				files = append(files, File{Path: found.Path, Parts: folder.Parts})
			}
		}
	}
	return files, nil
}

// archivesOf lists the files that the start of a pattern matches, up to a !.
func archivesOf(fsys fs.FS, pattern *glob.Pattern) (archives []string, err error) {
	for start := range archivePatterns(pattern) {
		matches, err := start.Find(fsys)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if !match.IsDir {
				archives = append(archives, match.Path)
			}
		}
	}
	return archives, nil
}

// archivePatterns yields the starts of a pattern that end before a !.
func archivePatterns(pattern *glob.Pattern) iter.Seq[*glob.Pattern] {
	return func(yield func(*glob.Pattern) bool) {
		text := pattern.String()
		for end := 1; end < len(text); end++ {
			if text[end] != '!' || path.Ext(text[:end]) == "" {
				continue
			}
			if start, err := glob.Compile(text[:end]); err == nil && !yield(start) {
				return
			}
		}
	}
}

// Enters reports whether a pattern names an archive, or members of it.
func (s *Source) Enters(name string) bool {
	for _, pattern := range s.patterns {
		if _, ok := pattern.Match(name); ok && strings.Count(name, "!") <= strings.Count(pattern.String(), "!") {
			return true
		}
		for start := range archivePatterns(pattern) {
			if _, ok := start.Match(name); ok && strings.Count(name, "!") <= strings.Count(start.String(), "!") {
				return true
			}
		}
	}
	return false
}

func (s *Source) members(fsys fs.FS, archives []string, match func(string) ([]glob.Part, bool)) (files []File, err error) {
	for _, archive := range archives {
		names, err := s.memberNames(fsys, archive)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, name := range names {
			parts, ok := match(name)
			if ok && seen[name] {
				return nil, fmt.Errorf("%s is in the archive twice; pack it again", name)
			}
			if ok {
				files, seen[name] = append(files, File{name, parts, archive}), true
			}
		}
	}
	return files, nil
}

// Everything lists all that has the extension of a format and is not hidden, also in archives. What cannot be
// listed goes to unread.
func Everything(fsys fs.FS, unread func(error)) []File {
	var files []File
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			unread(placed(name, err))
		case name != "." && isHidden(name) && entry.IsDir():
			return fs.SkipDir
		case isHidden(name) || !entry.Type().IsRegular():
		case FormatOf(name) != nil:
			files = append(files, File{Path: name})
		case unwrap.IsArchive(name):
			members, err := new(Source).members(fsys, []string{name}, func(member string) ([]glob.Part, bool) {
				return nil, FormatOf(member) != nil && !isHidden(member)
			})
			if err != nil {
				unread(err)
			}
			files = append(files, members...)
		}
		return nil
	})
	return inOrder(files)
}
