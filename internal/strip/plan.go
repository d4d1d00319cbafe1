package strip

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/config"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/study"
)

// source is a regular file of the raw folder.
type source struct {
	study.Place
	size int64
}

// read gives use the file's content, decompressed and as UTF-8.
func (s source) read(raw fs.FS, use func(io.Reader) error) error {
	content, err := unwrap.OpenFile(raw.Open(s.Path))
	if err != nil {
		return ospath.Cause(err)
	}
	defer func() { _ = content.Close() }()
	return use(content)
}

// list returns the regular files of a folder in order, and the paths of all that strip cannot take.
func list(raw fs.FS) (sources []source, special []string, err error) {
	err = fs.WalkDir(raw, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s in RAW: %w", name, ospath.Cause(err))
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !utf8.ValidString(name):
			if special = append(special, name); entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() || entry.Name() == ".git":
		case entry.Type().IsRegular():
			info, err := entry.Info()
			if err != nil {
				return err
			}
			sources = append(sources, source{study.Locate(name), info.Size()})
		default:
			special = append(special, name)
		}
		return nil
	})
	return sources, special, err
}

// job makes one file of the output.
type job struct {
	path    string
	sources []source // several for a packed cache or a summary of ledgers
	rules   *field.Cursor

	tally
	warning string // why the file is left out after all
	file    *outputFile
	err     error
}

func (j *job) kind() study.Kind { return j.sources[0].Kind }

// origin names the job's source, or the folder of several.
func (j *job) origin() string {
	if len(j.sources) > 1 {
		return path.Dir(j.sources[0].Path)
	}
	return j.sources[0].Path
}

// plan decides what becomes of each file of the raw folder.
func (r *run) plan() error {
	sources, special, err := list(r.raw)
	if err != nil {
		return err
	}
	for _, name := range special {
		r.warn(name, "left out: it is a link or a special file, or its name is not UTF-8")
	}
	isStudy, err := r.isStudy(sources)
	if err != nil {
		return err
	}
	byPath := map[string]*job{}
	for _, s := range sources {
		if !isStudy {
			s.Kind = study.Unknown
		}
		name := destination(s.Place)
		rules := r.rules.For(s.Path, name)
		if format := record.FormatOf(s.Path); format != record.JSON && format != record.JSONL {
			rules = nil
		}
		other := byPath[name]
		switch {
		case s.Kind == study.StripSummaryFile || s.Path == study.StripSummaryPath || s.Path == config.FileName:
		case s.Kind == study.Unknown && rules == nil:
			r.warn(s.Path, "left out: a file of no known kind; a strip rule would publish JSON or JSON Lines")
		case other != nil && gathers(s.Kind) && gathers(other.kind()):
			other.sources = append(other.sources, s)
		case other != nil:
			return fmt.Errorf("%s and %s would both become %s; remove one of them from RAW", other.sources[0].Path, s.Path, name)
		case leak.Mask(name) != name:
			return fmt.Errorf("%s: the name holds a key, an address or a home folder; rename it in RAW", s.Path)
		default:
			byPath[name] = &job{path: name, sources: []source{s}, rules: rules}
			r.jobs = append(r.jobs, byPath[name])
		}
	}
	if len(r.jobs) == 0 {
		return errors.New("RAW holds nothing to strip: no file of a study, and none that a strip rule names\n" +
			"RAW is the folder that holds tasks/ and data/; for other data, write strip rules in pubcheck.yaml")
	}
	return nil
}

// isStudy reports whether to read the raw folder as a study. Where rules describe other data,
// results/ is not a study's, and nothing in it is known to be fit to publish.
func (r *run) isStudy(sources []source) (bool, error) {
	marked := slices.ContainsFunc(sources, func(s source) bool { return study.Marks(s.Path) })
	if marked || len(r.rules) > 0 {
		return marked, nil
	}
	for _, s := range sources {
		if study.Marks("data/" + s.Path) {
			return false, errors.New("RAW is the data folder of a study; name the folder above it, which holds tasks/ and data/")
		}
		if root, ok := study.RootOf(s.Path); ok {
			return false, fmt.Errorf("RAW is not a study, but %s in it is one; name that folder", root)
		}
	}
	return true, nil
}

// gathers reports whether several files of a kind make one output.
func gathers(kind study.Kind) bool {
	return kind == study.CacheFile || kind == study.LabelLedgerFile || kind == study.CallLedgerFile
}

// destination is the path in OUT of what a raw file becomes.
func destination(place study.Place) string {
	name := place.Path
	if inside, ok := strings.CutPrefix(name, "data/runs/"); ok && place.Kind != study.Unknown {
		name = "results/" + inside
	}
	switch place.Kind {
	case study.CacheFile:
		return "results/judge-outputs/" + place.Judge + ".jsonl.gz"
	case study.LabelLedgerFile, study.CallLedgerFile:
		return path.Join(path.Dir(name), "ledger.summary.json")
	case study.RowsFile:
		return record.Uncompressed(name) + ".gz"
	case study.Unknown, study.RunFile, study.JudgeOutputsFile:
		if format := record.FormatOf(name); (format == record.JSON || format == record.JSONL) && compressor(name) == nil && record.Uncompressed(name) != name {
			return record.Uncompressed(name) + ".gz"
		}
		return name
	}
	return record.Uncompressed(name)
}
