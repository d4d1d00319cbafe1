package fix

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"pubcheck/internal/check/leaks"
	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

// changes gives what puts a stand-in in the place of a spot's value, in order.
func (n standIns) changes(t *text, spot leaks.Spot) []change {
	whole, value, found := t.locate(spot)
	switch spot.Rule {
	case detect.HomeFolder, detect.Login:
		return []change{t.replace(value, n.login.of(spot.Value))}
	case detect.Address:
		return n.address(t, spot.Value, value, found)
	case detect.Money:
		return []change{t.replaceNumber(value, "["+n.amount.of(spot.Value)+"]")}
	case detect.PrivateKey:
		if bytes.ContainsAny(t.raw[spot.From:spot.To], `"',`) {
			return t.replaceKeyLines(whole, spot.Value, n.secret.of(spot.Value))
		}
		value = whole
	}
	// A key may go on after the part that its format knows.
	for value.to < whole.to && ascii.Alnum[t.at(value.to)] {
		value.to++
	}
	if found && spot.Rule != detect.PrivateKey {
		spot.Value = string(t.Bytes[value.from:value.to])
	}
	if ascii.Digit.All(t.Bytes[value.from:value.to]) {
		return []change{t.replaceNumber(value, n.secret.of(spot.Value))}
	}
	return []change{t.replace(value, n.secret.of(spot.Value))}
}

// address numbers the two sides apart, so that counts by domain hold. The @ keeps its spelling.
func (n standIns) address(t *text, address string, value span, found bool) []change {
	at := strings.LastIndexByte(address, '@')
	if at < 0 { // it is spelled out, to get past harvesters
		return []change{t.replace(value, n.person.of(address)+"@"+n.site.of(address)+".example")}
	}
	local, domain := n.person.of(address[:at]), n.site.of(address[at+1:])+".example"
	if !found {
		return []change{t.replace(value, local+"@"+domain)}
	}
	at += value.from
	return []change{t.replace(span{value.from, at}, local), t.replace(span{at + 1, value.to}, domain)}
}

// afterKey ends at the value of a quoted key, and captures the quote as this level of nesting writes it.
var afterKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\\*"+|\\*'|&quot;|&#34;|%22)\s*(?::|%3[Aa])\s*$`)
})

// replaceNumber quotes the stand-in of a number that has no quotes, where the syntax needs them.
func (t *text) replaceNumber(value span, with string) change {
	c := t.replace(value, with)
	quote := ""
	line := t.lineBefore(value.from)
	isAssigned := strings.HasSuffix(strings.TrimSpace(line), "=") || strings.HasSuffix(strings.TrimSpace(line), ":")
	inString := strings.Count(line, `"`)%2 == 1 || strings.Count(line, `'`)%2 == 1
	if key := afterKey().FindSubmatch(t.raw[max(0, c.from-detect.LongestName):c.from]); key != nil {
		quote = string(key[1])
	} else if isAssigned && !inString && t.is(".toml", ".yaml", ".yml", ".py", ".js", ".ts", ".r", ".jl", ".json5") {
		quote = `"`
	}
	c.with = quote + with + quote
	return c
}

// replaceKeyLines replaces each line of a private key by itself, since strings or rows end between them.
func (t *text) replaceKeyLines(whole span, material, with string) (changes []change) {
	const shortestLine = 2
	for i := whole.from; i < whole.to; i++ {
		run := t.Bytes[i : i+ascii.Base64.Prefix(t.Bytes[i:whole.to])]
		if rest, found := strings.CutPrefix(material, string(run)); found && len(run) >= shortestLine {
			changes, material = append(changes, t.replace(span{i, i + len(run)}, with)), rest
		}
		i += len(run)
	}
	if material != "" { // the value is not made of lines of base64
		return []change{t.replace(whole, with)}
	}
	return changes
}

// inBase64 encodes a run again with stand-ins for the spots in it, if it is one line that holds text.
func (n standIns) inBase64(t *text, spots []leaks.Spot) []change {
	whole, _, _ := t.locate(spots[0])
	if t.at(whole.from-1) == '.' || t.at(whole.to) == '.' && ascii.Word[t.at(whole.to+1)] {
		return nil // the token would lose its signature
	}
	// The run may start with the folders of a URL, or a name.
	for start := whole.from; start <= min(t.decoded(spots[0].At), whole.from+detect.LongestLine); start++ {
		if start > whole.from && ascii.Alnum[t.at(start-1)] {
			continue
		}
		plain, encoding := decodeText(string(t.Bytes[start:whole.to]))
		if encoding == nil || hasLengths(plain) {
			continue
		}
		changes := n.inDecoded(plain, spots, func(spot leaks.Spot) int { return (t.decoded(spot.At) - start) * 3 / 4 })
		if changes == nil {
			continue
		}
		encoded := encoding.EncodeToString(apply(nil, plain, 0, len(plain), changes))
		if bytes.Contains(t.raw[spots[0].From:spots[0].To], []byte("%")) {
			encoded = url.QueryEscape(encoded)
		}
		return []change{t.replace(span{start, whole.to}, encoded)}
	}
	return nil
}

// decodeText gives the text in a run, and the encoding that gives the run back, or nil.
func decodeText(run string) ([]byte, *base64.Encoding) {
	for _, encoding := range []*base64.Encoding{
		base64.StdEncoding, base64.URLEncoding, base64.RawStdEncoding, base64.RawURLEncoding,
	} {
		plain, err := encoding.DecodeString(run)
		if err == nil && utf8.Valid(plain) && bytes.IndexByte(plain, 0) < 0 && encoding.EncodeToString(plain) == run {
			return plain, encoding
		}
	}
	return nil, nil
}

// inDecoded gives the changes for spots that start about where place says, or nil if one is not there.
func (n standIns) inDecoded(plain []byte, spots []leaks.Spot, place func(leaks.Spot) int) (changes []change) {
	inner, done := newText(""), 0
	inner.reset(plain)
	for _, spot := range spots {
		from := max(done, inner.decoded(place(spot)-1))
		at := bytes.Index(inner.Bytes[from:], []byte(spot.Value))
		if at < 0 {
			return nil
		}
		done = from + at + len(spot.Value)
		spot.From, spot.To = inner.Start(from+at), inner.End(done)
		changes = append(changes, n.changes(inner, spot)...)
	}
	return changes
}
