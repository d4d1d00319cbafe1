package leak

import "bytes"

func urlTriggers() []trigger {
	return append(triggers((*scan).detectSignature, "signature=", "&sig=", "?sig="), trigger{"://", (*scan).detectUserInfo})
}

func isURL(c byte) bool {
	return c > ' ' && c < 0x7f && !isQuote(c) && c != '<' && c != '>' && c != '\\'
}

// detectUserInfo finds scheme://user:password@host, and a token in the place of the user.
func (s *scan) detectUserInfo(separator, from int) {
	if bytes.IndexByte(s.slice(from, from+512), '@') < 0 {
		return
	}
	// A slash or space that is escaped more deeply than the URL's own slashes is part of the password.
	width := func(i int) int { return s.decoded.End(i+1) - s.decoded.Start(i) }
	at := -1
	for i := from; i < min(from+512, len(s.text)); i++ {
		c := s.text[i]
		if c == '@' {
			at = i
		} else if (!isURL(c) || oneOf(c, "/?,|") || (at >= 0 && oneOf(c, "#;"))) &&
			(isQuote(c) || c < ' ' || width(i) <= width(separator+1)) {
			break
		}
	}
	if at < 0 || !isAlnum(s.at(separator-1)) {
		return
	}
	user, password, _ := bytes.Cut(s.text[from:at], []byte(":"))
	host := lowered(s.text[at+1 : s.forward(at+1, 128, isDomain)])
	switch {
	case host == "" && !oneOf(s.at(at+1), "[${"), !realLogin(user, password):
	case len(password) <= 1 || string(password) == "x-oauth-basic":
		// A Sentry address holds a public key, and a storage address the name of a container.
		if !containsAny(host, "sentry", ".core.windows.net") {
			s.report(URLPassword, "token in a URL", from, from+len(user))
		}
	case !reservedDomain(host) || chosenPassword(password):
		s.report(URLPassword, "password in a URL", at-len(password), at)
	}
}

// detectSignature finds the signature of a link that opens a private object to whoever has it.
func (s *scan) detectSignature(keyword, from int) {
	end := s.forward(from, 2048, func(c byte) bool { return isBase64(c) || isWord(c) || c == '~' })
	end = s.forward(end, 2, func(c byte) bool { return c == '=' })
	if end-from < 20 {
		return
	}
	url := lowered(s.text[s.backward(keyword, 2048, isURL):s.forward(end, 2048, isURL)])
	if containsAny(url, "?", "&") && opaque(s.text[from:end]) &&
		containsAny(url, "x-amz-", "x-goog-", "x-oss-", "x-tos-", "q-sign-", "expires=", "accesskeyid=", "key-pair-id=", "&se=", "?se=", "sv=") {
		s.report(SignedURL, "signature of a signed URL", from, end)
	}
}
