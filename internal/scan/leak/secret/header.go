package secret

import (
	"bytes"
	"encoding/base64"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/home"
	"pubcheck/internal/scan/leak/words"
)

var (
	sessionCookies   = lists.List("parts of the names of session cookies")
	placeholderWords = lists.List("parts of placeholders for a password")

	afterBearer     = ascii.Blank.Or(ascii.Quote).With("+")
	afterCookie     = ascii.Quote.With(": [")
	inCookieName    = ascii.Word.With(".")
	inCookie        = ascii.Unquoted.Without(";")
	inPlainPassword = ascii.Word.With("!#@.")
	inUserName      = ascii.Unquoted.Or(ascii.High)
	printable       = ascii.Visible.With(" ")
)

func headerTriggers() []detect.Trigger {
	return []detect.Trigger{
		{Keyword: "bearer", Detect: detectBearer},
		{Keyword: "basic ", Detect: detectBasic},
		{Keyword: "cookie", Detect: detectCookies},
		{Keyword: "auth=(", Detect: detectLoginPair},
		{Keyword: "basicauth(", Detect: detectLoginPair},
	}
}

func detectBearer(t *detect.Text, _, to int) {
	from := t.Skip(to, afterBearer)
	if from == to || t.Is(to, ascii.Quote) {
		return
	}
	if end := tokenEnd(t, from); words.Opaque(t.Bytes[from:end]) && !cutShort(t, end) {
		t.Report(detect.AuthHeader, "Bearer token", from, end)
	}
}

func detectBasic(t *detect.Text, _, from int) {
	end := t.Forward(from, detect.LongestValue, ascii.Base64)
	if end-from < shortestPassword {
		return
	}
	pair, err := base64.RawStdEncoding.AppendDecode(nil, t.Bytes[from:end])
	if err == nil && printable.All(pair) && realPair(pair) {
		t.Report(detect.AuthHeader, "Basic credentials", from, t.Skip(end, ascii.Padding))
	}
}

// realPair judges "user:password".
func realPair(pair []byte) bool {
	user, password, found := bytes.Cut(pair, []byte(":"))
	return found && realLogin(user, password)
}

// isFormality knows the password of a service that takes a key in the place of the user's name.
func isFormality(password []byte) bool {
	return len(password) <= 1 || string(password) == "x-oauth-basic"
}

// realLogin judges a user name and password that stand where only credentials do. There even a
// password of plain words counts, unless it is one that manuals use.
func realLogin(user, password []byte) bool {
	switch {
	case isFormality(password):
		return len(user) >= shortestKeyAsUser && words.Opaque(user)
	case chosenPassword(password):
		return true
	case len(password) < shortestPlainPassword, !inPlainPassword.All(password), !ascii.Lower.Any(password):
		return false
	case bytes.EqualFold(user, password), home.IsStandIn(string(user)), words.Placeholder(password):
		return false
	}
	text := ascii.Folded(password)
	return !stockPasswords.HasAny(words.Of(password)) && !placeholderWords.In(text) && !stockParts.In(text)
}

// detectLoginPair finds ("user", "password") as HTTP libraries take it.
func detectLoginPair(t *detect.Text, _, open int) {
	comma := t.Forward(open+1, detect.LongestLine, inUserName) + 1
	quote := t.SkipOne(comma+1, ascii.Blank)
	if !t.Is(open, ascii.Quote) || t.At(comma) != ',' || !t.Is(quote, ascii.Quote) {
		return
	}
	if password := passwordCredential.valueAt(t, quote+1); chosenPassword(t.Of(password)) {
		t.Report(detect.AuthHeader, "Basic credentials", password.From, password.To)
	}
}

// detectCookies reports the session cookies of a Cookie or Set-Cookie header.
func detectCookies(t *detect.Text, _, to int) {
	const mostCookies = 32
	i := t.Skip(to, afterCookie)
	if !bytes.Contains(t.Bytes[to:i], []byte(":")) {
		return
	}
	for range mostCookies {
		equals := t.Skip(i, inCookieName)
		if t.At(equals) != '=' {
			return
		}
		end := t.Forward(equals+1, detect.LongestValue, inCookie)
		if sessionCookies.In(t.Folded(i, equals)) && words.Opaque(t.Bytes[equals+1:end]) {
			t.Report(detect.AuthHeader, "session cookie", equals+1, end)
		}
		if t.At(end) != ';' {
			return
		}
		i = t.Skip(end+1, ascii.Blank)
	}
}
