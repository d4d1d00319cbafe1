package trace

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/trace/compose"
	"pubcheck/internal/verify/trace/search"
	"pubcheck/internal/verify/trace/sheet"
)

// Table says how one printed table was traced.
type Table struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Title string `json:"title,omitzero"`
	// Figures counts the numbers in its cells. Those that are Claimed have a claim in the configuration already.
	Figures  int `json:"figures"`
	OK       int `json:"ok"`
	Mismatch int `json:"mismatch"`
	Claimed  int `json:"claimed"`

	Sources []Source `json:"sources"`
	// Siblings are files of the same shape as a source that give other values.
	Siblings []string `json:"siblings"`
	// Untraced names the columns, rows and cells without a source.
	Untraced []string `json:"untraced"`

	sheet *sheet.Sheet
}

// Source is what one drafted claim rests on.
type Source struct {
	Files []string `json:"files"`
	Query string   `json:"query"`
	SQL   string   `json:"sql"`
	// Labels pairs printed labels with the keys in the data, where they differ.
	Labels  map[string]string `json:"labels"`
	Figures int               `json:"figures"`
	// Stored counts the figures that rest only on a stored value, and Summaries names their columns.
	Stored    int      `json:"stored"`
	Summaries []string `json:"stored_columns"`
	// Evidence is n where chance would give such a fit about once in 10^n searches of this size.
	Evidence int `json:"evidence"`
}

// Explain describes each table. It adds to the verdicts how their figures were traced, to the result the
// figures of tables that have no source, and notes on what was not searched.
func (f *Found) Explain(result *output.Result, pages []*claim.Page) []Table {
	tables := []Table{}
	remarks := map[output.Place]string{} // on figures that disagree
	for _, p := range f.documents {
		page := p.page
		if i := slices.IndexFunc(pages, func(page *claim.Page) bool { return page.Path == p.page.Path }); i >= 0 {
			page = pages[i]
		}
		said := map[int]string{} // by where a figure starts
		for _, t := range p.tables {
			tables = append(tables, f.explain(t, said))
		}
		for i, figure := range page.Figures {
			switch remark := said[figure.Span.Start]; {
			case figure.Status == output.Uncovered && inTable(page.Doc, figure.Span.Start):
				figure.Message = "no source was found"
				result.Figures = append(result.Figures, figure.Figure)
			case figure.Status == output.Mismatch && remark != "":
				page.Figures[i].Message += "; " + remark
				remarks[placeOf(figure.Figure)] = remark
			case figure.Status == output.OK && remark != "":
				page.Figures[i].Message = remark
			}
		}
	}
	for i, figure := range result.Figures {
		if remark := remarks[placeOf(figure)]; remark != "" && figure.Status == output.Mismatch {
			result.Figures[i].Message += "; " + remark
		}
	}
	result.Notes = append(result.Notes, f.notes()...)
	return tables
}

func placeOf(f output.Figure) output.Place {
	return output.Place{Path: f.Path, Line: f.Line, Column: f.Column}
}

const mostNamed = 8

// NotSearched names the files that could not be opened, by cause. A stranger's repository has some, and no verdict rests on them.
func NotSearched(unread []output.Gap) (notes []string) {
	paths := map[string][]string{}
	for _, gap := range unread {
		paths[gap.Reason] = append(paths[gap.Reason], gap.Path)
	}
	for _, reason := range slices.Sorted(maps.Keys(paths)) {
		notes = append(notes, "not searched: "+firstOf(paths[reason], mostNamed)+": "+reason)
	}
	return notes
}

func (f *Found) notes() (notes []string) {
	for _, o := range f.omissions {
		notes = append(notes, o.Reason+": "+firstOf(o.Files, mostNamed))
	}
	switch {
	case f.data == nil:
		notes = append(notes, "no Markdown, HTML, LaTeX or notebook has a table of numbers")
	case f.data.Searched == 0:
		notes = append(notes, "no data file was found to search")
	default:
		notes = append(notes, fmt.Sprintf("searched %s for the sources of %s",
			output.Count(f.data.Searched, "data file"), output.Count(len(f.tables()), "table")))
	}
	return notes
}

func firstOf(items []string, most int) string {
	if len(items) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func (f *Found) explain(t *table, said map[int]string) Table {
	s := t.Sheet
	place := s.Doc.Place(s.Figures[0].Start)
	if grid := s.Doc.Tables[s.Index]; grid.Cell(0, 0) != nil {
		place = s.Doc.Place(grid.Start + len(s.Doc.Slice(grid.Span)) - len(strings.TrimLeft(s.Doc.Slice(grid.Span), " |\n")))
	}
	about := Table{Path: place.Path, Line: place.Line, Title: shortTitle(s.Title), Figures: len(s.Figures), sheet: s}
	traced, used := map[*sheet.Figure]bool{}, map[string]bool{}
	for _, d := range t.drafts {
		source := describe(s, d)
		about.Sources = append(about.Sources, source)
		for _, file := range source.Files {
			used[file] = true
		}
		for _, m := range d.Matches {
			traced[m.Figure], said[m.Figure.Start] = true, "inferred from "+firstOf(m.Term.Files(), 2)
			if m.Agrees {
				about.OK++
			} else {
				about.Mismatch++
			}
		}
	}
	for _, figure := range s.Figures {
		if figure.IsClaimed {
			about.Claimed, traced[figure] = about.Claimed+1, true
		}
	}
	about.Siblings, about.Untraced = f.siblings(t, used, said), untraced(s, traced)
	if t.IsCutShort && len(about.Untraced) > 0 {
		about.Untraced = append(about.Untraced, "(the search was cut short for its size)")
	}
	return about
}

func shortTitle(title string) string {
	const mostWords = 10
	if words := strings.Fields(title); len(words) > mostWords {
		return strings.Join(words[:mostWords], " ") + " …"
	}
	return sheet.OneLine(title)
}

func filesOf(matches ...*search.Match) []string {
	files := map[string]bool{}
	for _, m := range matches {
		for _, file := range m.Term.Files() {
			files[file] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

func describe(s *sheet.Sheet, d *compose.Draft) Source {
	const strongest = 99
	source := Source{Files: filesOf(d.Matches...), Query: d.About, SQL: d.Claim.SQL, Figures: len(d.Matches), Labels: map[string]string{}}
	for _, pair := range d.Paired {
		source.Labels[pair.Printed] = pair.Data
	}
	weakest := math.Inf(1)
	for _, m := range d.Matches {
		weakest = min(weakest, m.Bits)
		if column := s.Columns[m.Figure.Column].Name(); !m.Term.IsRaw() {
			source.Stored++
			if !slices.Contains(source.Summaries, column) {
				source.Summaries = append(source.Summaries, column)
			}
		}
	}
	source.Evidence = min(int(weakest*math.Log10(2)), strongest)
	return source
}

// siblings computes some figures again from other files, and notes those that give a figure that disagrees.
func (f *Found) siblings(t *table, used map[string]bool, said map[int]string) []string {
	const mostSampled, mostStale = 24, 20
	var sampled []*search.Match // one from each file, and those that disagree
	seen, stale := map[string]bool{}, 0
	for _, d := range t.drafts {
		for _, m := range d.Matches {
			switch {
			case !m.Term.IsEntry():
			case !m.Agrees && stale < mostStale:
				sampled, stale = append(sampled, m), stale+1
			case len(seen) < mostSampled && !seen[m.Term.Files()[0]]:
				sampled, seen[m.Term.Files()[0]] = append(sampled, m), true
			}
		}
	}
	others := map[string]bool{}
	for _, m := range sampled {
		read, factor := m.Term, m.Figure.Size
		if read.Op == search.Scale {
			read, factor = read.Args[0], factor*read.Constant
		}
		var agreeing []string
		for _, sibling := range f.data.Siblings(read.Frame, read.Entry, func(file string) bool { return !used[file] }) {
			if sibling.Value != read.Value {
				others[sibling.File] = true
			}
			if !m.Agrees && m.Figure.Fits(sibling.Value*factor) {
				agreeing = append(agreeing, sibling.File)
			}
		}
		slices.Sort(agreeing)
		if len(agreeing) > 0 && !strings.Contains(said[m.Figure.Start], ";") {
			said[m.Figure.Start] += "; the printed value is that of " + firstOf(agreeing, 2)
		}
	}
	return slices.Sorted(maps.Keys(others))
}

// untraced names whole columns, then whole rows, then single cells.
func untraced(s *sheet.Sheet, traced map[*sheet.Figure]bool) (names []string) {
	if len(traced) == 0 {
		return []string{"the whole table"}
	}
	rows, columns := map[int]bool{}, map[int]bool{}
	for figure := range traced {
		rows[figure.Row], columns[figure.Column] = true, true
	}
	seen := map[string]bool{}
	var kinds [3][]string
	for _, figure := range s.Figures {
		row, column := s.Rows[figure.Row], s.Columns[figure.Column]
		kind, name, isAmbiguous := 2, fmt.Sprintf("%q under %q", row.Name(), column.Name()), false
		switch {
		case traced[figure]:
			continue
		case !columns[figure.Column]:
			kind, name, isAmbiguous = 0, fmt.Sprintf("column %q", column.Name()), column.IsAmbiguous
		case !rows[figure.Row]:
			kind, name, isAmbiguous = 1, fmt.Sprintf("row %q", row.Name()), row.IsAmbiguous
		}
		if isAmbiguous {
			name += " (it has no label of its own)"
		}
		if !seen[name] {
			seen[name], kinds[kind] = true, append(kinds[kind], name)
		}
	}
	return slices.Concat(kinds[:]...)
}
