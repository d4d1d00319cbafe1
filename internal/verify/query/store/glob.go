package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"pubcheck/internal/files/ospath"
)

// File is a data file, and what the {name} parts of its pattern matched.
type File struct {
	Path  string
	Parts []Part
}

// Part is one {name} of a pattern.
type Part struct{ Name, Text string }

// Glob returns the files that a pattern matches. As in a shell, wildcards pass over hidden files.
// A match that cannot be read, or that leads out of the folder, is an error and never left out.
func Glob(fsys fs.FS, pattern string) ([]File, error) {
	clean := path.Clean(strings.ReplaceAll(pattern, `\`, "/"))
	if !fs.ValidPath(clean) || strings.HasPrefix(clean, "~/") || strings.HasPrefix(clean[1:], ":/") {
		return nil, fmt.Errorf("%s lies outside the folder; paths start at the folder of the configuration and stay in it", pattern)
	}
	if info, err := fs.Stat(fsys, clean); err == nil && info.Mode().IsRegular() {
		return []File{{Path: clean}}, nil // also a name with brackets or braces in it
	}
	g := globber{fsys: fsys, seen: map[visit]bool{}}
	for text := range strings.SplitSeq(clean, "/") {
		compiled, err := compileSegment(text)
		if err != nil {
			return nil, fmt.Errorf("%s is not a valid pattern: %w", pattern, err)
		}
		g.segments = append(g.segments, compiled)
	}
	if g.segments[len(g.segments)-1].text == "**" {
		everything, _ := compileSegment("*")
		g.segments = append(g.segments, everything)
	}
	err := g.walk(".", 0, nil)
	return g.found, err
}

// segment is the part of a pattern between two slashes.
type segment struct {
	text    string
	matcher *regexp.Regexp // nil for a plain name
	names   []string       // of its groups
}

func compileSegment(text string) (s segment, err error) {
	s.text = text
	if !strings.ContainsAny(text, "*?[{") {
		return s, nil
	}
	var expression strings.Builder
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	for text != "" {
		start := strings.IndexAny(text, "[{")
		if start < 0 {
			start = len(text)
		}
		expression.WriteString(wildcards.Replace(regexp.QuoteMeta(text[:start])))
		if text = text[start:]; text == "" {
			break
		}
		opener := text[0]
		inner, rest, closed := strings.Cut(text[1:], map[byte]string{'[': "]", '{': "}"}[opener])
		switch text = rest; {
		case !closed || inner == "":
			return s, fmt.Errorf("a %c is empty or not closed before the next /", opener)
		case opener == '[' && inner[0] == '!':
			expression.WriteString("[^" + inner[1:] + "]")
		case opener == '[':
			expression.WriteString("[" + inner + "]")
		case strings.Contains(inner, ","):
			expression.WriteString("(?:" + strings.ReplaceAll(wildcards.Replace(regexp.QuoteMeta(inner)), ",", "|") + ")")
		default:
			expression.WriteString("(.*)")
			s.names = append(s.names, inner)
		}
	}
	s.matcher, err = regexp.Compile("(?s)^" + expression.String() + "$")
	return s, err
}

type globber struct {
	fsys     fs.FS
	segments []segment
	seen     map[visit]bool
	found    []File
}

type visit struct {
	name    string
	segment int
}

// maxGlobVisits stops patterns that links to folders would otherwise make endless.
const maxGlobVisits = 2_000_000

// walk matches the segments from next on below name.
func (g *globber) walk(name string, next int, parts []Part) error {
	if g.seen[visit{name, next}] {
		return nil
	}
	if g.seen[visit{name, next}] = true; len(g.seen) > maxGlobVisits {
		return fmt.Errorf("the pattern passed the limit of %d files and folders", maxGlobVisits)
	}
	info, err := fs.Stat(g.fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := fs.Lstat(g.fsys, name); err == nil {
			return fmt.Errorf("%s is a link to a file that does not exist", name)
		}
		return nil
	case err != nil:
		return unreadable(name, err)
	case info.IsDir() && next < len(g.segments):
		return g.walkFolder(name, next, parts)
	case info.IsDir() || next < len(g.segments):
		return nil
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", name)
	}
	g.found = append(g.found, File{name, parts})
	return nil
}

func (g *globber) walkFolder(folder string, next int, parts []Part) error {
	s := g.segments[next]
	if s.matcher == nil {
		return g.walk(path.Join(folder, s.text), next+1, parts)
	}
	entries, err := fs.ReadDir(g.fsys, folder)
	if err != nil {
		return unreadable(folder, err)
	}
	if s.text == "**" {
		err = g.walk(folder, next+1, parts)
	}
	for _, entry := range entries {
		match := s.matcher.FindStringSubmatch(entry.Name())
		switch name := path.Join(folder, entry.Name()); {
		case err != nil || match == nil || entry.Name()[0] == '.' && s.text[0] != '.':
		case s.text != "**":
			matched := slices.Clip(parts)
			for i, part := range s.names {
				matched = append(matched, Part{part, match[i+1]})
			}
			if agree(matched) {
				err = g.walk(name, next+1, matched)
			}
		case entry.IsDir():
			err = g.walk(name, next, parts)
		}
	}
	return err
}

// agree reports whether a name that stands twice, as in {run}/{run}.csv, matched one text.
func agree(parts []Part) bool {
	return !slices.ContainsFunc(parts, func(a Part) bool {
		return slices.ContainsFunc(parts, func(b Part) bool { return a.Name == b.Name && a.Text != b.Text })
	})
}

func unreadable(name string, err error) error {
	return fmt.Errorf("%s: %w", name, ospath.Cause(err))
}
