package tree

import (
	"slices"
	"strconv"
	"strings"
)

// authorCommits bounds the time that a long history costs every run.
const authorCommits = 2000

// Author is a person who made a commit.
type Author struct{ Name, Address string }

// Authors lists the authors of the latest commits of each repository, once each. It gives none where
// git cannot be asked; listing the files, or the history, says why.
func (t *Tree) Authors() []Author {
	var authors []Author
	for _, repo := range t.repos {
		if repo.refusal != nil || repo.borrowed != nil {
			continue
		}
		commits := repo.run("rev-list", "--all", "--max-count="+strconv.Itoa(authorCommits), "--format=%an%n%ae%x00")
		_ = commits.each(0, func(record string) {
			_, person, _ := strings.Cut(strings.TrimPrefix(record, "\n"), "\n") // after the commit's id
			name, address, _ := strings.Cut(person, "\n")
			if author := (Author{name, address}); person != "" && !slices.Contains(authors, author) {
				authors = append(authors, author)
			}
		})
	}
	return authors
}
