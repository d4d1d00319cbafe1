package leak

import (
	"bytes"
	"path"
	"strings"

	"golang.org/x/net/publicsuffix"
)

func emailTriggers() []trigger {
	return triggers((*scan).detectSpelledAddress, "[at]", "(at)", "{at}", "＠")
}

func isLocal(c byte) bool  { return isWord(c) || c == '.' || c == '+' || c == '%' }
func isDomain(c byte) bool { return isAlnum(c) || c == '.' || c == '-' }

func (s *scan) findAddresses() {
	for at := 0; ; at++ {
		next := bytes.IndexByte(s.text[at:], '@')
		if next < 0 {
			return
		}
		if at += next; isLocal(s.at(at-1)) && isDomain(s.at(at+1)) {
			s.detectAddress(at)
		} else if s.at(at-1) == '}' {
			s.detectAddressGroup(at)
		}
	}
}

func (s *scan) detectAddress(at int) {
	from, to := s.backward(at, 128, isLocal), s.forward(at+1, 255, isDomain)
	if s.EveryAddress {
		if length := anyDomain(s.text[at+1 : to]); length > 0 {
			s.report(Address, "e-mail address", from, at+1+length)
		}
		return
	}
	if dots := bytes.LastIndex(s.text[from:at], []byte("..")); dots >= 0 {
		from += dots
	}
	for from < at && !isAlnum(s.text[from]) {
		from++
	}
	if from == at || bytes.IndexByte(s.text[at:to], '.') < 0 {
		return
	}
	binary := s.inBinary(from, to)
	to = at + 1 + mailDomain(s.text[at+1:to], binary)
	if to == at+1 {
		return
	}
	local, domain := lowered(s.text[from:at]), lowered(s.text[at+1:to])
	if binary && byChance(s.text[from:at], s.text[at+1:to]) {
		return
	}
	if !reachesNoOne(local, domain) && !s.looksLikeCode(from, to, local, domain) && !s.givenOnPurpose(from) {
		s.report(Address, "e-mail address", from, to)
	}
}

// detectAddressGroup finds {ana,ben}@host, as papers list their authors.
func (s *scan) detectAddressGroup(at int) {
	from := s.backward(at-1, 256, func(c byte) bool { return isLocal(c) || c == ',' || c == ' ' })
	to := at + 1 + mailDomain(s.text[at+1:s.forward(at+1, 255, isDomain)], false)
	first, _, several := bytes.Cut(s.text[from:at], []byte(","))
	if several && s.at(from-1) == '{' && to > at+1 && !reachesNoOne(lowered(first), lowered(s.text[at+1:to])) && !s.givenOnPurpose(from) {
		s.report(Address, "e-mail address", from-1, to)
	}
}

// anyDomain is the length of the longest start of text with two labels or more, the last of letters.
func anyDomain(text []byte) int {
	length := 0
	for i := 1; i < len(text) && text[0] != '.'; i++ {
		if text[i] != '.' {
			continue
		}
		if text[i-1] == '.' {
			break
		}
		end := i + 1
		for end < len(text) && isLetter(text[end]) {
			end++
		}
		if end-i > 2 {
			length = end
		}
	}
	return length
}

// mailDomain is the length of the longest start of text that ends in a top-level domain, or 0.
// The next sentence may follow without a space, and in binary data the next field.
func mailDomain(text []byte, binary bool) int {
	for end := anyDomain(text); end > 0; {
		dot := bytes.LastIndexByte(text[:end], '.')
		last := text[dot+1 : end]
		name := lowered(last)
		oneCase := all(last, isLower) || (all(last, isUpper) && !has(text[:dot], isLower)) || classicDomains.has(name)
		if _, listed := publicsuffix.PublicSuffix("a." + name); listed && oneCase && (end == len(text) || !isDigit(text[end]) || binary) {
			return end
		}
		if len(last) >= 3 && classicDomains.has(string(last[:3])) && (binary || len(last) == 3 || isUpper(last[3])) {
			return dot + 4
		}
		if binary && len(last) == 3 && last[2] == 'q' { // an opcode of a pickle follows a country's domain
			return mailDomain(text[:end-1], binary)
		}
		// A file may be named after an address, but "a@b.c.json" and "a@b.c.test" are none.
		if all(last, isLower) && (reservedDomain(name) || fileExtensions.has(name) && dot < len("uni.de")) {
			return 0
		}
		end = anyDomain(text[:dot])
	}
	return 0
}

var (
	classicDomains = vocabulary{words: `com org net edu gov mil`}
	// usualDomains are the longer top-level domains that are seldom the name of a method or a file.
	usualDomains = vocabulary{words: `info biz dev app xyz tech email online site cloud science name pro top vip club mail
		academy university institute institut lab labs studio agency systems solutions digital space ninja cat eus asia int`}
	stockLocals = vocabulary{words: `you your yourname youremail your.name your_name your-name your.email your_email your-email
		user username name email e-mail someone somebody foo bar test example me nobody xxx xxxx firstname.lastname
		first.last firstname name.surname john.doe jane.doe johndoe janedoe jdoe git hg svn anonymous mailer-daemon`}
	stockDomains = vocabulary{words: `example domain yourdomain your-domain mydomain my-domain yourcompany your-company mycompany
		company institution organization organisation yoursite mysite host hostname somewhere server foo bar baz test acme xxx xxxx sample address anonymous redacted`}
	codeWords = vocabulary{words: `self np torch this data meta value values input inputs weight weights`}
	metrics   = vocabulary{words: `ndcg dcg recall precision map mrr pass hit hits acc accuracy success top p r f1 ap ar err rbp maj avg best cons`}
)

func reservedDomain(domain string) bool {
	switch domain[strings.LastIndexByte(domain, '.')+1:] {
	case "example", "test", "invalid", "localhost", "local", "localdomain", "internal", "arpa":
		return true
	}
	return strings.Contains("."+domain, ".example.")
}

func reachesNoOne(local, domain string) bool {
	if containsAny(local+"@"+domain, "noreply", "no-reply", "no_reply", "no.reply", "notreply", "not-reply", "not_reply", "not.reply") {
		return true
	}
	site, _ := publicsuffix.EffectiveTLDPlusOne(domain) // a domain that is only a suffix has no site to judge
	owner, _, _ := strings.Cut(site, ".")
	switch site {
	case "openssh.com", "openssh.co", "libssh.org", "gserviceaccount.com", "sentry.io", "amazonses.com":
		return true // the names of algorithms and of machines
	}
	if site == "googlegroups.com" || strings.HasPrefix(domain, "lists.") || domain == "vger.kernel.org" {
		return true // public mailing lists
	}
	// "me" at a person's own domain is a real address.
	return reservedDomain(domain) || stockDomains.has(owner) || (stockLocals.has(local) && local != "me") ||
		strings.HasSuffix(local, "xxx") || strings.HasSuffix(local, ".git") || (domain == "github.com" && (local == "action" || local == "actions" || local == "support" || local == "notifications"))
}

// byChance is strict, since compressed or numeric data holds every short shape.
func byChance(local, domain []byte) bool {
	dot := bytes.LastIndexByte(domain, '.')
	classic := classicDomains.has(string(domain[dot+1:]))
	return has(domain, isUpper) || len(local) < 3 || dot < 2 || (!classic && (dot < 4 || len(local)+dot < 10))
}

// looksLikeCode knows metrics, matrix products, versions, file names, logins and message ids.
func (s *scan) looksLikeCode(from, to int, local, domain string) bool {
	first, _, _ := strings.Cut(domain, ".")
	last := domain[strings.LastIndexByte(domain, '.')+1:]
	next := s.at(to)
	if !classicDomains.has(last) {
		twoLabels := len(first)+1+len(last) == len(domain)
		switch {
		case (oneOf(next, "([=") || next == '_' && isAlnum(s.at(to+1))) && !containsAny(domain, "-", ".edu.", ".com.", ".ac."):
			return true
		case metrics.has(local), len(first) == 1 && twoLabels && (last != "ai" || len(local) < 3):
			return true
		case codeWords.has(first) || local == "this" || last == "data", len(last) > 2 && !usualDomains.has(last) && (len(local) < 3 || len(first) < 5):
			return true
		case twoLabels && fileExtensions.has(last) && last != "rs" && last != "cc" && (last != "pt" || len(first) < 2 || strings.ContainsAny(first, "0123456789") || first == "best"):
			return true
		case isDigit(first[0]) && (len(first) <= 2 || fileExtensions.has(last)), first[0] == 'v' && len(first) > 1 && isDigit(first[1]):
			return true
		}
	}
	// A module's path, but not an address in the path of a URL, nor a list of addresses.
	if rest := s.text[to:s.forward(to, 64, isURL)]; next == '/' && len(rest) > 1 && s.at(from-1) != '/' && !bytes.Contains(rest, []byte("@")) {
		return true
	}
	if first[0] == '-' || len(local)+len(first) == 2 {
		return true
	}
	// A remote folder, a handle such as @name@host, and a message id that starts with its time.
	if stamp := s.forward(from, 12, isDigit); next == ':' && oneOf(s.at(to+1), "/~") || s.at(from-1) == '@' && !isLocal(s.at(from-2)) ||
		stamp == from+12 && strings.Contains(local, ".") {
		return true
	}
	word := s.text[s.backward(from, 256, isURL):from]
	if _, rest, found := bytes.Cut(word, []byte("://")); found && !bytes.ContainsAny(rest, "/?,;|") {
		return true
	}
	line := lowered(s.lineBefore(from, 80))
	return containsAny(line, "message-id", "in-reply-to", "references: <", "msgid", "/message-id/") || strings.HasSuffix(line, "ssh ") ||
		(len(local) > 24 && opaque(s.text[from:from+len(local)]))
}

var (
	creditFiles = vocabulary{words: `citation license licence licenses copying copyright authors author contributors maintainers
		notice credits thanks patents codeowners mailmap codemeta zenodo unlicense security code_of_conduct conduct contributing`}
	manifests = vocabulary{words: `package.json package-lock.json composer.json composer.lock bower.json pyproject.toml setup.py
		setup.cfg cargo.toml cargo.toml.orig description pkg-info metadata pom.xml pubspec.yaml chart.yaml project.toml
		package.xml package.yaml datapackage.json control meta.yml meta.json .gemspec .cabal .nuspec .podspec .cff`}
)

// givenOnPurpose knows the places where authors sign their work.
func (s *scan) givenOnPurpose(from int) bool {
	line := lowered(s.lineBefore(from, 160))
	if containsAny(line, "copyright", "(c) ", "©", "__author", "__email__", "__maintainer", "@author") && !strings.Contains(line, `":`) {
		return true
	}
	if s.Commit && containsAny(line, "-by:", "cc:") {
		return true
	}
	file := strings.ToLower(s.File[strings.LastIndexAny(s.File, "/!")+1:])
	if manifests.has(file) || manifests.has(path.Ext(file)) {
		before := lowered(s.slice(from-2048, from))
		return path.Ext(file) == ".cff" || path.Ext(file) == ".gemspec" || (file != "meta.json" && containsAny(before, "author", "maintainer", "contributor", "developer"))
	}
	stem, _, _ := strings.Cut(strings.TrimPrefix(file, "."), ".")
	stem, _, _ = strings.Cut(stem, "-")
	// A table called authors.csv is data about people.
	data := containsAny(file, ".csv", ".tsv", ".jsonl", ".parquet", ".log") || (path.Ext(file) == ".json" && stem != "codemeta" && stem != "zenodo")
	return (creditFiles.has(stem) || strings.HasPrefix(stem, "license_") || strings.HasPrefix(stem, "copying_")) && !data
}

// detectSpelledAddress finds an address that is written to get past harvesters.
func (s *scan) detectSpelledAddress(at, after int) {
	localEnd := s.backward(at, 1, isBlank)
	from := s.backward(localEnd, 64, isLocal)
	var domain []byte
	to := s.forward(after, 1, isBlank)
	for range 6 {
		end := s.forward(to, 64, isDomain)
		domain, to = append(domain, s.text[to:end]...), end
		dot := s.forward(end, 1, isBlank)
		if !s.follows(dot, "[dot]") && !s.follows(dot, "(dot)") && !s.follows(dot, "{dot}") {
			break
		}
		domain, to = append(domain, '.'), s.forward(dot+len("[dot]"), 1, isBlank)
	}
	name := strings.TrimRight(lowered(domain), ".")
	local := lowered(s.text[from:localEnd])
	if len(local) < 2 || name == "" || mailDomain([]byte(name), false) != len(name) {
		return
	}
	to -= len(domain) - len(name)
	if s.EveryAddress || (!reachesNoOne(local, name) && !s.looksLikeCode(from, to, local, name) && !s.givenOnPurpose(from)) {
		s.report(Address, "e-mail address", from, to)
	}
}
