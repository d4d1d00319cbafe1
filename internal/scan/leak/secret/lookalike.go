package secret

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file tells the matches of a format that are keys from those that only look like one.

var (
	wordEndings   = lists.List("prefixes that words end in")
	publicFormats = lists.List("rules for public keys")
	hashNames     = lists.List("parts of the names of hashes")
	keyNames      = lists.List("parts of the names of keys")
)

// judge reports the match, which is placed from Bytes[base], unless it is a look-alike.
func (f *format) judge(t *detect.Text, base int, groups []int) bool {
	from, to := f.secretIn(groups)
	start, key := base+groups[0], detect.Span{From: base + from, To: base + to}
	secret := t.Of(key)
	body := secret
	if key.From == start {
		body = secret[min(f.fixedPrefix, len(secret)/2):]
		if !f.standsAlone(t, key) {
			return false
		}
	} else if !f.introduces(t, start, key) {
		return false
	}
	discarded := slices.ContainsFunc(f.discards, func(d discard) bool { return d(secret) })
	isProtein := len(secret) >= shortestProtein && ascii.Upper.All(secret)
	if discarded || isProtein || words.Placeholder(body) || words.Typed(body) || wordy(body) {
		return false
	}
	m := t.Report(f.rule(), strings.TrimSuffix(f.id, path.Ext(f.id)), key.From, key.To)
	if publicFormats.Has(f.id) {
		m.Excuse = detect.Public
	}
	if !t.InBinary(key.From, key.To) {
		m.To = t.Forward(key.To, detect.LongestLine, ascii.Alnum) // the key may be longer than its rule says
	}
	return true
}

func (f *format) rule() detect.Rule {
	switch {
	case strings.Contains(f.id, "webhook"):
		return detect.Webhook
	case strings.HasSuffix(f.id, "edit-link"):
		return detect.EditLink
	}
	return detect.ProviderKey
}

// wordy is lenient, since a key's prefix is good evidence already.
func wordy(body []byte) bool {
	// Capitals have no case to part them, so a random run passes for one word. Nobody puts a digit in it.
	innerDigit := ascii.Digit.Any(bytes.TrimRight(body, "0123456789"))
	if innerDigit && ascii.Alnum.All(body) && !ascii.Lower.Any(body) {
		return false
	}
	share := words.Share(body)
	broken := len(body) > shortestRandomPiece && words.LongestPiece(body) < shortestRandomPiece
	return share >= mostKeyWordShare || (broken && share >= mostBrokenKeyWordShare)
}

// introduces reports whether the text from start, which holds a provider's name, gives the key as a value.
func (f *format) introduces(t *detect.Text, start int, key detect.Span) bool {
	goesOn := t.Is(key.To, ascii.Alnum) || t.At(key.To) == '(' || (t.OneOf(key.To, "_-+/") && t.Is(key.To+1, ascii.Alnum))
	if (f.right && goesOn) || (f.left && t.Is(start-1, ascii.Alnum)) {
		return false
	}
	return f.own || f.rule() == detect.Webhook || namesKey(t.Bytes[start:key.From], t.Of(key))
}

// namesKey judges the words between a provider's name and a value. A model's name beside a hash,
// as in a table of results, is not a key.
func namesKey(name, value []byte) bool {
	text, parts := ascii.Folded(name), words.Of(name)
	switch {
	case hashNames.In(text):
		return false
	case keyNames.In(text):
		return true
	case aboutCredentials.HasAny(parts), settings.HasAny(parts), strings.Contains(text, ","):
		return false
	}
	return !hexOrDash.All(value) && words.Opaque(value)
}

// standsAlone decides whether a match is a key, or a piece of a longer word or of encoded data. No
// particular character is required beside it; the less telling its prefix, the less may touch it.
func (f *format) standsAlone(t *detect.Text, key detect.Span) bool {
	const shortestPlainPrefix = len("AKIA")
	prefix := t.Of(key)[:min(f.fixedPrefix, key.Len())]
	if len(prefix) >= tellingPrefix {
		return true
	}
	if inEncodedData(t, key) || t.Precedes(key.From, "sha256=") {
		return false
	}
	marked := !ascii.Alnum.All(prefix) // with a character that hex and base64 lack
	long := key.Len() >= shortestTouchedKey
	distinct := long && (marked || len(prefix) >= shortestPlainPrefix) && !ascii.Hex.All(t.Of(key))
	if distinct && t.InBinary(key.From, key.To) {
		afterWord := t.Is(key.From-2, ascii.Letter) && endsWord(t, key.From, prefix) // one letter may be a length
		return !afterWord && !inSymbol(t, key.From)
	}
	mayFollowLetters := marked && long && !endsWord(t, key.From, prefix)
	mayPrecedeLetters := marked && (!f.right || (key.Len() >= shortestFollowedKey && !t.Is(key.To, ascii.Hex)))
	return (mayFollowLetters || !t.Is(key.From-1, ascii.Alnum)) && (mayPrecedeLetters || !t.Is(key.To, ascii.Alnum))
}

// inEncodedData does not take two keys that stand side by side for base64.
func inEncodedData(t *detect.Text, key detect.Span) bool {
	around := t.EncodedAround(key.From, key.To)
	prefix := t.Slice(key.From, key.From+len("tvly-"))
	twin := !ascii.Alnum.All(prefix) && bytes.Contains(around, t.Slice(key.From, key.From+len("sk-")))
	return around != nil && !twin
}

// endsWord reports whether the prefix at from could be the end of the word before it.
func endsWord(t *detect.Text, from int, prefix []byte) bool {
	endsInSk := t.OneOf(from-1, "aiouAIOU") || t.Precedes(from, "de") // task, risk, kiosk, dusk, desk
	if ascii.HasPrefixFold(prefix, "sk") && !endsInSk {
		return false
	}
	return t.Is(from-1, ascii.Letter) && wordEndings.Has(ascii.Folded(prefix))
}

// inSymbol reports whether i lies within the mangled name of a C++ function or type.
func inSymbol(t *detect.Text, i int) bool {
	start := t.Backward(i, contextReach, ascii.Word)
	nested := t.OneOf(start, "ZN") && (t.Is(start+1, ascii.Digit) || t.Is(start+1, ascii.Upper))
	return start+len("_Z") < i && (nested || t.Follows(start, "_z"))
}
