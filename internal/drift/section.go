package drift

import (
	"slices"
	"strings"

	"pubcheck/internal/output"
)

// Section is a Result as the text, Markdown and HTML reports show it.
type Section struct {
	Title   string // "Blocks"
	About   string // says what the section's terms mean
	Shares  []Share
	Counts  Counts
	Remarks []string // about the options that were used
	Lists   []List
	// PagesTitle heads the pages that lost something.
	PagesTitle string
	Pages      []Page // each URL once
	// Omitted counts the pages that lost something or are unchecked, but are too many to list.
	Omitted int
}

// Count says how many pieces have a status.
type Count struct {
	Status  string
	Count   int
	Meaning string
}

// Counts are in the order from best to worst.
type Counts []Count

// Phrase is like "3 intact, 1 changed".
func (c Counts) Phrase() string {
	var parts []string
	for _, entry := range c {
		if entry.Count > 0 {
			parts = append(parts, output.Grouped(entry.Count)+" "+entry.Status)
		}
	}
	return strings.Join(parts, ", ")
}

// List is a small table.
type List struct {
	Title   string
	Columns []string
	Rows    [][]string
}

// Page is all that was published of one URL.
type Page struct {
	URL             string
	Where           []string // in the published data
	Counts, Remarks string
	Lost, Unchecked bool // a page that only the archive saved counts as lost
	Pieces          []Piece
}

// Piece is a stretch of a page's strip.
type Piece struct {
	Class, Title string
	Weight       int
}

// Place names the first few places that quote the page.
func (p Page) Place() string {
	const shown = 3
	if len(p.Where) <= shown {
		return strings.Join(p.Where, ", ")
	}
	return strings.Join(p.Where[:shown], ", ") + " and " + output.Grouped(len(p.Where)-shown) + " more"
}

// JoinRemarks leaves out empty remarks and repeats.
func JoinRemarks(remarks ...string) string {
	var kept []string
	for _, remark := range remarks {
		if remark != "" && !slices.Contains(kept, remark) {
			kept = append(kept, remark)
		}
	}
	return strings.Join(kept, "; ")
}

// lostPages lists the pages that lost something.
func (s Section) lostPages() []Page {
	return slices.DeleteFunc(slices.Clone(s.Pages), func(p Page) bool { return !p.Lost })
}

// uncheckedPages are those that were left unchecked for one reason.
type uncheckedPages struct {
	reason string
	pages  []Page
}

func (s Section) uncheckedByReason() (groups []uncheckedPages) {
	places := map[string]int{}
	for _, page := range s.Pages {
		if page.Lost || !page.Unchecked {
			continue
		}
		i, known := places[page.Remarks]
		if !known {
			i, groups = len(groups), append(groups, uncheckedPages{reason: page.Remarks})
			places[page.Remarks] = i
		}
		groups[i].pages = append(groups[i].pages, page)
	}
	return groups
}

// tables are the section's details, for Markdown and HTML.
func (s Section) tables() []List {
	lost := List{Title: s.PagesTitle, Columns: []string{"Page", "Quoted in", s.Title, "Remarks"}}
	for _, page := range s.lostPages() {
		lost.Rows = append(lost.Rows, []string{page.URL, page.Place(), page.Counts, page.Remarks})
	}
	unchecked := List{Title: "Unchecked pages", Columns: []string{"Page", "Quoted in", "Reason"}}
	for _, group := range s.uncheckedByReason() {
		for _, page := range group.pages {
			unchecked.Rows = append(unchecked.Rows, []string{page.URL, page.Place(), group.reason})
		}
	}
	return slices.DeleteFunc(append(slices.Clone(s.Lists), lost, unchecked), func(l List) bool { return len(l.Rows) == 0 })
}

func (s Section) omittedSentence() string {
	if s.Omitted == 0 {
		return ""
	}
	return "Not listed: " + output.Grouped(s.Omitted) + " more that are not whole; --format json has all."
}

func (r *Report) notDone() List {
	list := List{Title: "Not done", Columns: []string{"File", "Reason"}}
	for _, gap := range r.Unread {
		list.Rows = append(list.Rows, []string{gap.Path, gap.Reason})
	}
	return list
}
