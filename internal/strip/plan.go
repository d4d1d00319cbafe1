package strip

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/config"
	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
)

// input is a regular file of the raw folder.
type input struct {
	path string
	size int64
}

// list returns the regular files of a folder in order, and the paths of all that strip cannot take.
func list(raw *os.Root) (sources []input, special []string, err error) {
	tree.Walk(raw, ".", func(name string, info fs.FileInfo, failure error) (enter bool) {
		switch {
		case failure != nil:
			err = cmp.Or(err, fmt.Errorf("cannot read %s in RAW: %w", name, ospath.Cause(failure)))
		case info.Name() == ".git":
		case !utf8.ValidString(name) || !info.IsDir() && !info.Mode().IsRegular():
			special = append(special, name)
		case info.IsDir():
			return true
		default:
			sources = append(sources, input{name, info.Size()})
		}
		return false
	})
	return sources, special, err
}

// job makes one file of the output.
type job struct {
	path    string
	sources []input // several only for a treatment that combines them
	how     *Treatment
	known   bool // to the layout, and so published with or without a rule

	leftOut string // why the file is not written after all
	file    *outputFile
	err     error
}

// origin names the job's input, or the folder of several.
func (j *job) origin() string {
	if len(j.sources) > 1 {
		return path.Dir(j.sources[0].path)
	}
	return j.sources[0].path
}

func (j *job) size() (total int64) {
	for _, s := range j.sources {
		total += s.size
	}
	return total
}

// compressedSize is the size of the input if the output is compressed, and else 0.
func (j *job) compressedSize() int64 {
	if unwrap.CompressionOf(j.path) == nil {
		return 0
	}
	return j.sources[0].size
}

// planJobs decides what becomes of each file of the raw folder.
func (r *run) planJobs(raw *os.Root) error {
	sources, special, err := list(raw)
	if err != nil {
		return err
	}
	for _, name := range special {
		r.warn(name, "left out: it is a link or a special file, or its name is not UTF-8")
	}
	paths := make([]string, len(sources))
	for i, s := range sources {
		paths[i] = s.path
	}
	r.plan, err = r.Layout.Plan(paths, len(r.rules.Pointers) > 0)
	if err != nil {
		return err
	}
	byPath := map[string]*job{}
	for _, s := range sources {
		if isSummary(s.path) || s.path == config.FileName {
			continue
		}
		if err := r.planFile(s, byPath); err != nil {
			return err
		}
	}
	if len(r.jobs) == 0 {
		return fmt.Errorf("RAW holds nothing to strip: no file that a strip rule names, and none of a known kind\n"+
			"%s; for other data, write strip rules in pubcheck.yaml", r.plan.Expects())
	}
	return nil
}

var errLeakInName = errors.New("the name holds a key, an address or a home folder; rename it in RAW")

func (r *run) planFile(s input, byPath map[string]*job) error {
	name, how := r.plan.Treat(s.path)
	known := name != ""
	if !known && r.rulesFor(s.path) == nil && !r.rules.Enters(s.path) {
		advice := "strip rules take JSON, JSON Lines, CSV and Parquet"
		if edit.Editable(s.path) {
			advice = "name it in a strip rule to publish it"
		}
		r.warn(s.path, "left out: a file of no known kind; "+advice)
		return nil
	}
	if !known {
		name = s.path
	}
	if !isWritable(name) && edit.Editable(name) {
		name = unwrap.Uncompressed(name) + ".gz"
	}
	switch other := byPath[name]; {
	case other != nil && how.Combine != nil && other.how == how:
		other.sources = append(other.sources, s)
	case other != nil:
		return fmt.Errorf("%s and %s would both become %s; remove one of them from RAW", other.origin(), s.path, name)
	case r.scanner.Mask(name) != name:
		return fmt.Errorf("%s: %w", s.path, errLeakInName)
	default:
		byPath[name] = &job{path: name, sources: []input{s}, how: how, known: known}
		r.jobs = append(r.jobs, byPath[name])
	}
	return nil
}

// rulesFor returns the rules for a file of RAW, or nil.
func (r *run) rulesFor(name string) *field.Cursor {
	if len(r.rules.Pointers) == 0 || !edit.Editable(name) {
		return nil
	}
	return r.rules.For(r.Layout.Names(name)...)
}

// isWritable is false for the name of a compression that can only be read.
func isWritable(name string) bool {
	compression := unwrap.CompressionOf(name)
	return compression == nil || compression.NewWriter != nil
}

func isSummary(name string) bool {
	folder, base, _ := strings.Cut(name, "/")
	return strings.EqualFold(folder, summaryFolder) && unwrap.Uncompressed(base) == summaryName
}
