// Package compose writes what a search found as ordinary tables and claims, as short as it can.
package compose

import (
	"cmp"
	"slices"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/label"
	"pubcheck/internal/verify/trace/search"
	"pubcheck/internal/verify/trace/sheet"
)

// Composer names the tables of all drafts.
type Composer struct {
	paths  []string // of the release's files
	tables []*Table
	shared tableSet
	hints  map[*catalog.Key]string // a header that a key's values are printed under
}

// Draft is a claim with the matches that it is meant to judge.
type Draft struct {
	Claim   config.Claim
	Tables  []*Table
	Matches []*search.Match
	// About says what the query computes, and Paired what labels it takes to mean.
	About  string
	Paired []Pair
}

// New declares one table for each relation that the results read.
func New(results []*search.Result, existing *config.Config, paths []string) *Composer {
	c := &Composer{paths: paths, hints: map[*catalog.Key]string{}}
	for _, entry := range existing.Data {
		c.tables = append(c.tables, &Table{Name: entry.Name, Spec: entry.Value, IsDeclared: true})
	}
	var matches []*search.Match
	for _, result := range results {
		own := result.InOrder()
		c.addHints(result.Sheet, own)
		matches = append(matches, own...)
	}
	c.shared = c.tablesFor(matches, false)
	return c
}

func (c *Composer) addHints(s *sheet.Sheet, matches []*search.Match) {
	firsts := map[int]*search.Term{} // by column
	for _, m := range matches {
		read := m.Term.Reads()[0]
		first := cmp.Or(firsts[m.Figure.Column], read)
		firsts[m.Figure.Column] = first
		for _, key := range read.Frame.Keys {
			value := key.At(read.Frame.Row(read.Entry))
			at := slices.IndexFunc(s.Rows[m.Figure.Row].Labels, func(l string) bool { return label.Squash(l) == label.Squash(value.Text) })
			if len(s.Keys) == 1 && first.Frame == read.Frame && key.At(first.Frame.Row(first.Entry)) != value {
				at = 0
			}
			if at >= 0 && c.hints[key] == "" {
				c.hints[key] = identifier(s.Keys[at])
			}
		}
	}
}

func (c *Composer) tablesFor(matches []*search.Match, listed bool) tableSet {
	var relations []*catalog.Relation
	reads := map[*catalog.Relation][]*search.Term{}
	for _, m := range matches {
		for _, read := range m.Term.Reads() {
			if reads[read.Frame.Relation] == nil {
				relations = append(relations, read.Frame.Relation)
			}
			reads[read.Frame.Relation] = append(reads[read.Frame.Relation], read)
		}
	}
	tables := tableSet{}
	for _, r := range relations {
		tables[r] = c.newTable(reads[r], listed)
	}
	return tables
}

// The ways to write a sheet's claims. Each is wordier than the one before, and takes less for granted.
const (
	trusting = iota
	strict
	withOwnTables
	withListedFiles
	oneByOne // a claim for each column
	// Attempts counts them.
	Attempts
)

// Drafts writes claims for a result in one of the ways.
func (c *Composer) Drafts(result *search.Result, under []string, attempt int) []*Draft {
	g := grid{Result: result, style: style{tables: c.shared, trusting: attempt == trusting, hoists: attempt < withOwnTables, oneByOne: attempt == oneByOne}}
	if attempt >= withOwnTables {
		g.tables = c.tablesFor(result.InOrder(), attempt >= withListedFiles)
	}
	return g.shortest(under)
}

func (g grid) shortest(under []string) (best []*Draft) {
	choices := [][]*Draft{g.drafts(false)}
	if g.Sheet.FirstIsKey && !g.oneByOne {
		choices = append(choices, g.drafts(true))
	}
	if pivot := g.pivot(); pivot != nil && !g.oneByOne {
		choices = append(choices, []*Draft{pivot})
	}
	shortest := 0
	for _, drafts := range choices {
		size := 0
		for _, d := range drafts {
			d.Claim.Under = under
			size += len(ClaimText(d.Claim))
		}
		if best == nil || 10*size < 9*shortest { // rows are the most familiar form
			best, shortest = drafts, size
		}
	}
	return best
}

// Sentence writes a claim about a figure in prose from the tables of another draft. The template calls it {value}.
func Sentence(of *Draft, m *search.Match, template string) *Draft {
	tables := tableSet{}
	for _, t := range of.Tables {
		tables[t.relation] = t
	}
	r := &result{values: []string{"value"}, titles: []string{"it"}, rows: []*resultRow{{terms: []*search.Term{m.Term}}}}
	return newDraft(r, style{tables: tables}, config.Claim{Text: []string{template}}, []*search.Match{m})
}

func newDraft(r *result, st style, claim config.Claim, matches []*search.Match) *Draft {
	q := r.write(st)
	claim.SQL, claim.Labels = q.sql, q.labels
	d := &Draft{Claim: claim, Matches: matches, About: q.about, Paired: q.paired}
	for _, m := range matches {
		for _, read := range m.Term.Reads() {
			if t := st.tables.of(read); !slices.Contains(d.Tables, t) {
				d.Tables = append(d.Tables, t)
			}
		}
	}
	return d
}
