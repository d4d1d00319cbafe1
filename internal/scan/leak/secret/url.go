package secret

import (
	"bytes"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var (
	publicUserHosts = lists.List("hosts with a public user part")
	signedLinkParts = lists.List("parts of signed links")

	inUserInfo  = ascii.URL.Without("/?,|")
	inSignature = ascii.Word.With("+/~")
)

func urlTriggers() []detect.Trigger {
	return append(detect.On(detectSignature, "signature=", "&sig=", "?sig="), detect.On(detectUserInfo, "://")...)
}

// detectUserInfo finds scheme://user:password@host, and a token in the place of the user.
func detectUserInfo(t *detect.Text, separator, from int) {
	at := userInfoEnd(t, separator, from)
	if at < 0 || !t.Is(separator-1, ascii.Alnum) {
		return
	}
	user, password, _ := bytes.Cut(t.Bytes[from:at], []byte(":"))
	host := t.Folded(at+1, t.Forward(at+1, detect.LongestLine, ascii.Domain))
	hasHost := host != "" || t.OneOf(at+1, "[${")
	switch {
	case !hasHost || !realLogin(user, password):
	case isFormality(password):
		if !publicUserHosts.In(host) {
			t.Report(detect.URLPassword, "token in a URL", from, from+len(user))
		}
	case !words.ReservedDomain(host) || chosenPassword(password):
		t.Report(detect.URLPassword, "password in a URL", at-len(password), at)
	}
}

// userInfoEnd gives the last "@" before the URL's path, or -1.
func userInfoEnd(t *detect.Text, separator, from int) int {
	candidate := t.Slice(from, from+contextReach)
	if bytes.IndexByte(candidate, '@') < 0 {
		return -1
	}
	width := func(i int) int { return t.Decoded.End(i+1) - t.Decoded.Start(i) }
	at := -1
	for k, c := range candidate {
		if c == '@' {
			at = from + k
			continue
		}
		if inUserInfo[c] && (at < 0 || !ascii.OneOf(c, "#;")) {
			continue
		}
		// A slash or space that is escaped more deeply than the URL's own slashes is part of the password.
		if ascii.Quote[c] || c < ' ' || width(from+k) <= width(separator+1) {
			break
		}
	}
	return at
}

// detectSignature finds the signature of a link that opens a private object to whoever has it.
func detectSignature(t *detect.Text, keyword, from int) {
	end := t.Skip(t.Forward(from, detect.LongestValue, inSignature), ascii.Padding)
	if end-from < shortestSignature || !words.Opaque(t.Bytes[from:end]) {
		return
	}
	url := t.Bytes[t.Backward(keyword, detect.LongestValue, ascii.URL):t.Forward(end, detect.LongestValue, ascii.URL)]
	if bytes.ContainsAny(url, "?&") && signedLinkParts.In(ascii.Folded(url)) {
		t.Report(detect.SignedURL, "signature of a signed URL", from, end)
	}
}
