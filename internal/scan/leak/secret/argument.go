package secret

import (
	"bytes"
	"slices"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file has the credentials that only their place shows: in a command, a call or a line of .pgpass.

var (
	passwordCommands = lists.List("commands that take -p")
	clientWords      = lists.List("words of clients")

	beforeArgument = ascii.Quote.With(" =")
	inPgpassField  = ascii.Word.With(".*")
	inPgpassValue  = ascii.Unquoted.Without(":")
	inIdentifier   = ascii.Alnum.With("_")
	withinCall     = ascii.AllBut("()")
	inKeyArgument  = ascii.Word.With(".:")
)

func commandTriggers() []detect.Trigger {
	return slices.Concat(
		detect.On(detectPasswordOption, passwordCommands.Entries()...),
		detect.On(detectCurlUser, "curl "),
		detect.On(detectPgpass, ":5432:", ":*:"),
	)
}

// detectPasswordOption finds the "-p" of mysql, docker login and the like. The keyword ends in the first option's dash.
func detectPasswordOption(t *detect.Text, _, to int) {
	options := to - len(" -")
	at := bytes.Index(t.LineAfter(options, detect.LongestLine), []byte(" -p"))
	if at < 0 {
		return
	}
	from := options + at + len(" -p")
	if !t.Precedes(options, "mysql") && !t.Precedes(options, "mysqldump") { // there a space means to ask for it
		from = t.SkipOne(from, ascii.Blank)
	}
	if password := passwordCredential.valueAt(t, t.SkipOne(from, ascii.Quote)); chosenPassword(t.Of(password)) {
		t.Report(detect.NamedSecret, "password given to a command", password.From, password.To)
	}
}

func detectCurlUser(t *detect.Text, _, to int) {
	start := to - len(" ")
	command, _, _ := bytes.Cut(t.Slice(start, start+contextReach), []byte("curl "))
	for _, option := range [...]string{" -u", " --user"} {
		at := bytes.Index(command, []byte(option))
		if at < 0 {
			continue
		}
		from := t.Skip(start+at+len(option), beforeArgument)
		if end := t.Forward(from, detect.LongestLine, ascii.Unquoted); realPair(t.Bytes[from:end]) {
			t.Report(detect.AuthHeader, "password given to curl", from, end)
		}
	}
}

// detectPgpass finds host:port:database:user:password by its port.
func detectPgpass(t *detect.Text, port, from int) {
	if host := t.Backward(port, detect.LongestLine, inPgpassField); host == port || t.At(host-1) == ':' {
		return
	}
	for range [...]string{"database", "user"} {
		end := t.Skip(from, inPgpassField)
		if end == from || t.At(end) != ':' {
			return
		}
		from = end + 1
	}
	if end := t.Forward(from, detect.LongestLine, inPgpassValue); t.At(end) != ':' && chosenPassword(t.Bytes[from:end]) {
		t.Report(detect.NamedSecret, "password in a .pgpass entry", from, end)
	}
}

// findClientArguments finds the key that a client takes as its first argument.
func findClientArguments(t *detect.Text) {
	for open := range t.Each('(') {
		if !t.Is(open-1, ascii.Alnum) {
			continue
		}
		quote := t.Skip(open+1, ascii.Space)
		if !t.Is(quote, ascii.Quote) {
			continue
		}
		end := t.Forward(quote+1, detect.LongestLine, inKeyArgument)
		key := t.Bytes[quote+1 : end]
		if t.At(end) != t.At(quote) || words.LongestPiece(key) < shortestArgumentPiece {
			continue
		}
		if isClient(t.Bytes[t.SkipBack(open, inIdentifier):open]) && words.Opaque(key) {
			t.Report(detect.NamedSecret, "key given to a client", quote+1, end)
		}
	}
}

// isClientOption reports whether a name is that of an argument to a client.
func isClientOption(t *detect.Text, name detect.Span) bool {
	if t.At(t.SkipOne(name.To, ascii.Blank)) != '=' {
		return false
	}
	open := t.Backward(name.From, memberReach, withinCall) - 1
	return t.At(open) == '(' && isClient(t.Bytes[t.SkipBack(open, inIdentifier):open])
}

// isClient knows Exa, OpenAI, TavilyClient and NewClient, but not getClient, which takes an id.
func isClient(callee []byte) bool {
	parts := words.Of(bytes.TrimRight(callee, "V0123456789")) // as ClientV2
	if len(parts) == 0 || (actions.Has(parts[0]) && parts[0] != "create") {
		return false
	}
	last := words.Last(parts)
	return clientWords.Has(last) || words.Providers.Has(last) || words.Providers.Has(ascii.Folded(callee))
}
