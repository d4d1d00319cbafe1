// Package catalog lists the numbers that a release's data files hold, and the statistics of them that a table
// is likely to print.
//
// Rows of one kind from files that are alike form a Relation. Grouping a relation by some of its keys gives a
// Frame, in which each number has a place on several axes.
package catalog

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"pubcheck/internal/verify/trace/label"
)

// Catalog is all that was read. It is for one goroutine at a time.
type Catalog struct {
	Relations []*Relation
	Frames    []*Frame
	// Searched counts the files that gave rows.
	Searched int
	// Omissions say what was not searched, or not in full.
	Omissions []Omission

	texts        *texts
	shelves      map[string]shelf
	printed      map[string]bool // the labels of all tables, squashed
	printedWords map[string]bool
	// What Complete may still spend.
	laterEntries, laterWork int
}

// Omission is some files that were passed over for one reason.
type Omission struct {
	Reason string
	Files  []string
}

// Read reads the data files once. The labels that tables print say which groupings are worth computing.
func Read(ctx context.Context, fsys fs.FS, labels []string, progress func(share float64)) *Catalog {
	c := &Catalog{
		texts: &texts{numbers: map[string]int32{}}, shelves: map[string]shelf{}, printed: map[string]bool{},
		printedWords: map[string]bool{}, laterEntries: maxLaterEntries, laterWork: maxWork,
	}
	for _, text := range labels {
		if name := label.Squash(text); !c.printed[name] {
			c.printed[name] = true
			for _, word := range label.Read(text).Words() {
				c.printedWords[word] = true
			}
		}
	}
	delete(c.printed, "")
	c.readFiles(ctx, fsys, progress)
	c.texts.numbers = nil
	for _, r := range c.Relations {
		c.findKeys(r)
	}
	c.Relations = slices.DeleteFunc(c.Relations, func(r *Relation) bool { return r.repeats(r.Keys) })
	for _, r := range c.Relations {
		c.findColumns(r)
	}
	slices.SortStableFunc(c.Relations, func(a, b *Relation) int { return a.values() - b.values() })
	c.addStoredFrames()
	c.addGroupedFrames(ctx)
	for i := range c.Omissions {
		slices.Sort(c.Omissions[i].Files)
		c.Omissions[i].Files = slices.Compact(c.Omissions[i].Files)
	}
	return c
}

func (c *Catalog) leaveOut(files []string, format string, args ...any) {
	reason := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(c.Omissions, func(o Omission) bool { return o.Reason == reason })
	if i < 0 {
		i, c.Omissions = len(c.Omissions), append(c.Omissions, Omission{Reason: reason})
	}
	c.Omissions[i].Files = append(c.Omissions[i].Files, files...)
}
