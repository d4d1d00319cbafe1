package claim

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/output"
)

// family is the documents that one name under claims stands for.
type family struct {
	pattern string
	files   []glob.Found
	shares  map[*config.Claim]*shares
}

// shares divides the rows of a claim's query among a family, by the {name} parts that are columns of it.
type shares struct {
	columns  []int
	byMember [][]int
	missing  [][]int // the groups of rows that have no document
}

func findFamily(fsys fs.FS, name string) (*family, error) {
	f := &family{pattern: name, files: []glob.Found{{Path: name}}, shares: map[*config.Claim]*shares{}}
	if _, err := fs.Stat(fsys, cleanPath(name)); err == nil || !strings.ContainsAny(name, "*?[{") {
		return f, nil
	}
	pattern, err := glob.Compile(name)
	if err != nil {
		return nil, err
	}
	f.files, err = pattern.Find(fsys)
	f.files = slices.DeleteFunc(f.files, func(file glob.Found) bool { return file.IsDir })
	if err == nil && len(f.files) == 0 {
		err = errors.New("no file of the release matches this pattern")
	}
	return f, err
}

// pickRows chooses the rows that the claim's document should print.
func (c *check) pickRows(claim placedClaim) error {
	f := claim.family
	if f == nil || len(f.files[claim.member].Parts) == 0 {
		c.rows = c.allRows()
		return nil
	}
	if f.shares[c.claim] == nil {
		f.shares[c.claim] = c.divide(f)
	}
	s := f.shares[c.claim]
	c.addKeys(s.columns)
	c.rows = s.byMember[claim.member]
	if claim.member == 0 && !c.claim.Partial {
		for _, rows := range s.missing {
			c.addAtClaim(output.Mismatch, fmt.Sprintf("no document that matches %s is about the query's rows for %s; "+
				"if that is meant, add partial: true", f.pattern, quoteLabels(c.labelsAt(rows[0], s.columns))))
		}
	}
	if names := c.namesIn(f.files[claim.member]); len(c.rows) == 0 && !c.skips(names...) {
		return fmt.Errorf("the query returns no rows for %s; is data missing? If not, name it under labels or skip",
			quoteLabels(names))
	}
	return nil
}

func (c *check) allRows() []int {
	rows := make([]int, len(c.result.Rows))
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// namesIn gives the parts of a document's path that pick rows.
func (c *check) namesIn(file glob.Found) []string {
	var names []string
	for _, part := range file.Parts {
		if c.column(part.Name) >= 0 {
			names = append(names, part.Text)
		}
	}
	return names
}

func (c *check) divide(f *family) *shares {
	s := &shares{}
	for _, part := range f.files[0].Parts {
		if column := c.column(part.Name); column >= 0 {
			s.columns = append(s.columns, column)
		}
	}
	groups, index := c.groupRows(c.allRows(), s.columns), map[string]int{}
	for i, rows := range groups {
		index[c.keyOf(rows[0], s.columns)] = i
	}
	words, taken := c.vocabularies(c.allRows(), s.columns), map[int]bool{}
	for _, file := range f.files {
		var rows []int
		if i := lookUp(index, words, c.namesIn(file)); i >= 0 {
			rows, taken[i] = groups[i], true
		}
		s.byMember = append(s.byMember, rows)
	}
	for i, rows := range groups {
		if !taken[i] {
			s.missing = append(s.missing, rows)
		}
	}
	return s
}
