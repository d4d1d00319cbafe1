// Package email finds e-mail addresses, and tells a person's from a role's and from an author's signature.
package email

import (
	"bytes"
	_ "embed" // for the lists
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

//go:embed words.txt
var lists words.File

var (
	classicDomains = lists.List("classic top-level domains")
	spelledDots    = lists.List("spellings of the dot")

	inLocal      = ascii.Word.With(".+%")
	endsLocal    = inLocal.Or(ascii.High)
	startsDomain = ascii.Alnum.Or(ascii.High)
	inGroup      = inLocal.With(", \\")
)

const kind = "e-mail address"

// Detector returns the detector of addresses.
func Detector() detect.Detector {
	return detect.Detector{
		Triggers: detect.On(detectSpelled, lists.List("spellings of the at sign").Entries()...),
		Sweep: func(t *detect.Text) {
			for at := range t.Each('@') {
				if t.At(at-1) == '}' {
					detectGroup(t, at)
				} else {
					detectAddress(t, at)
				}
			}
		},
	}
}

// address is a candidate in a text.
type address struct {
	*detect.Text
	detect.Span
	local, domain string // in lower case
	site          string // the part of the domain that somebody registered, if any
}

func report(t *detect.Text, place detect.Span, local, domain string) {
	site, _ := publicsuffix.EffectiveTLDPlusOne(domain) // a domain that is only a suffix has no site to judge
	a := &address{t, place, local, domain, site}
	if !a.EveryAddress && (a.reachesNoOne() || a.looksLikeCode() || a.isCredit()) {
		return
	}
	m := a.Report(detect.Address, kind, a.From, a.To)
	switch {
	case genreOf(t) == installed:
		m.Excuse = detect.Packaged
	case a.isSignature():
		m.Excuse = detect.Signature
	case a.looksMadeUp():
		m.Excuse = detect.MadeUp
	case a.isRole():
		m.Excuse = detect.Role
	}
}

func detectAddress(t *detect.Text, at int) {
	if !t.Is(at+1, startsDomain) || !t.Is(at-1, endsLocal) {
		return
	}
	from, to := t.Backward(at, detect.LongestLine, inLocal), t.Forward(at+1, detect.LongestLine, ascii.Domain)
	if next, _ := utf8.DecodeRune(t.Slice(to, to+utf8.UTFMax)); !isLetter(next) && bytes.IndexByte(t.Bytes[at:to], '.') < 0 {
		return
	}
	binary := t.InBinary(from, to)
	if !binary {
		from, to = widenLocal(t, from, at), widenDomain(t, at, to)
	}
	length := anyDomain(t.Bytes[at+1 : to])
	if !t.EveryAddress {
		from, length = trimLocal(t, from, at), mailDomain(t.Bytes[at+1:to], binary)
	}
	to = at + 1 + length
	if from == at || length == 0 || (binary && !t.EveryAddress && byChance(t.Bytes[from:at], t.Bytes[at+1:to])) {
		return
	}
	report(t, detect.Span{From: from, To: to}, t.Folded(from, at), t.Folded(at+1, to))
}

// trimLocal drops an ellipsis, and the punctuation that cannot start an address.
func trimLocal(t *detect.Text, from, at int) int {
	from += max(0, bytes.LastIndex(t.Bytes[from:at], []byte("..")))
	for from < at && !t.Is(from, ascii.Alnum) && !t.Is(from, ascii.High) {
		from++
	}
	return from
}

func isLetter(r rune) bool { return r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)) }

// widenLocal takes in the letters outside ASCII. Those of a script without spaces are a sentence,
// unless a few of them are all of the local part.
func widenLocal(t *detect.Text, from, at int) int {
	unspaced := 0
	start := from
	for at-start < detect.LongestName {
		r, size := utf8.DecodeLastRune(t.Bytes[:start])
		if !isLetter(r) || (detect.Unspaced(r) && from < at) {
			break
		}
		start -= size
		if detect.Unspaced(r) {
			unspaced++
		} else {
			start = t.SkipBack(start, inLocal)
		}
	}
	if unspaced > longestUnspacedLocal {
		return from
	}
	return start
}

// widenDomain takes in the letters outside ASCII. Those of a script without spaces count only as whole labels.
func widenDomain(t *detect.Text, at, to int) int {
	for to-at < detect.LongestLine {
		r, size := utf8.DecodeRune(t.Slice(to, to+utf8.UTFMax))
		if !isLetter(r) || (detect.Unspaced(r) && t.Is(to-1, ascii.Word)) {
			break
		}
		to = t.Skip(to+size, ascii.Domain)
	}
	return to
}

// detectGroup finds {ana,ben}@host, as papers list their authors.
func detectGroup(t *detect.Text, at int) {
	from := t.Backward(at-1, detect.LongestLine, inGroup)
	length := mailDomain(t.Bytes[at+1:t.Forward(at+1, detect.LongestLine, ascii.Domain)], false)
	first, _, several := bytes.Cut(t.Bytes[from:at], []byte(","))
	if several && t.At(from-1) == '{' && length > 0 {
		to := at + 1 + length
		report(t, detect.Span{From: from - 1, To: to}, ascii.Folded(first), t.Folded(at+1, to))
	}
}

// detectSpelled finds an address that is written to get past harvesters.
func detectSpelled(t *detect.Text, at, after int) {
	localEnd := t.Backward(at, 1, ascii.Blank)
	from, to := t.SkipBack(localEnd, inLocal), t.SkipOne(after, ascii.Blank)
	var written []byte
	for len(written) < detect.LongestLine {
		end := t.Skip(to, ascii.Domain)
		written, to = append(written, t.Bytes[to:end]...), end
		dot := t.SkipOne(end, ascii.Blank)
		if !spelledDots.Has(t.Folded(dot, dot+len("[dot]"))) {
			break
		}
		written, to = append(written, '.'), t.SkipOne(dot+len("[dot]"), ascii.Blank)
	}
	domain := strings.TrimRight(ascii.Folded(written), ".")
	if localEnd-from > 1 && domain != "" && mailDomain([]byte(domain), false) == len(domain) {
		report(t, detect.Span{From: from, To: to - (len(written) - len(domain))}, t.Folded(from, localEnd), domain)
	}
}

var inLastLabel = ascii.Letter.Or(ascii.High)

// anyDomain is the length of the longest start of text with two labels or more, the last of letters.
func anyDomain(text []byte) int {
	length := 0
	for i, c := range text {
		if c != '.' {
			continue
		}
		if i == 0 || text[i-1] == '.' {
			break
		}
		if letters := inLastLabel.Prefix(text[i+1:]); letters > 1 {
			length = i + 1 + letters
		}
	}
	return length
}

// mailDomain is the length of the longest start of text that ends in a top-level domain, or 0.
// The next sentence may follow without a space, and in binary data the next field.
func mailDomain(text []byte, binary bool) int {
	const classic = len("com")
	for end := anyDomain(text); end > 0; {
		dot := bytes.LastIndexByte(text[:end], '.')
		last := text[dot+1 : end]
		digitFollows := end < len(text) && ascii.Digit[text[end]]
		if isTopLevel(last, text[:dot]) && (binary || !digitFollows) {
			return end
		}
		if len(last) >= classic && classicDomains.Has(string(last[:classic])) {
			if binary || len(last) == classic || !ascii.Lower[last[classic]] {
				return dot + 1 + classic
			}
		}
		if binary && len(last) == len("deq") && text[end-1] == 'q' { // an opcode of a pickle follows a country's domain
			return mailDomain(text[:end-1], binary)
		}
		// A file may be named after an address, but "a@b.c.json" and "a@b.c.test" are none.
		isFile := words.FileExtensions.Has(string(last)) && dot < len("uni.de")
		if isFile || words.ReservedDomain(string(last)) {
			return 0
		}
		end = anyDomain(text[:dot])
	}
	return 0
}

// isTopLevel wants the case of the rest of the domain, since a capital starts the next sentence.
func isTopLevel(label, rest []byte) bool {
	name := strings.ToLower(string(label))
	allCapitals := ascii.Upper.All(label) && !ascii.Lower.Any(rest)
	if name != string(label) && !allCapitals && !classicDomains.Has(name) {
		return false
	}
	if ascii.High.Any(label) {
		name, _ = idna.Punycode.ToASCII(name) // what cannot be encoded is in no list
	}
	_, listed := publicsuffix.PublicSuffix("a." + name)
	return listed
}

// byChance is strict, since compressed or numeric data holds every short shape.
func byChance(local, domain []byte) bool {
	dot := bytes.LastIndexByte(domain, '.')
	if ascii.Upper.Any(domain) || len(local) < shortestBinaryLocal || dot <= 1 {
		return true
	}
	short := dot < shortestBinaryDomain || len(local)+dot < shortestBinaryAddress
	return short && !classicDomains.Has(string(domain[dot+1:]))
}
