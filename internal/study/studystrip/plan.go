// Package studystrip tells strip and the search for quotations how a study is published: snapshots
// without page text, ledgers without money, and of each record only the keys that its schema knows.
package studystrip

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/strip"
	"pubcheck/internal/study"
)

// Layout is the study as a plug-in.
type Layout struct{}

// plan is one run of strip.
type plan struct {
	isStudy    bool
	treatments map[study.Kind]*strip.Treatment
	rewriters  *sync.Pool
	tags       tags

	mutex sync.Mutex
	sets  map[string]Counts
}

// Plan takes RAW for a study unless rules describe other data. Then results/ is not a study's, and
// nothing in it is known to be fit to publish.
func (Layout) Plan(paths []string, ruled bool) (strip.Plan, error) {
	marked := slices.ContainsFunc(paths, study.Marks)
	if !marked && !ruled {
		if err := findMeantStudy(paths); err != nil {
			return nil, err
		}
	}
	p := &plan{isStudy: marked || !ruled, sets: map[string]Counts{}, rewriters: new(sync.Pool)}
	ledger := &strip.Treatment{Combine: summariseLedgers}
	snapshot := p.closed(snapshotShape)
	snapshot.HoldsPages, snapshot.MaxSize = true, study.MaxDocument
	label := p.closed(labelShape)
	label.MaxSize = study.MaxDocument
	cache := p.closed(cacheShape)
	cache.Combine = packCache
	packed := p.closed(packedShape)
	packed.Decline = declinePacked
	p.treatments = map[study.Kind]*strip.Treatment{
		study.Unknown:           {Guard: refusePages},
		study.TasksFile:         {Guard: refusePages},
		study.RubricFile:        {Guard: refusePages},
		study.RunFile:           {Guard: refusePages, EveryAmount: true, Suspect: suspectPages},
		study.ReportFile:        {Guard: refusePages, EveryAmount: true, NewFilter: p.filter(reportShape)},
		study.MetaFile:          {Guard: refusePages, EveryAmount: true, NewFilter: p.filter(metaShape)},
		study.SnapshotFile:      snapshot,
		study.LabelFile:         label,
		study.LabelLedgerFile:   ledger,
		study.CallLedgerFile:    ledger,
		study.LedgerSummaryFile: p.closed(summaryShape),
		study.CacheFile:         cache,
		study.JudgeOutputsFile:  packed,
		study.RowsFile:          p.closed(rowShape),
	}
	return p, nil
}

func findMeantStudy(paths []string) error {
	for _, name := range paths {
		if study.Marks("data/" + name) {
			return errors.New("RAW is the data folder of a study; name the folder above it, which holds tasks/ and data/")
		}
		if root, ok := study.RootOf(name); ok {
			return fmt.Errorf("RAW is not a study, but %s in it is one; name that folder", root)
		}
	}
	return nil
}

func (p *plan) closed(of func() *shape) *strip.Treatment {
	return &strip.Treatment{NewFilter: p.filter(of), Closed: true}
}

// StartOver is needed where two values would have the same redacted form and tag.
func (p *plan) StartOver() bool {
	if !p.tags.renumber() {
		return false
	}
	p.sets, p.rewriters = map[string]Counts{}, new(sync.Pool) // rewriters remember their tags
	return true
}

func (p *plan) Expects() string { return "for a study, RAW is the folder that holds tasks/ and data/" }

func (p *plan) Treat(name string) (string, *strip.Treatment) {
	place := study.Locate(name)
	if !p.isStudy || place.Kind == study.Unknown || place.Kind == study.StripSummaryFile {
		return "", p.treatments[study.Unknown]
	}
	return destination(place), p.treatments[place.Kind]
}

const rawRuns, publishedRuns = "data/runs/", "results/"

// destination is the path in OUT of what a raw file becomes.
func destination(place study.Place) string {
	name := place.Path
	if inside, ok := strings.CutPrefix(name, rawRuns); ok && place.Kind != study.Unknown {
		name = publishedRuns + inside
	}
	switch place.Kind {
	case study.CacheFile:
		return "results/judge-outputs/" + place.Judge + ".jsonl.gz"
	case study.LabelLedgerFile, study.CallLedgerFile:
		return path.Join(path.Dir(name), "ledger.summary.json")
	case study.RowsFile:
		return unwrap.Uncompressed(name) + ".gz"
	case study.Unknown, study.RunFile, study.JudgeOutputsFile:
		return name
	}
	return unwrap.Uncompressed(name)
}

var errPageText = errors.New("this is the text of a page, outside a snapshot; give it a hash or drop rule")

// refusePages keeps a copy of a snapshot's pages from passing in a file that has no schema.
func refusePages(written []byte) (pointer string, err error) {
	if study.MayHoldPages(written) {
		study.FindText(written, false, func(text study.Text) {
			if err == nil {
				pointer, err = text.Pointer, errPageText
			}
		})
	}
	return pointer, err
}

func suspectPages(content []byte) string {
	if study.MayHoldPages(content) {
		return "it seems to hold snapshots"
	}
	return ""
}

// declinePacked leaves out judge outputs that begin with something other than a cache entry, since
// nothing says which parts of those may be published. A fault is left for the conversion to report.
func declinePacked(raw fs.FS, name string) string {
	first := &firstEntry{}
	if source.FormatOf(name) == source.JSONL {
		_ = edit.File(raw, name, nil, edit.Options{NewEditor: func() edit.Editor { return first }})
		if !first.isOther {
			return ""
		}
	}
	return "packed judge outputs must be JSON Lines, with a cache entry on each line"
}

type firstEntry struct {
	edit.Reader
	isOther bool
}

func (f *firstEntry) Edit(_ []byte, piece *edit.Piece) ([]byte, error) {
	judge, _ := record.Find(piece.Raw, "/judge")
	f.isOther = judge == nil && piece.Err() == nil
	return nil, io.EOF
}
