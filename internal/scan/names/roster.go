package names

import (
	_ "embed" // for the lists
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/unicode/norm"

	"pubcheck/internal/scan/leak/home"
	"pubcheck/internal/scan/leak/words"
)

//go:embed words.txt
var lists words.File

var (
	breaksWord    = lists.List("elements that end a word")
	commonWords   = lists.List("names that are ordinary words")
	particles     = lists.List("particles and titles")
	standIns      = lists.List("stand-ins")
	botWords      = lists.List("last words of bots")
	botAddresses  = lists.List("addresses of bots")
	publicHosts   = lists.List("public hosts")
	localEndings  = lists.List("endings of local hosts")
	organisations = lists.List("words of organisations")
	departments   = lists.List("words of departments")
)

// Kind says what a term is. Where two terms are spelled alike, the earlier kind is found.
type Kind int

// The kinds of term.
const (
	Name Kind = iota
	Address
	NamePart
	Login
	Affiliation
)

// Term is something that identifies an author.
type Term struct {
	Kind    Kind
	Text    string
	Of      string   // the name, address or affiliation that it was taken from, if it is only a part
	Sources []string // where it was learned
	// Common is set by NewIndex on an ordinary word, which is found only where it is written as a name.
	Common bool

	spellings []string
	listed    bool // the user wrote just this, so it is found even if it is an ordinary word
}

// Roster collects terms, and leaves out what identifies nobody.
type Roster struct {
	// IsPublicMail reports whether anyone can have an address at a domain.
	IsPublicMail func(domain string) bool

	terms []*Term
	byKey map[string]*Term
}

// Terms returns what was collected, by kind.
func (r *Roster) Terms() []*Term {
	slices.SortStableFunc(r.terms, func(a, b *Term) int { return int(a.Kind - b.Kind) })
	return r.terms
}

// KnowsAnyone reports whether there is more than organisations to search for.
func (r *Roster) KnowsAnyone() bool {
	return slices.ContainsFunc(r.terms, func(term *Term) bool { return term.Kind != Affiliation })
}

func (r *Roster) add(source string, term Term, variants ...string) {
	const shortest, shortestNumber = 2, 6
	term.Text = norm.NFC.String(strings.Join(strings.Fields(term.Text), " "))
	id := strings.Join(wordsOf(term.Text), " ")
	isShortNumber := len(id) < shortestNumber && !strings.ContainsFunc(id, unicode.IsLetter)
	isShort := utf8.RuneCountInString(id) < shortest || isShortNumber
	if id == "" || isShort && !term.listed {
		return
	}
	known := r.byKey[id]
	if known == nil {
		if r.byKey == nil {
			r.byKey = map[string]*Term{}
		}
		known, r.byKey[id], r.terms = &term, &term, append(r.terms, &term)
	} else if term.Kind < known.Kind {
		known.Kind, known.Text, known.Of = term.Kind, term.Text, term.Of
	}
	known.listed = known.listed || term.listed
	known.Sources = appendNew(known.Sources, source)
	for _, spelling := range append([]string{term.Text}, variants...) {
		known.spellings = appendNew(known.spellings, spelling, withDigraphs().Replace(spelling), norm.NFD.String(spelling))
	}
}

// withDigraphs spells Müller and Bjørn as their owners do in an address.
var withDigraphs = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue",
		"Ø", "Oe", "Å", "Aa")
})

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func hasUnspaced(text string) bool { return strings.ContainsFunc(text, isUnspaced) }

func isStock(word string) bool { return standIns.Has(word) || home.IsNobody(word) }

func isCommon(word string) bool { return commonWords.Has(word) || isStock(word) }

// IsNobody reports whether a name is empty, a stand-in, or that of a stock account or a program.
func IsNobody(name string) bool {
	parts := wordsOf(name)
	if len(parts) == 0 || strings.HasPrefix(parts[0], "anonym") {
		return true
	}
	isTelling := func(word string) bool {
		stem := strings.TrimRight(word, "0123456789")
		return !isStock(stem) && (stem != "" || len(parts) == 1) // some logins are numbers
	}
	return isStock(strings.ToLower(name)) || !slices.ContainsFunc(parts, isTelling)
}

// Person adds a name and an address, either of which may be empty.
func (r *Roster) Person(source, name, address string) {
	local, domain, _ := strings.Cut(strings.ToLower(address), "@")
	isBot := botWords.Has(words.Last(wordsOf(name))) || strings.Contains(local, "[bot]")
	if isBot || botAddresses.Has(local+":"+domain) {
		return
	}
	r.Name(source, name)
	r.Address(source, address)
}

var inBrackets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[(（"“]([^()（）"“”]*)[)）"”]`) })

// Name adds a person's name in either order, and each of its parts.
func (r *Roster) Name(source, name string) {
	if strings.Contains(name, "@") && !strings.Contains(name, " ") {
		r.Address(source, name)
		return
	}
	for _, aside := range inBrackets().FindAllStringSubmatch(name, -1) {
		r.Name(source, aside[1])
	}
	name = norm.NFC.String(inBrackets().ReplaceAllString(name, " "))
	if family, given, inverted := strings.Cut(name, ","); inverted {
		name = given + " " + family
	}
	parts := strings.FieldsFunc(name, func(c rune) bool { return unicode.IsSpace(c) || c == ',' })
	switch {
	case IsNobody(name):
	case len(parts) == 1:
		r.add(source, Term{Kind: Name, Text: name})
		r.joinedName(source, parts[0])
	default:
		r.fullName(source, parts)
	}
}

var joinedParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\p{Lu}\p{Ll}+)(\p{Lu}\p{Ll}+)|(\pL{2,})[._](\pL{2,}))$`)
})

// joinedName adds the words of AnaLund or ana.lund as a name. Alone they are too often no names.
func (r *Roster) joinedName(source, name string) {
	if parts := joinedParts().FindStringSubmatch(name); parts != nil {
		given, family := parts[1]+parts[3], parts[2]+parts[4]
		r.add(source, Term{Kind: Name, Text: name}, given+" "+family, family+" "+given)
	}
}

func (r *Roster) fullName(source string, parts []string) {
	const shortestGuessedLogin = 5
	full := strings.Join(parts, " ")
	parts = slices.DeleteFunc(parts, func(part string) bool {
		return particles.Has(strings.TrimSuffix(part, "."))
	})
	if len(parts) == 0 {
		r.add(source, Term{Kind: Name, Text: full})
		return
	}
	last := len(parts) - 1
	given, family := parts[0], parts[last]
	r.add(source, Term{Kind: Name, Text: full}, given+" "+family, family+" "+given,
		family+" "+strings.Join(parts[:last], " "), strings.Join(parts[1:], " ")+" "+given)
	for _, part := range parts {
		if len(wordsOf(part)) > 1 && strings.Contains(part, ".") {
			continue // initials
		}
		r.add(source, Term{Kind: NamePart, Text: strings.TrimSuffix(part, "."), Of: full})
	}
	// Each half of a double family name is used alone too.
	if first, second, isDouble := strings.Cut(family, "-"); isDouble {
		r.add(source, Term{Kind: NamePart, Text: first, Of: full})
		r.add(source, Term{Kind: NamePart, Text: second, Of: full})
	}
	initial, surname := strings.Join(wordsOf(given), ""), strings.Join(wordsOf(family), "")
	if initial != "" && isLower(initial[0]) && 1+len(surname) >= shortestGuessedLogin && !isCommon(surname) {
		r.add(source, Term{Kind: Login, Text: initial[:1] + surname, Of: full})
	}
}

// Address adds an e-mail address, its login, and the organisation of its domain.
func (r *Roster) Address(source, address string) {
	address = strings.TrimSpace(address)
	local, domain, isAddress := strings.Cut(strings.ToLower(address), "@")
	if !isAddress {
		r.Login(source, local)
		return
	}
	login, tag, tagged := strings.Cut(local, "+")
	if strings.Contains(domain, "noreply") { // GitHub has 123+login, and GitLab 123-login
		number, rest, _ := strings.Cut(local, "-")
		if tagged {
			login = tag
		} else if strings.Trim(number, "0123456789") == "" && rest != "" {
			login = rest
		}
	}
	isOwnDomain := !r.IsPublicMail(domain) && r.host(source, domain)
	if isOwnDomain || !IsNobody(login) {
		r.add(source, Term{Kind: Address, Text: address})
	}
	r.Login(source, login)
}

// Login adds the name of an account.
func (r *Roster) Login(source, login string) {
	if !IsNobody(login) {
		r.add(source, Term{Kind: Login, Text: login})
	}
}

// host adds the domain of an organisation and the name in it, and reports whether the host has one.
func (r *Roster) host(source, host string) bool {
	const shortestLabel = 3
	host = strings.ToLower(host)
	if owner, isPage := strings.CutSuffix(host, ".github.io"); isPage {
		r.Login(source, owner)
		return false
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	isMachine := localEndings.Ends(host) || !strings.ContainsFunc(words.Extension(host), unicode.IsLetter)
	if err != nil || isMachine || publicHosts.Has(domain) {
		return false
	}
	r.add(source, Term{Kind: Affiliation, Text: domain})
	if label, _, _ := strings.Cut(domain, "."); len(label) >= shortestLabel && !IsNobody(label) {
		r.add(source, Term{Kind: Affiliation, Text: label, Of: domain})
	}
	return true
}

var (
	scpLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^/:]{2,}):([^/].*|/[^/].*)$`) })
	orcid   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4}-\d{4}-\d{4}-\d{3}[\dX]`) })
	inHome  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:/home/|/Users/|/~)([^/]+)`) })
)

// Link adds the account in the address of a repository or a personal page, and its host unless that is public.
func (r *Roster) Link(source, link string) {
	if id := orcid().FindString(link); id != "" {
		r.add(source, Term{Kind: Login, Text: id})
		return
	}
	if parts := scpLike().FindStringSubmatch(link); parts != nil {
		link = "ssh://" + parts[1] + "/" + parts[2]
	}
	if owner := inHome().FindStringSubmatch(link); owner != nil {
		r.Login(source, owner[1])
	}
	address, err := url.Parse(link)
	if err != nil || address.Host == "" {
		return
	}
	// Before the host of a web address there may be a token in the place of a login.
	if _, hasPassword := address.User.Password(); hasPassword || address.Scheme == "ssh" {
		r.Login(source, address.User.Username())
	}
	r.host(source, address.Hostname())
	steps := strings.FieldsFunc(address.Path, func(c rune) bool { return c == '/' })
	isForge := strings.Contains(address.Host, "git") || strings.HasSuffix(link, ".git") || publicHosts.Has(address.Host)
	if len(steps) > 2 && IsNobody(steps[0]) { // as in datasets/OWNER/NAME
		steps = steps[1:]
	}
	if len(steps) > 1 && isForge || len(steps) == 1 && address.Host == "github.com" {
		r.Login(source, strings.TrimPrefix(steps[0], "~"))
	}
}

// Affiliation adds an organisation, the institutions in its postal form, and the one word that tells each apart.
func (r *Roster) Affiliation(source, affiliation string) {
	if IsNobody(affiliation) {
		return
	}
	r.add(source, Term{Kind: Affiliation, Text: affiliation})
	isFirst := true
	for piece := range strings.FieldsFuncSeq(affiliation, func(c rune) bool { return strings.ContainsRune(",;()/", c) }) {
		parts := wordsOf(piece)
		if IsNobody(piece) || departments.HasAny(parts) || !isFirst && !organisations.HasAny(parts) {
			continue
		}
		isFirst = false
		telling := slices.DeleteFunc(strings.Fields(piece), func(word string) bool {
			return organisations.HasAll(wordsOf(word))
		})
		if len(telling) > 0 {
			r.add(source, Term{Kind: Affiliation, Text: piece})
		}
		if len(telling) == 1 {
			r.add(source, Term{Kind: Affiliation, Text: telling[0], Of: strings.TrimSpace(piece)})
		}
	}
}

// Organisation adds a name that may be a person's or an organisation's.
func (r *Roster) Organisation(source, name string) {
	const mostWordsOfName = 5
	parts := wordsOf(name)
	if len(parts) > 1 && organisations.HasAny(parts) || len(strings.Fields(name)) > mostWordsOfName {
		r.Affiliation(source, name)
	} else {
		r.Name(source, name)
	}
}

var signature = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^<>]*)<([^<>]*)>`) })

// Signatures adds each "Name <address>" of a line, and reports whether it has one.
func (r *Roster) Signatures(source, line string) bool {
	found := signature().FindAllStringSubmatch(line, -1)
	for _, person := range found {
		r.Person(source, strings.Trim(person[1], " \t,;\""), person[2])
	}
	return len(found) > 0
}

// Listed adds a line that the user wrote. It is searched for as it is, even if it looks like nobody's.
func (r *Roster) Listed(source, line string) {
	// An affiliation yields to whatever else the line is taken for.
	kind, isOneWord := Affiliation, !strings.ContainsFunc(line, unicode.IsSpace)
	switch {
	case r.Signatures(source, line):
		for _, person := range signature().FindAllStringSubmatch(line, -1) {
			r.add(source, Term{Kind: Name, Text: strings.Trim(person[1], " \t,;\""), listed: true})
			r.add(source, Term{Kind: Address, Text: person[2], listed: true})
		}
		return
	case isOneWord && strings.Contains(line, "://"):
		r.Link(source, line)
		_, line, _ = strings.Cut(line, "://")
		kind = Address
	case isOneWord && strings.LastIndexByte(line, '@') > 0:
		r.Address(source, line)
		kind = Address
	default:
		r.Organisation(source, strings.TrimPrefix(line, "@"))
		// One list may have "Ana Lund" and "Lund, Ana", or several names in a line.
		if pieces := strings.Split(line, ","); len(pieces) > 1 && !organisations.HasAny(wordsOf(line)) {
			for _, piece := range pieces {
				r.Name(source, piece)
			}
		}
	}
	r.add(source, Term{Kind: kind, Text: line, listed: true})
}
