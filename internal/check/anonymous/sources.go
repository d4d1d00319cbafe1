package anonymous

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/scan/names"
)

// SourceFiles are the files at the top of a release that list its authors.
var SourceFiles = []string{
	"CITATION.cff", "citation.cff", "CITATION.bib", "citation.bib", "CITATION", ".zenodo.json", "codemeta.json", ".mailmap",
}

// ReadGit adds the people and remotes that git knows.
func ReadGit(roster *names.Roster, git tree.Identities) {
	for _, person := range git.Authors {
		roster.Signatures("git's authors", person)
	}
	for _, person := range git.Committers {
		if !slices.Contains(git.Authors, person) {
			roster.Signatures("git's committers", person)
		}
	}
	for _, person := range git.Trailers {
		if !roster.Signatures("commit trailers", person) {
			roster.Person("commit trailers", person, "")
		}
	}
	for _, remote := range git.Remotes {
		roster.Link("the remote "+remote.Name, remote.URL)
	}
	for _, version := range git.Versions {
		_ = ReadSource(roster, version.Name, version.Text) // an earlier version may well have been broken
	}
}

// ReadList adds the lines of the file given as --names, and counts them.
func ReadList(roster *names.Roster, text []byte) int {
	lines := linesOf(text)
	for _, line := range lines {
		roster.Listed("--names", line)
	}
	return len(lines)
}

// linesOf leaves out empty lines and comments.
func linesOf(text []byte) (lines []string) {
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

var (
	bibAuthors = pattern(`(?is)\bauthor\s*=\s*[{"](.*?)[}"]\s*(?:,\s*\w+\s*=|,?\s*\}\s*(?:@|$))`)
	bibAnd     = pattern(`\s+and\s+`)
)

// ReadSource adds the authors in one of SourceFiles.
func ReadSource(roster *names.Roster, name string, text []byte) error {
	switch path.Ext(name) {
	case ".mailmap":
		for _, line := range linesOf(text) {
			roster.Signatures(name, line)
		}
	case ".bib", "":
		for _, authors := range bibAuthors().FindAllSubmatch(text, -1) {
			for _, author := range bibAnd().Split(string(authors[1]), -1) {
				roster.Organisation(name, author)
			}
		}
	default:
		root, err := yaml.Decode(bytes.NewReader(text))
		if err != nil {
			return err
		}
		citation{roster, name}.work(root)
	}
	return nil
}

// citation reads the Citation File Format, and the like keys of Zenodo and CodeMeta.
type citation struct {
	roster *names.Roster
	source string
}

// work leaves out references, whose authors are other people.
func (c citation) work(work *yaml.Node) {
	for i, key := range work.Keys {
		switch value := work.Items[i]; key.Text {
		case "authors", "contact", "creators", "contributors", "author", "contributor", "maintainer":
			c.person(value)
		case "preferred-citation":
			c.work(value)
		case "repository-code", "repository", "codeRepository", "url":
			if isAccountLink().MatchString(value.Text) {
				c.roster.Link(c.source, value.Text)
			}
		}
	}
}

// isAccountLink tells a repository or a project's page from a publisher's.
var isAccountLink = pattern(`(?i)^[^/]*//[^/]*(git|huggingface\.co|bitbucket|codeberg)`)

func (c citation) person(person *yaml.Node) {
	if person.Kind == yaml.List {
		for _, item := range person.Items {
			c.person(item)
		}
	}
	c.roster.Organisation(c.source, person.Text)
	var given, particle, family string
	for i, key := range person.Keys {
		switch value := person.Items[i]; key.Text {
		case "given-names", "givenName":
			given = value.Text
		case "name-particle":
			particle = value.Text
		case "family-names", "familyName":
			family = value.Text
		case "name":
			c.roster.Organisation(c.source, value.Text)
		case "alias":
			c.roster.Login(c.source, value.Text)
		case "email":
			c.roster.Address(c.source, value.Text)
		case "orcid", "website", "@id":
			c.roster.Link(c.source, value.Text)
		case "affiliation":
			c.affiliation(value)
		}
	}
	c.roster.Organisation(c.source, strings.Join([]string{given, particle, family}, " "))
}

func (c citation) affiliation(node *yaml.Node) {
	c.roster.Affiliation(c.source, node.Text)
	for i, item := range node.Items {
		if node.Kind == yaml.List || node.Keys[i].Text == "name" {
			c.affiliation(item)
		}
	}
}
