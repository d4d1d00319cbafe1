package email

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file has the addresses that are public on purpose. A credit is no finding; a signature and a role are warnings.

var (
	creditLines    = lists.List("parts of credit lines")
	trailers       = lists.List("parts of commit trailers")
	creditFiles    = lists.List("credit files")
	licenceWords   = lists.List("words of licence files")
	manifests      = lists.List("package manifests")
	manifestFields = lists.List("fields of authors")
	dataFiles      = lists.List("extensions of data")

	frontPages       = lists.List("front pages")
	documents        = lists.List("extensions of documents")
	papers           = lists.List("extensions of papers")
	sources          = lists.List("extensions of source files")
	commentMarks     = lists.List("starts of comments")
	dataFolders      = lists.List("words of data and logs")
	jobDirectives    = lists.List("directives of job schedulers")
	bylines          = lists.List("parts of bylines")
	invitations      = lists.List("parts of invitations")
	ownInvitations   = lists.List("parts of invitations in code")
	installedFolders = lists.List("folders of installed packages")
	contactWords     = lists.List("parts of contact sections")
	metadata         = lists.List("extensions of metadata")
	authorKeys       = lists.List("keys of authors")
	paperLabels      = lists.List("labels of an author's address")
	titleWords       = lists.List("parts of title blocks")

	roles           = lists.List("roles")
	groupEndings    = lists.List("endings of groups")
	roleEndings     = lists.List("endings of roles")
	groups          = lists.List("groups")
	publicProviders = lists.List("public mail providers")
)

// isCredit knows the places that exist to name authors: copyright lines, licences, manifests and trailers.
func (a *address) isCredit() bool {
	line := ascii.Folded(a.LineBefore(a.From, detect.LongestLine))
	inRecord := strings.Contains(line, `":`)
	if (creditLines.In(line) && !inRecord) || (a.Commit && trailers.In(line)) {
		return true
	}
	file := a.FileName()
	extension := path.Ext(file)
	switch {
	case extension == ".cff", extension == ".gemspec", file == "codemeta.json", file == ".zenodo.json":
		return true
	case manifests.Has(file), manifests.Has(extension):
		return manifestFields.In(a.Folded(a.From-authorListReach, a.From))
	}
	// A table called authors.csv is data about people.
	stem, _, _ := strings.Cut(strings.TrimPrefix(file, "."), ".")
	first, _, _ := strings.Cut(stem, "-")
	return (creditFiles.Has(first) || licenceWords.HasAny(words.Of([]byte(stem)))) && !dataFiles.In(file)
}

// isSignature knows the contact in a README, the title block of a paper and the header of a source file.
func (a *address) isSignature() bool {
	file := a.FileName()
	extension := words.Extension(file)
	switch {
	case a.inOpeningComment(), installedFolders.In(a.File) && !dataFiles.In(file):
		return true
	case extension == "pdf":
		return a.signsPDF()
	case papers.Has(extension):
		return a.within(longestHeader) || a.inComment() || a.follows(titleWords) || a.follows(invitations)
	case sources.Has(extension), extension == "" && sources.Has(file):
		return a.signsSource()
	case dataFiles.In(file):
		return false
	case a.within(longestHeader) && a.inComment() && bylines.In(a.line()):
		return true
	case a.isAmongData():
		return false
	case frontPages.HasAny(words.Of([]byte(file))) && (documents.Has(extension) || extension == "" || extension == "txt"):
		return a.signsFrontPage()
	case documents.Has(extension):
		isByline := bylines.In(a.line()) && a.besideName()
		return isByline || a.follows(invitations) || (a.within(longestHeader) && a.signsDocument())
	}
	return metadata.Has(extension) && a.within(longestHeader) && a.follows(authorKeys)
}

// isAmongData reports whether the file's path says that it holds data or logs. A README there still describes them.
func (a *address) isAmongData() bool {
	return dataFolders.HasAny(words.Of([]byte(a.File))) && !strings.Contains(a.FileName(), "readme")
}

// signsPDF knows the title block by its words as well, since a PDF need not store its first page first.
func (a *address) signsPDF() bool {
	if a.within(longestFirstPage) && titleWords.In(a.Folded(0, longestFirstPage)) {
		return true
	}
	beforeAbstract := strings.Contains(a.Folded(a.To, a.To+invitationReach), "\nabstract")
	return beforeAbstract || (a.follows(titleWords) && paperLabels.In(a.Folded(a.From-detect.LongestLine, a.From)))
}

// within reports whether the address is among the first bytes of its file.
func (a *address) within(length int) bool { return a.Head == nil && a.From < length }

// follows reports whether an entry of the list stands shortly before the address.
func (a *address) follows(list *words.List) bool {
	return list.In(a.Folded(a.From-invitationReach, a.From))
}

func (a *address) line() string {
	return strings.TrimSpace(ascii.Folded(a.LineBefore(a.From, detect.LongestLine)))
}

func (a *address) inComment() bool { return commentMarks.Starts(a.line()) }

// inOpeningComment knows the header of C and its like, whatever the file is called.
func (a *address) inOpeningComment() bool {
	return a.within(longestHeader) && a.Follows(0, "/*") && !bytes.Contains(a.Bytes[:a.From], []byte("*/"))
}

// signsSource leaves out where a scheduler sends its notices, which is a setting.
func (a *address) signsSource() bool {
	line := a.line()
	switch {
	case jobDirectives.Starts(line):
		return false
	case a.inComment():
		return a.within(longestHeader) || a.follows(bylines) || a.follows(invitations)
	}
	inCode := strings.ContainsAny(strings.TrimLeft(line, `"'`), `="'`) || a.Is(a.From-1, ascii.Quote)
	inHeader := !inCode && a.within(longestHeader) && (a.follows(bylines) || a.follows(contactWords))
	return inHeader || a.follows(ownInvitations)
}

// signsFrontPage leaves out the logs and data that a README shows.
func (a *address) signsFrontPage() bool {
	before := a.Folded(a.From-detect.LongestValue, a.From)
	if inFence := a.within(detect.LongestValue) && strings.Count(before, "```")%2 == 1; inFence {
		return bylines.In(a.line())
	}
	invited := a.follows(invitations) || a.follows(contactWords) || a.follows(bylines) || a.follows(titleWords)
	return invited || a.Precedes(a.From, "mailto:") || a.besideName()
}

// besideName knows "Ana Lund (address)", "Ana Lund <address>" and "Ana Lund, address".
func (a *address) besideName() bool {
	end := a.SkipBack(a.From, aroundName)
	start := a.SkipBack(end, inName)
	return (a.OneOf(a.From-1, "(<[") || a.OneOf(a.From-2, ",-|")) && start < end && !a.Is(start, ascii.Lower)
}

var (
	aroundName = ascii.Of(" (<[*`)],-|")
	inName     = ascii.Letter.Or(ascii.High)
)

// signsDocument knows a byline, a title block, and an address on a line of its own below the title.
func (a *address) signsDocument() bool {
	return a.follows(bylines) || a.follows(titleWords) || (a.within(invitationReach) && a.line() == "")
}

// isRole knows info@, and the address of a group. People part their names by dots, and roles by dashes.
// At a public provider every word must be a role's.
func (a *address) isRole() bool {
	parts := words.Of([]byte(a.local))
	owner := a.owner()
	switch {
	case len(parts) > 0 && !slices.ContainsFunc(parts, func(word string) bool { return !isRoleWord(word) }):
		return true
	case a.local == owner && len(owner) <= len("abc"): // a firm's initials
		return true
	case publicProviders.Has(owner):
		return false
	}
	dashedRole := strings.Contains(a.local, "-") && slices.ContainsFunc(parts, isRoleWord)
	return dashedRole || groups.HasAny(parts) || groupEndings.Ends(a.local)
}

func isRoleWord(word string) bool {
	return roles.Has(word) || groups.Has(word) || roleEndings.Ends(word)
}
