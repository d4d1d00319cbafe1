package email

import (
	"path"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file has the addresses that are public wherever they appear in a file. A credit is no finding; a role is a warning.

var (
	creditLines    = lists.List("parts of credit lines")
	trailers       = lists.List("parts of commit trailers")
	creditFiles    = lists.List("credit files")
	licenceWords   = lists.List("words of licence files")
	manifests      = lists.List("package manifests")
	manifestFields = lists.List("fields of authors")

	roles        = lists.List("roles")
	nameRoles    = lists.List("roles that are also names or initials")
	groupEndings = lists.List("endings of groups")
	roleEndings  = lists.List("endings of roles")
	groups       = lists.List("groups")
)

// isCredit knows the places that exist to name authors: copyright lines, licences, manifests and trailers.
func (a *address) isCredit() bool {
	file := a.FileName()
	isData := dataFiles.In(file) // a table called authors.csv is data about people
	line := ascii.Folded(a.LineBefore(a.From, detect.LongestLine))
	inRecord := isData || strings.Contains(line, `":`)
	if (!inRecord && creditLines.In(line)) || (a.Commit && trailers.In(line)) {
		return true
	}
	extension := path.Ext(file)
	switch {
	case extension == ".cff", extension == ".gemspec", file == "codemeta.json", file == ".zenodo.json":
		return true
	case manifests.Has(file), manifests.Has(extension):
		return manifestFields.In(a.Folded(a.From-authorListReach, a.From))
	}
	stem, _, _ := strings.Cut(strings.TrimPrefix(file, "."), ".")
	return !isData && (creditFiles.Has(stem) || licenceWords.HasAny(words.Of([]byte(stem))))
}

// isRole knows info@, and the address of a group. People part their names by dots, and roles by dashes.
// A mailbox at a public provider is some person's, whatever it is called.
func (a *address) isRole() bool {
	parts := words.Of([]byte(a.local))
	switch {
	case IsPublicProvider(a.domain):
		return false
	case groups.HasAny(parts):
		return true
	case ascii.Digit.Any([]byte(a.local)): // a login such as hr312 or student4410
		return false
	case a.local == a.owner() && len(a.local) <= len("abc"): // a firm's initials
		return true
	}
	isOther := func(word string) bool { return !isRoleWord(word) && !nameRoles.Has(word) }
	allRoles := len(parts) > 0 && !slices.ContainsFunc(parts, isOther)
	dashedRole := strings.Contains(a.local, "-") && slices.ContainsFunc(parts, isRoleWord)
	return allRoles || dashedRole || groupEndings.Ends(a.local)
}

func isRoleWord(word string) bool { return roles.Has(word) || roleEndings.Ends(word) }
