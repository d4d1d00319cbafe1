// Package trace finds the data behind the tables that a release prints, and drafts claims for them.
//
// Package sheet reads the tables and catalog the data; search ties figures to data, and compose writes that as
// claims. A claim is kept only if the ordinary verifier gives each of its figures the verdict that was foreseen.
package trace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/data/source"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/compose"
	"pubcheck/internal/verify/trace/search"
	"pubcheck/internal/verify/trace/sheet"
)

// Caution goes with every verdict of a drafted claim.
const Caution = "these sources were inferred from agreement, which is weaker than a claim that a person has read"

// The limits of the documents. Those nearest the root are read first.
const (
	maxDocumentBytes = 48 << 20
	maxFigures       = 150_000
	maxTableFigures  = 20_000
)

// Release is what is searched.
type Release struct {
	FS     fs.FS
	Paths  []string
	Config *config.Config
}

// Found is the claims that were drafted, and what is needed to explain them.
type Found struct {
	release   Release
	data      *catalog.Catalog
	documents []*paper
	omissions []catalog.Omission
}

// paper is a document with tables.
type paper struct {
	page      *claim.Page
	tables    []*table
	sentences []*compose.Draft
	claimed   map[int]bool // where the figures start that the configuration judges
}

// table is a printed table with the claims that the verifier has confirmed for it.
type table struct {
	*search.Result
	paper    *paper
	drafts   []*compose.Draft
	isWarned bool
}

// Find reads the documents and the data. It reports its progress as a share of 1.
func Find(ctx context.Context, release Release, progress func(share float64)) (*Found, error) {
	const afterReading, afterSearching = 0.35, 0.85
	f := &Found{release: release}
	var sheets []*sheet.Sheet
	var labels []string
	for _, t := range f.readTables(ctx) {
		sheets, labels = append(sheets, t.Sheet), append(labels, t.Sheet.Keys...)
		for _, heading := range slices.Concat(t.Sheet.Rows, t.Sheet.Columns) {
			labels = append(labels, heading.Texts...)
		}
	}
	if len(sheets) == 0 {
		return f, ctx.Err()
	}
	f.data = catalog.Read(ctx, release.FS, labels, func(share float64) { progress(share * afterReading) })
	f.omissions = append(f.omissions, f.data.Omissions...)
	searched := 0
	results := search.All(ctx, f.data, sheets, func() {
		searched++
		progress(afterReading + (afterSearching-afterReading)*float64(searched)/float64(len(sheets)))
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for i, t := range f.tables() {
		t.Result = results[i]
	}
	if err := f.draftTables(ctx, compose.New(results, release.Config, release.Paths)); err != nil {
		return nil, err
	}
	return f, f.draftSentences(ctx)
}

func (f *Found) tables() (all []*table) {
	for _, p := range f.documents {
		all = append(all, p.tables...)
	}
	return all
}

func (f *Found) leaveOut(name, reason string) {
	i := slices.IndexFunc(f.omissions, func(o catalog.Omission) bool { return o.Reason == reason })
	if i < 0 {
		i, f.omissions = len(f.omissions), append(f.omissions, catalog.Omission{Reason: reason})
	}
	f.omissions[i].Files = append(f.omissions[i].Files, name)
}

func (f *Found) readTables(ctx context.Context) []*table {
	found := document.Find(f.release.FS, slices.DeleteFunc(slices.Clone(f.release.Paths), func(name string) bool { return !source.IsData(name) }))
	for _, name := range found.Unreadable {
		f.leaveOut(name, "in a format whose tables cannot be read")
	}
	slices.SortStableFunc(found.Main, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	claimed := f.claimed(ctx)
	included := map[string]bool{}
	bytes, figures := int64(0), 0
	tooMuch := fmt.Sprintf("left out for size: trace reads %d MiB of documents with %d figures, and %d in one table",
		maxDocumentBytes>>20, maxFigures, maxTableFigures)
	for _, name := range slices.Concat(found.Main, found.Fragments) {
		info, err := fs.Stat(f.release.FS, name)
		if included[name] || ctx.Err() != nil {
			continue
		} else if err == nil && (bytes+info.Size() > maxDocumentBytes || figures > maxFigures) {
			f.leaveOut(name, tooMuch)
			continue
		}
		doc, err := document.Open(f.release.FS, name)
		if err != nil {
			f.leaveOut(name+" ("+err.Error()+")", "cannot be read as a document")
			continue
		}
		bytes += info.Size()
		for _, file := range doc.Files() {
			included[file] = true
		}
		p := &paper{page: &claim.Page{Path: name, Doc: doc}, claimed: claimed[name]}
		for i := range doc.Tables {
			s := sheet.Read(name, doc, i, f.release.Config.Units)
			if s != nil && len(s.Figures) > maxTableFigures {
				f.leaveOut(doc.Place(doc.Tables[i].Start).String(), tooMuch)
			} else if s != nil {
				for _, figure := range s.Figures {
					figure.IsClaimed = p.claimed[figure.Start]
				}
				p.tables, figures = append(p.tables, &table{Result: &search.Result{Sheet: s}, paper: p}), figures+len(s.Figures)
			}
		}
		if len(p.tables) > 0 {
			f.documents = append(f.documents, p)
		}
	}
	return f.tables()
}

// claimed gives for each document the offsets that a claim or an accept entry of the configuration is about.
func (f *Found) claimed(ctx context.Context) map[string]map[int]bool {
	checker := claim.Open(ctx, f.release.FS, f.release.Config)
	defer checker.Close()
	checker.Check(ctx, claim.NewAccepts(f.release.Config), false)
	claimed := map[string]map[int]bool{}
	for _, page := range checker.Pages {
		claimed[page.Path] = map[int]bool{}
		for _, figure := range page.Figures {
			for at := figure.Span.Start; at < figure.Span.End && figure.Status != output.Uncovered; at++ {
				claimed[page.Path][at] = true
			}
		}
	}
	return claimed
}
