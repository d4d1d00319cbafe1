package leak

import (
	"bytes"
	"encoding/base64"
)

func headerTriggers() []trigger {
	return []trigger{
		{"bearer", (*scan).detectBearer}, {"basic ", (*scan).detectBasic},
		{"cookie", (*scan).detectCookies}, {"curl ", (*scan).detectCurlUser},
		{"auth=(", (*scan).detectLoginPair}, {"basicauth(", (*scan).detectLoginPair},
		{":5432:", (*scan).detectPgpass}, {":*:", (*scan).detectPgpass}, {"mysql -", (*scan).detectMySQLOption}, {"mysqldump -", (*scan).detectMySQLOption},
		{`client("`, (*scan).detectClientArgument}, {"client('", (*scan).detectClientArgument},
		{" login -", (*scan).detectLoginOption}, {"sshpass -", (*scan).detectLoginOption},
	}
}

func (s *scan) detectBearer(_, to int) {
	from := s.forward(to, 8, func(c byte) bool { return isBlank(c) || isQuote(c) || c == '+' })
	if from == to || isQuote(s.text[to]) {
		return
	}
	if end := s.tokenEnd(from); opaque(s.text[from:end]) && !s.masked(end) {
		s.report(AuthHeader, "Bearer token", from, end)
	}
}

func (s *scan) detectBasic(_, from int) {
	end := s.forward(from, 1024, isBase64)
	if end-from < 11 {
		return
	}
	pair, err := base64.RawStdEncoding.AppendDecode(nil, s.text[from:end])
	if err != nil || has(pair, func(c byte) bool { return c < ' ' || c > '~' }) {
		return
	}
	if user, password, found := bytes.Cut(pair, []byte(":")); found && realLogin(user, password) {
		s.report(AuthHeader, "Basic credentials", from, s.forward(end, 2, func(c byte) bool { return c == '=' }))
	}
}

// realLogin judges a user name and password that stand where only credentials do. Some services
// take a key in the place of the name.
func realLogin(user, password []byte) bool {
	if len(password) <= 1 || string(password) == "x-oauth-basic" {
		return len(user) >= 20 && opaque(user)
	}
	if chosenPassword(password) {
		return true
	}
	// Here even a password of plain words counts, unless it is one that manuals use.
	words := wordsOf(password)
	return len(password) >= 10 && all(password, func(c byte) bool { return isWord(c) || oneOf(c, "!#@.") }) && has(password, isLower) &&
		!bytes.EqualFold(user, password) && !placeholder(password) && !stockPasswords.hasAny(words) && !standIn(user) &&
		!containsAny(lowered(password), "pass", "secret", "token", "key")
}

// detectLoginPair finds ("user", "password") as HTTP libraries take it.
func (s *scan) detectLoginPair(_, open int) {
	inString := func(c byte) bool { return c > ' ' && !isQuote(c) }
	userEnd := s.forward(open+1, 128, inString)
	from := s.forward(userEnd+2, 1, isBlank) + 1
	if !isQuote(s.at(open)) || s.at(userEnd+1) != ',' || !isQuote(s.at(from-1)) {
		return
	}
	if to := s.forward(from, 256, inString); chosenPassword(s.text[from:to]) {
		s.report(AuthHeader, "Basic credentials", from, to)
	}
}

// detectCookies reports the session cookies of a Cookie or Set-Cookie header.
func (s *scan) detectCookies(_, to int) {
	i := s.forward(to, 6, func(c byte) bool { return isQuote(c) || oneOf(c, ": [") })
	if !bytes.Contains(s.text[to:i], []byte(":")) {
		return
	}
	for range 32 {
		nameEnd := s.forward(i, 64, func(c byte) bool { return isWord(c) || c == '.' })
		if s.at(nameEnd) != '=' {
			return
		}
		end := s.forward(nameEnd+1, 2048, func(c byte) bool { return c > ' ' && c < 0x7f && c != ';' && !isQuote(c) })
		if containsAny(lowered(s.text[i:nameEnd]), "sess", "auth", "token", "sid", "login") && opaque(s.text[nameEnd+1:end]) {
			s.report(AuthHeader, "session cookie", nameEnd+1, end)
		}
		if s.at(end) != ';' {
			return
		}
		i = s.forward(end+1, 2, isBlank)
	}
}

func (s *scan) detectCurlUser(_, to int) {
	command := s.slice(to-1, to+400)
	if next := bytes.Index(command, []byte("curl ")); next >= 0 {
		command = command[:next]
	}
	for _, option := range [...]string{" -u", " --user"} {
		at := bytes.Index(command, []byte(option))
		if at < 0 {
			continue
		}
		from := s.forward(to-1+at+len(option), 3, func(c byte) bool { return c == ' ' || c == '=' || isQuote(c) })
		end := s.forward(from, 256, func(c byte) bool { return c > ' ' && !isQuote(c) })
		if user, password, found := bytes.Cut(s.text[from:end], []byte(":")); found && realLogin(user, password) {
			s.report(AuthHeader, "password given to curl", from, end)
		}
	}
}

// detectLoginOption finds the "-p" of docker login, az login and the like.
func (s *scan) detectLoginOption(_, to int) {
	at := bytes.Index(s.lineAfter(to-2, 160), []byte(" -p "))
	if at < 0 {
		return
	}
	from := s.forward(to+2+at, 1, isQuote)
	if end := s.valueEnd(from, passwordCredential); chosenPassword(s.text[from:end]) {
		s.report(NamedSecret, "password given to a login command", from, end)
	}
}

// detectMySQLOption finds the password that touches its "-p".
func (s *scan) detectMySQLOption(_, to int) {
	at := bytes.Index(s.lineAfter(to-2, 160), []byte(" -p"))
	if at < 0 {
		return
	}
	from := s.forward(to+1+at, 1, isQuote)
	if end := s.valueEnd(from, passwordCredential); chosenPassword(s.text[from:end]) {
		s.report(NamedSecret, "password given to mysql", from, end)
	}
}

// detectPgpass finds host:port:database:user:password by its port.
func (s *scan) detectPgpass(port, from int) {
	inField := func(c byte) bool { return isWord(c) || c == '.' || c == '*' }
	if host := s.backward(port, 128, inField); host == port || s.at(host-1) == ':' {
		return
	}
	for range 2 {
		end := s.forward(from, longestName, inField)
		if end == from || s.at(end) != ':' {
			return
		}
		from = end + 1
	}
	end := s.forward(from, 256, func(c byte) bool { return c > ' ' && c != ':' && !isQuote(c) })
	if s.at(end) != ':' && chosenPassword(s.text[from:end]) {
		s.report(NamedSecret, "password in a .pgpass entry", from, end)
	}
}

// detectClientArgument finds the key that a provider's client takes as its first argument.
func (s *scan) detectClientArgument(client, from int) {
	name := s.text[s.backward(client, 24, func(c byte) bool { return isLetter(c) || c == '.' }):client]
	if to := s.forward(from, 256, isWord); isQuote(s.at(to)) && providers.hasAny(wordsOf(name)) && opaque(s.text[from:to]) {
		s.report(NamedSecret, "key given to a provider's client", from, to)
	}
}
