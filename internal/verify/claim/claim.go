// Package claim checks the figures that documents print against queries over their data.
//
// It works in three steps. Package printed reads a table without knowing the query. Binding (scope.go,
// axis.go, table.go, text.go, json.go) pairs printed places with the query's values. Comparing (cell.go,
// compare.go, scale.go) gives each pair a verdict.
package claim

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/query"
)

// Page is one document with the verdicts on its figures, in reading order.
type Page struct {
	Path    string
	Doc     *document.Document
	Figures []Figure

	claims   []placedClaim
	sections *outline // made on first use
}

// placedClaim is a claim about one document. If a pattern named that, family and member say how.
type placedClaim struct {
	*config.Claim
	family *family
	member int
}

// Checker holds the documents of a configuration and the tables that their claims use.
type Checker struct {
	Pages  []*Page
	Unread []output.Gap
	// Findings and Notes are those of the last Check.
	Findings []output.Finding
	Notes    []string

	fsys    fs.FS
	config  *config.Config
	queries *queries
	said    map[string]bool // the warnings and notes so far
}

// Open reads the documents of a configuration, which need not come from a file. What cannot be read is named in Unread.
func Open(_ context.Context, fsys fs.FS, cfg *config.Config, plugins ...query.Plugin) *Checker {
	k := &Checker{fsys: fsys, config: cfg, queries: newQueries(fsys, cfg, plugins)}
	for _, entry := range cfg.Claims {
		isJSON := slices.ContainsFunc(entry.Value, func(c config.Claim) bool { return c.JSON != nil })
		documents, err := findFamily(fsys, entry.Name)
		if err != nil {
			k.addUnread(entry.Name, err)
			continue
		}
		for member, file := range documents.files {
			page := k.AddPage(file.Path, isJSON)
			for i := 0; page != nil && i < len(entry.Value); i++ {
				page.claims = append(page.claims, placedClaim{&entry.Value[i], documents, member})
				k.queries.expect(entry.Value[i].SQL)
			}
		}
	}
	return k
}

// Close frees the tables.
func (k *Checker) Close() { k.queries.close() }

// cleanPath also takes a path as people type it on Windows.
func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// AddPage reads a document, once. It returns nil for one that it has added to Unread.
func (k *Checker) AddPage(name string, isJSON bool) *Page {
	name = cleanPath(name)
	if page := k.pageNamed(name); page != nil {
		return page
	}
	format := document.FormatOf(name)
	if isJSON {
		format = document.JSON
	}
	doc, err := document.OpenAs(k.fsys, name, format)
	if err != nil {
		k.addUnread(name, err)
		return nil
	}
	return k.AddDocument(doc)
}

// AddDocument is AddPage for a document that has been read.
func (k *Checker) AddDocument(doc *document.Document) *Page {
	page := k.pageNamed(doc.Path)
	if page == nil {
		page = &Page{Path: doc.Path, Doc: doc}
		k.Pages = append(k.Pages, page)
	}
	return page
}

func (k *Checker) pageNamed(name string) *Page {
	if i := slices.IndexFunc(k.Pages, func(p *Page) bool { return p.Path == name }); i >= 0 {
		return k.Pages[i]
	}
	return nil
}

func (k *Checker) addUnread(name string, err error) {
	k.Unread = append(k.Unread, output.Gap{Path: name, Reason: "its claims were not checked: " + err.Error()})
}

// Check gives each page its figures. With coverage they include the numbers that no claim backs.
func (k *Checker) Check(ctx context.Context, accepts *Accepts, coverage bool) {
	k.Findings, k.Notes, k.said = nil, nil, map[string]bool{}
	k.queries.runExpected(ctx)
	for _, page := range k.Pages {
		k.checkPage(ctx, page, accepts, coverage)
	}
}

// leftovers are what the claims of a page find besides figures. They are weighed once all have run.
type leftovers struct {
	labelled []document.Span // keys, whose digits are no figures
	orphans  []orphan
	strays   []stray
}

func (k *Checker) checkPage(ctx context.Context, page *Page, accepts *Accepts, coverage bool) {
	page.Figures = nil
	var left leftovers
	for _, claim := range page.claims {
		if ctx.Err() != nil {
			return
		}
		answer := k.queries.answer(ctx, claim.SQL)
		if errors.As(answer.Err, new(unreadData)) {
			k.sayUnread(answer.Err.Error() + "; no claim was checked against it")
			continue
		}
		c := k.checkClaim(page, claim, answer)
		c.addHints(k.config.Data, func(sql string) query.Answer { return k.queries.answer(ctx, sql) })
		k.remarkOn(c)
		page.Figures = append(page.Figures, c.figures...)
		left.labelled = append(left.labelled, c.labelled...)
		left.orphans, left.strays = append(left.orphans, c.orphans...), append(left.strays, c.strays...)
	}
	page.addStrays(left.strays)
	// An accept entry may be about an uncovered number, and is in use whether or not those are listed.
	if coverage || accepts.concern(page) {
		page.Figures = append(page.Figures, uncovered(page.Doc, page.judged(left.labelled), k.config.Units)...)
	}
	accepts.applyToPage(page)
	k.Findings = append(k.Findings, page.orphanWarnings(left.orphans)...)
	k.noteOmissions(page)
	page.Figures = slices.DeleteFunc(page.Figures, func(f Figure) bool { return f.Claim == nil && !coverage })
	slices.SortStableFunc(page.Figures, func(a, b Figure) int { return a.Span.Start - b.Span.Start })
	page.nameSections()
}

// judged merges some spans with those that a claim or an accept entry is about.
func (p *Page) judged(spans []document.Span) []document.Span {
	for _, f := range p.Figures {
		if f.Status != output.Uncovered && f.Span.End > f.Span.Start {
			spans = append(spans, f.Span)
		}
	}
	return merge(spans)
}

func (k *Checker) checkClaim(page *Page, claim placedClaim, answer query.Answer) *check {
	c := &check{
		claim: claim.Claim, configName: k.config.Name, doc: page.Doc, outline: page.outline(), result: answer.Result,
		labels: mergeLabels(k.config.Labels, claim.Labels), units: k.config.Units,
	}
	if len(claim.Units) > 0 {
		c.units = map[string]float64{}
		maps.Copy(c.units, k.config.Units)
		maps.Copy(c.units, claim.Units)
	}
	err := answer.Err
	if err == nil {
		err = c.run(claim)
	}
	if err != nil {
		c.figures, c.leftovers = nil, leftovers{}
		c.addAtClaim(output.Failed, fmt.Sprintf("a claim about %s: %v", page.Path, err))
	}
	return c
}

// Figures lists the verdicts of all pages, with or without the numbers that no claim backs.
func (k *Checker) Figures(unbacked bool) []output.Figure {
	var figures []output.Figure
	for _, page := range k.Pages {
		for _, f := range page.Figures {
			if f.Claim != nil || unbacked {
				figures = append(figures, f.Figure)
			}
		}
	}
	return figures
}
