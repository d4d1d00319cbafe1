package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/data/source"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// family is the files that one schema serves.
type family struct {
	dataFile // with the shapes and counts of all files together
	paths    []string
	patterns []string // match these files and no others
	name     string
}

func (f *family) schemaPath() string { return "schemas/" + f.name + ".schema.json" }

func (f *family) extent() string {
	return output.Count(f.records, "record") + " in " + output.Count(len(f.paths), "file")
}

// Files are read this many at a time, so that only so many shapes wait to be merged.
const filesAtOnce = 256

// survey reads the data files and sorts them into families.
func survey(ctx context.Context, files []tree.File, hasSchema func(name string) bool) ([]*family, []output.Gap, error) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	candidates := slices.DeleteFunc(slices.Clone(files), func(file tree.File) bool {
		return file.Link != "" || file.Excluded || !mayBeData(file.Path) ||
			!source.IsData(file.Path) || source.IsFixture(file.Path) || hasSchema(file.Path)
	})
	var families []*family
	skipped, byPlace := []output.Gap{}, map[string][]*family{}
	for chunk := range slices.Chunk(candidates, filesAtOnce) {
		read, errs := readFiles(ctx, chunk)
		for i, s := range read {
			if s == nil {
				if !errors.Is(errs[i], errNotData) {
					skipped = append(skipped, output.Gap{Path: chunk[i].Path, Reason: errs[i].Error()})
				}
				continue
			}
			place := s.place()
			if k := slices.IndexFunc(byPlace[place], func(f *family) bool { return f.shape.resembles(s.shape) }); k >= 0 {
				byPlace[place][k].add(s)
				continue
			}
			f := &family{dataFile: *s, paths: []string{s.path}}
			families, byPlace[place] = append(families, f), append(byPlace[place], f)
		}
	}
	for _, f := range families {
		f.patterns = patternsFor(f.paths, paths)
	}
	return families, skipped, ctx.Err()
}

func readFiles(ctx context.Context, files []tree.File) ([]*dataFile, []error) {
	read, errs := make([]*dataFile, len(files)), make([]error, len(files))
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for i, file := range files {
		workers.Go(func() error {
			errs[i] = ctx.Err()
			if errs[i] == nil {
				read[i], errs[i] = readFile(file)
			}
			return nil
		})
	}
	_ = workers.Wait() // each file's error is in errs
	return read, errs
}

// place is what the files of a family must share besides their keys.
func (s *dataFile) place() string {
	top, _, _ := strings.Cut(path.Dir(s.path), "/")
	return fmt.Sprint(top, "/", strings.Count(s.path, "/"), "/", s.format, "/", source.FormatOf(s.path), s.options)
}

func (f *family) add(s *dataFile) {
	f.paths, f.records = append(f.paths, s.path), f.records+s.records
	f.shape.merge(s.shape)
}

// nameFamilies gives each family a name of its own, fit for a file and for SQL, from its path.
func nameFamilies(families []*family, occupied func(*family) bool) {
	taken := map[string]bool{}
	for _, f := range families {
		segments := strings.Split(unwrap.Uncompressed(generalize(f.paths)), "/")
		if last := len(segments) - 1; source.FormatOf(segments[last]) != nil {
			segments[last] = strings.TrimSuffix(segments[last], path.Ext(segments[last]))
		}
		base := ""
		for i := len(segments) - 1; i >= 0 && (base == "" || taken[base]); i-- {
			base = strings.Trim(identifier(segments[i])+"_"+base, "_")
		}
		base = cmp.Or(base, "data")
		f.name = base
		for n := 2; taken[f.name] || occupied(f); n++ {
			f.name = fmt.Sprint(base, "_", n)
		}
		taken[f.name] = true
	}
}

// identifier keeps the words of a text that start with a letter.
func identifier(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return word[0] <= '9' || len(word) > 30 })
	return strings.Join(words[:min(4, len(words))], "_")
}
