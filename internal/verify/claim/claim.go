// Package claim checks the figures that documents print against queries over their data.
package claim

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/query"
)

// Page is one document with the verdicts on its figures, in reading order.
type Page struct {
	Path     string
	Doc      *document.Document
	Figures  []Figure
	Findings []output.Finding

	stored []byte
	claims []*config.Claim
}

// Checker holds the documents of a configuration and the tables that their claims use.
type Checker struct {
	Pages  []*Page
	Unread []output.Gap

	fsys    fs.FS
	config  *config.Config
	db      *query.DB
	answers map[string]answer // by statement, so that a second check costs no query
	held    int               // the size of the results that this check has used
}

type answer struct {
	result query.Result
	err    error
}

// Open reads the documents and the data. What cannot be read is named in Unread.
func Open(ctx context.Context, fsys fs.FS, cfg *config.Config) *Checker {
	k := &Checker{fsys: fsys, config: cfg, answers: map[string]answer{}}
	var statements []string
	for _, entry := range cfg.Claims {
		isJSON := slices.ContainsFunc(entry.Value, func(c config.Claim) bool { return c.JSON != nil })
		page := k.AddPage(entry.Name, isJSON)
		for i := 0; page != nil && i < len(entry.Value); i++ {
			page.claims, statements = append(page.claims, &entry.Value[i]), append(statements, entry.Value[i].SQL)
		}
	}
	if len(statements) > 0 {
		var err error
		if k.db, err = query.Open(ctx, fsys, cfg, statements); err != nil {
			k.Unread = append(k.Unread, output.Gap{Path: cfg.Name, Reason: err.Error() + "; no claim was checked"})
		}
	}
	return k
}

// Close frees the tables.
func (k *Checker) Close() {
	if k.db != nil {
		_ = k.db.Close() // it is in memory, so nothing can be lost
	}
}

// cleanPath also takes a path as people type it on Windows.
func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// AddPage reads a document, once. It returns nil for one that it has added to Unread.
func (k *Checker) AddPage(name string, isJSON bool) *Page {
	name = cleanPath(name)
	if i := slices.IndexFunc(k.Pages, func(p *Page) bool { return p.Path == name }); i >= 0 {
		return k.Pages[i]
	}
	page, format := &Page{Path: name}, document.FormatOf(name)
	if isJSON {
		format = document.JSON
	}
	var err error
	if page.stored, err = readStored(k.fsys, name); err == nil {
		err = page.parse(format)
	}
	if err != nil {
		k.Unread = append(k.Unread, output.Gap{Path: name, Reason: "its claims were not checked: " + err.Error()})
		return nil
	}
	k.Pages = append(k.Pages, page)
	return page
}

func readStored(fsys fs.FS, name string) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, errors.New("it lies outside the folder")
	}
	file, err := fsys.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is missing, ignored by git or excluded")
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return unwrap.ReadAll(file, document.MaxSize)
}

func (p *Page) parse(format document.Format) error {
	content, err := unwrap.Open(bytes.NewReader(p.stored))
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	source, err := unwrap.ReadAll(content, document.MaxSize)
	if err != nil {
		return err
	}
	doc, err := document.Parse(format, string(source))
	if err == nil {
		p.Doc = doc
	}
	return err
}

// Each value may become a figure, and all results are kept, so they share one limit.
const (
	maxHeld   = 256 << 20
	valueSize = 256
)

var errTooManyValues = errors.New("the queries together return more than the limit of about a million values; return only what is printed")

func (k *Checker) answer(ctx context.Context, sql string) (query.Result, error) {
	known, ok := k.answers[sql]
	if !ok {
		known.result, known.err = k.db.Select(ctx, sql)
	}
	if size := sizeOf(known.result); k.held+size > maxHeld {
		known = answer{err: errTooManyValues}
	} else {
		k.held += size
	}
	if !ok {
		k.answers[sql] = known
	}
	return known.result, known.err
}

func sizeOf(result query.Result) (size int) {
	for _, row := range result.Rows {
		for _, value := range row {
			text, _ := value.(string)
			size += valueSize + len(text)
		}
	}
	return size
}

// Check gives each page its figures. With coverage they include the numbers that no claim backs.
func (k *Checker) Check(ctx context.Context, accepts *Accepts, coverage bool) {
	k.held = 0
	for _, page := range k.Pages {
		if k.db != nil || len(page.claims) == 0 {
			k.checkPage(ctx, page, accepts, coverage)
		}
	}
}

func (k *Checker) checkPage(ctx context.Context, page *Page, accepts *Accepts, coverage bool) {
	page.Figures = nil
	outline := newOutline(page.Doc)
	var labelled []document.Span
	var orphans []orphan
	for _, claim := range page.claims {
		if ctx.Err() != nil {
			return
		}
		c := k.checkClaim(ctx, page, outline, claim)
		page.Figures, labelled, orphans = append(page.Figures, c.figures...), append(labelled, c.labelled...), append(orphans, c.orphans...)
	}
	// An accept entry may be about an uncovered number, and is in use whether or not those are listed.
	if coverage || accepts.concern(page.Path) {
		page.Figures = append(page.Figures, uncovered(page.Doc, page.judged(labelled), k.config.Units)...)
	}
	for i := range page.Figures {
		page.Figures[i].Path = cmp.Or(page.Figures[i].Path, page.Path)
	}
	accepts.applyToPage(page)
	page.warnOfOrphans(orphans)
	page.Figures = slices.DeleteFunc(page.Figures, func(f Figure) bool { return f.Claim == nil && !coverage })
	slices.SortStableFunc(page.Figures, func(a, b Figure) int { return a.Span.Start - b.Span.Start })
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

func (k *Checker) checkClaim(ctx context.Context, page *Page, outline *outline, claim *config.Claim) *check {
	c := &check{
		claim: claim, where: fmt.Sprintf("%s:%d", k.config.Name, claim.Line), doc: page.Doc,
		labels: mergeLabels(k.config.Labels, claim.Labels), units: k.config.Units,
	}
	var err error
	if c.result, err = k.answer(ctx, claim.SQL); err == nil {
		err = c.run(outline)
	}
	if err != nil {
		c.figures = []Figure{{Span: nowhere, Claim: claim, Figure: output.Figure{
			Status: output.Failed, Path: k.config.Name, Line: claim.Line, Message: fmt.Sprintf("a claim about %s: %v", page.Path, err),
		}}}
		return c
	}
	c.addHints(k.config.Data, func(sql string) (query.Result, error) { return k.answer(ctx, sql) })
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
