package email

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file has what reads as an address and reaches no one, or is none at all.

var (
	usualDomains    = lists.List("usual top-level domains")
	stockLocals     = lists.List("stock local parts")
	storyDomains    = lists.List("made-up domains")
	storyLocals     = lists.List("words of made-up local parts")
	stockDomains    = lists.List("stock domains")
	storyWords      = lists.List("words of made-up domains")
	noReply         = lists.List("parts of no-reply addresses")
	machineDomains  = lists.List("domains of machines and public lists")
	machineLogins   = lists.List("logins of machines")
	githubServices  = lists.List("services of GitHub")
	codeWords       = lists.List("variables")
	metrics         = lists.List("metrics")
	realDomainParts = lists.List("parts of real domains")
	messageHeaders  = lists.List("headers with message ids")
	remoteCommands  = lists.List("commands that log in")
)

// owner is the registered name, without its ending.
func (a *address) owner() string {
	owner, _, _ := strings.Cut(a.site, ".")
	return owner
}

func (a *address) reachesNoOne() bool {
	switch {
	case noReply.In(a.local + "@" + a.domain), words.ReservedDomain(a.domain), a.hasDomainIn(stockDomains):
		return true
	case machineDomains.Has(a.site), machineDomains.Has(a.domain), strings.HasPrefix(a.domain, "lists."):
		return true
	case stockLocals.Has(a.local), strings.HasSuffix(a.local, "xxx"), strings.HasSuffix(a.local, ".git"):
		return true
	}
	return a.domain == "github.com" && githubServices.Has(a.local)
}

// looksMadeUp knows the addresses of tests and stories. Some of their domains do exist.
func (a *address) looksMadeUp() bool {
	local := strings.TrimRight(a.local, "0123456789")
	isLogin := local != a.local && len(local) <= len("abc") // initials and a number, as universities give out
	if !isLogin && (stockLocals.Has(local) || storyLocals.HasAll(words.Of([]byte(local)))) {
		return true
	}
	storyDomain := a.hasDomainIn(storyDomains) || storyWords.HasAny(words.Of([]byte(a.owner())))
	return storyDomain || (a.local == "me" && IsPublicProvider(a.domain))
}

// hasDomainIn reports whether the registered name is a listed one. Under a country's ending, a plain word
// such as "test" or "school" belongs to somebody who has mail there.
func (a *address) hasDomainIn(list *words.List) bool {
	owner := a.owner()
	if !list.Has(owner) {
		return false
	}
	ending := words.Extension(a.domain)
	isCountry := len(ending) == len("de") && ending != "io" && ending != "ai" && ending != "co"
	return !isCountry || owner == "example" || owner == "acme" || strings.HasPrefix(owner, "your") || strings.HasSuffix(owner, "domain")
}

func (a *address) looksLikeCode() bool {
	return a.isExpression() || a.isModulePath() || a.isRemoteLogin() || a.isHandle() || a.isInURL() || a.isMessageID()
}

// isExpression knows metrics, matrix products, versions and file names.
func (a *address) isExpression() bool {
	first, _, _ := strings.Cut(a.domain, ".")
	last := words.Extension(a.domain)
	twoLabels := a.domain == first+"."+last
	if first[0] == '-' || (len(a.local) == 1 && len(first) == 1) {
		return true
	}
	if classicDomains.Has(last) {
		return false
	}
	short := len(a.local) < shortestBinaryLocal
	used := a.OneOf(a.To, "([=") || (a.At(a.To) == '_' && a.Is(a.To+1, ascii.Alnum))
	rare := len(last) > len("de") && !usualDomains.Has(last) && ascii.Letter.All([]byte(last))
	switch {
	case used && !realDomainParts.In(a.domain): // q@k.to(device)
	case a.At(a.To) == ':' && a.Is(a.To+1, ascii.Digit): // a place in a file, or a port
	case metrics.Has(a.local) && (len(first) < len("abc") || ascii.Digit[first[0]]): // pass@k.no
	case codeWords.Has(first), a.local == "this", last == "data":
	case twoLabels && len(first) == 1 && (last != "ai" || short): // weights@w.to
	case rare && (short || len(first) < shortestRareDomain):
	default:
		return isVersion(first) || (twoLabels && isFileName(first, last))
	}
	return true
}

// isVersion knows the 2x of icon@2x.mov and the v2 of model@v2.pt. 163.com is a mail provider.
func isVersion(label string) bool {
	number := strings.TrimPrefix(label, "v")
	return number != "" && ascii.Digit[number[0]] && (len(label) <= len("2x") || number != label)
}

// isFileName leaves Serbia, Portugal and the Cocos Islands their domains.
func isFileName(name, extension string) bool {
	switch extension {
	case "rs", "cc":
		return ascii.Digit[name[0]]
	case "pt":
		return name == "best" || ascii.Digit.Any([]byte(name))
	}
	return words.FileExtensions.Has(extension)
}

// isModulePath knows name@host.org/path, but not an address in the path of a URL, nor a list of addresses.
func (a *address) isModulePath() bool {
	rest := a.Bytes[a.To:a.Skip(a.To, ascii.URL)]
	return len(rest) > 1 && rest[0] == '/' && a.At(a.From-1) != '/' && !bytes.Contains(rest, []byte("@"))
}

// isRemoteLogin knows the target of ssh and its like. A sentence about ssh has a plain word between the two.
func (a *address) isRemoteLogin() bool {
	remoteFolder := a.At(a.To) == ':' && a.OneOf(a.To+1, "/~$")
	if remoteFolder || machineLogins.Has(a.local) {
		return true
	}
	if !remoteCommands.In(string(a.Slice(a.From-detect.LongestLine, a.From))) {
		return false
	}
	before := strings.FieldsFunc(a.commandBefore(), func(r rune) bool { return strings.ContainsRune(" \t`\"'([,", r) })
	for i, word := range slices.Backward(before) {
		if remoteCommands.Has(word[strings.LastIndexAny(word, "/$!=>")+1:]) {
			return true
		}
		isOption := word[0] == '-' || (i > 0 && before[i-1][0] == '-')
		if copiesFiles := a.At(a.To) == ':'; !isOption && !copiesFiles && word != "to" && word != "into" {
			return false
		}
	}
	return false
}

// commandBefore gives the line before the address, with the lines that a backslash joins to it.
func (a *address) commandBefore() string {
	before := a.Slice(a.From-detect.LongestLine, a.From)
	joined := strings.ReplaceAll(strings.ReplaceAll(string(before), "\r", ""), "\\\n", " ")
	return joined[strings.LastIndexByte(joined, '\n')+1:]
}

// isHandle knows @name@host.
func (a *address) isHandle() bool { return a.At(a.From-1) == '@' && !a.Is(a.From-2, inLocal) }

// isInURL knows the user before the host of a URL.
func (a *address) isInURL() bool {
	_, rest, found := bytes.Cut(a.Bytes[a.Backward(a.From, detect.LongestLine, ascii.URL):a.From], []byte("://"))
	return found && !bytes.ContainsAny(rest, "/?,;|")
}

func (a *address) isMessageID() bool {
	stamped := ascii.Digit.Prefix([]byte(a.local)) >= timestampDigits && strings.Contains(a.local, ".")
	random := len(a.local) >= shortestMessageID && words.Opaque(a.Slice(a.From, a.From+len(a.local)))
	return stamped || random || messageHeaders.In(ascii.Folded(a.LineBefore(a.From, detect.LongestName)))
}
