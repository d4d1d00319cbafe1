package secret

import (
	"bytes"
	"slices"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var (
	chineseKeyNames      = lists.List("Chinese names of keys")
	chinesePasswordNames = lists.List("Chinese names of passwords")
	actions              = lists.List("actions")
	idColumns            = lists.List("names of ids")
	digestFunctions      = lists.List("digest functions")
	variableParts        = lists.List("parts of variables")

	inToken        = ascii.Word.With("+/=.~:")
	inBarePassword = ascii.URL.Without(",;&|()[]{}")
	inArgumentName = ascii.Lower.With("_")
	hexOrDash      = ascii.Hex.With("-")
	afterWord      = detect.SpaceOrQuote.With("(,)")
)

// ChineseKeywords are the keywords that read differently in GBK.
func ChineseKeywords() []string {
	return slices.Concat(chineseKeyNames.Entries(), chinesePasswordNames.Entries())
}

func nameTriggers() []detect.Trigger {
	return slices.Concat(
		detect.On(detectNamed, nameKeywords.Entries()...),
		detect.On(keyCredential.detectAfterChinese, chineseKeyNames.Entries()...),
		detect.On(passwordCredential.detectAfterChinese, chinesePasswordNames.Entries()...),
	)
}

// tokenEnd passes the characters that keys are made of, without the punctuation of a sentence.
func tokenEnd(t *detect.Text, from int) int {
	end := t.Forward(from, detect.LongestValue, inToken)
	for end > from && t.OneOf(end-1, ".:") {
		end--
	}
	return end
}

// cutShort reports whether the value that ends at i is masked, or is the start of some code.
func cutShort(t *detect.Text, i int) bool { return t.OneOf(i, "*([{") || t.Elided(i) }

// valueAt finds the value that starts at from. A quoted one, or a password, may hold any punctuation.
func (c credential) valueAt(t *detect.Text, from int) detect.Span {
	if t.Is(from-1, ascii.Quote) {
		if end := t.Forward(from, detect.LongestValue, ascii.Unquoted); t.At(end) == t.At(from-1) {
			return detect.Span{From: from, To: end}
		}
	}
	if c == passwordCredential {
		return detect.Span{From: from, To: t.Forward(from, detect.LongestLine, inBarePassword)}
	}
	return detect.Span{From: from, To: tokenEnd(t, from)}
}

func reportNamed(t *detect.Text, name []byte, value detect.Span) {
	t.Report(detect.NamedSecret, namedKind(name), value.From, value.To)
}

// detectNamed finds a value under a name that holds the keyword Bytes[from:to].
func detectNamed(t *detect.Text, from, to int) {
	end := t.Skip(to, ascii.Word)
	if holdsShortLiteral(t, end) {
		return
	}
	name := detect.Span{From: t.SkipBack(from, ascii.Word), To: end}
	if detectPackedPair(t, name.From, to) || name.Len() >= detect.LongestName || t.ReadTable(name) {
		return
	}
	gap := t.GapAfter(end)
	a := assignment{Text: t, name: name, gap: gap}
	if a.detect() {
		return
	}
	opensMapping := gap.Assigns && (t.At(gap.End) == '{' || gap.Indents)
	if opensMapping && (t.Precedes(end, "keys") || t.Precedes(end, "secrets")) {
		detectMembers(t, t.Of(name), gap.End)
	}
	if t.Is(end, ascii.Quote) && t.OneOf(end+1, "}, \r\n") {
		detectValueBeside(t, name)
	}
}

var inLiteral = ascii.Alnum.With(".")

// holdsShortLiteral passes over the `"input_tokens": 812` and `"passed": true` in every row of results.
func holdsShortLiteral(t *detect.Text, nameEnd int) bool {
	if !t.Follows(nameEnd, `":`) {
		return false
	}
	value := t.SkipOne(nameEnd+len(`":`), ascii.Blank)
	end := t.Forward(value, shortestPassword-1, inLiteral)
	return end > value && t.OneOf(end, ",}\r\n")
}

// assignment is a name with a keyword in it, and what follows.
type assignment struct {
	*detect.Text
	name  detect.Span
	gap   detect.Gap
	value detect.Span
}

// detect reports the value if it is a credential. The cheap tests come first.
func (a *assignment) detect() bool {
	if !a.givesValue() || a.repeatsName() || a.givesWord() {
		return false
	}
	name := a.qualifiedName()
	kind := credentialIn(name)
	if kind == noCredential && bareCredential(a.Text, a.name) {
		kind = keyCredential
	}
	if kind == noCredential {
		return false
	}
	a.value = kind.valueAt(a.Text, a.gap.End)
	if kind == passwordCredential && !a.leavesNoDoubt() {
		kind = keyCredential // so only a random value counts
	}
	if !kind.accepts(a.Of(a.value)) || a.isCode() || a.isDigest() || a.isWorkingFolder() || a.isID(name) {
		return false
	}
	reportNamed(a.Text, name, a.value)
	return true
}

func (a *assignment) isOption() bool { return a.At(a.name.From) == '-' }
func (a *assignment) isQuoted() bool { return a.Is(a.gap.End-1, ascii.Quote) }

// givesValue reports whether what follows the gap belongs to the name, and is long enough for a secret.
func (a *assignment) givesValue() bool {
	g := a.gap
	switch {
	case g.End == a.name.To, a.Forward(g.End, shortestPassword, ascii.Unquoted) < g.End+shortestPassword:
		return false
	case a.Follows(a.name.To, ");"): // the statement ends
		return false
	case a.At(a.name.To) == 0: // it parts the arguments of a command, but also the names in any program
		return a.isOption()
	case !g.Breaks, g.Labelled, g.Binary:
		return true
	}
	nextItem := g.Lists && a.Is(a.name.To, ascii.Quote)
	return g.Indents && (g.Assigns || a.isOption() || nextItem)
}

// repeatsName knows api_key=api_key.
func (a *assignment) repeatsName() bool {
	return bytes.HasPrefix(a.Bytes[a.gap.End:], a.Of(a.name)) && !a.Is(a.gap.End+a.name.Len(), ascii.Word)
}

// givesWord knows a word of prose, which is what usually follows a keyword.
func (a *assignment) givesWord() bool {
	return a.Is(a.Forward(a.gap.End, shortestLetterValue-1, ascii.Letter), afterWord)
}

// qualifiedName extends the name over the word before it, as in "API key" and "api.key".
func (a *assignment) qualifiedName() []byte {
	separator := a.name.From - 1
	if !a.OneOf(separator, " .") {
		return a.Of(a.name)
	}
	start := a.SkipBack(separator, ascii.Letter)
	word := a.Folded(start, separator)
	if keyQualifiers.Has(word) || tokenQualifiers.Has(word) || words.Providers.Has(word) || notCredentials.Has(word) {
		return a.Bytes[start:a.name.To]
	}
	return a.Of(a.name)
}

// leavesNoDoubt reports whether the value is plainly the password itself, and not the next word of a sentence.
func (a *assignment) leavesNoDoubt() bool {
	if a.gap.Assigns || a.gap.Labelled || a.isOption() {
		return true
	}
	if a.isQuoted() {
		return a.Precedes(a.name.From, "with ") // as in SQL
	}
	return !a.gap.Lists && inNetrc(a.Text, a.name.From)
}

// isCode knows a masked value, the next name, a variable, and a function that only deals with credentials.
func (a *assignment) isCode() bool {
	nextName := (a.isQuoted() && a.At(a.value.To+1) == ':' && !a.gap.Compares) || (a.gap.Breaks && a.At(a.value.To) == ':')
	if cutShort(a.Text, a.value.To) || nextName {
		return true
	}
	if a.At(a.name.To) == '(' && !nameKeywords.In(words.Last(words.Of(a.Of(a.name)))) {
		return true // as passwordToBytes("…")
	}
	if a.isQuoted() {
		return false
	}
	value := a.Of(a.value)
	unassigned := !a.gap.Assigns && !a.isOption()
	word := len(value) < shortestUnassigned && words.Share(value) >= leastUnassignedWordShare
	return (unassigned && word) || isVariable(value)
}

// isVariable reports whether an unquoted value is more likely a variable, or a setting of its own.
func isVariable(value []byte) bool {
	if bytes.IndexByte(bytes.TrimRight(value, "="), '=') > 0 {
		return true
	}
	spelledAsName := !ascii.Digit.Any(value) || bytes.ContainsAny(value, "._") || variableParts.In(string(value))
	return spelledAsName && !signedWords(value) && words.Share(value) >= leastVariableWordShare
}

// isDigest knows the fingerprint of a key, the checksum of a file with such a name, and the hash of a password.
func (a *assignment) isDigest() bool {
	value := a.Of(a.value)
	if !ascii.Hex.All(value) {
		return false
	}
	inSentence := !a.gap.Assigns && !a.gap.Lists && !a.isOption()
	fingerprint := inSentence && !ascii.Lower.Any(value)
	checksum := a.At(a.name.From-1) == '/' && a.isQuoted()
	isArgument := bytes.Contains(a.Bytes[a.name.To:a.gap.End], []byte(")"))
	hashed := a.gap.Compares || digestFunctions.In(ascii.Folded(a.LineBefore(a.name.From, detect.LongestName)))
	return fingerprint || checksum || (isArgument && hashed)
}

func (a *assignment) isWorkingFolder() bool {
	return a.Precedes(a.name.To, "pwd") && a.OneOf(a.value.From, "/~")
}

// isID reports whether the value is the id or hash of something whose name only mentions a credential.
func (a *assignment) isID(name []byte) bool {
	if a.isOption() {
		return false
	}
	listed := a.gap.Lists && !a.gap.Assigns
	if parts := words.Of(name); len(parts) > 1 && actions.Has(parts[0]) {
		return listed || hexOrDash.All(a.Of(a.value))
	}
	return listed && idColumns.HasAny(words.Of(a.ColumnAt(a.value.From)))
}

func (c credential) detectAfterChinese(t *detect.Text, _, nameEnd int) {
	gap := t.GapAfter(nameEnd)
	if gap.Breaks || (c == passwordCredential && !gap.Assigns) {
		return
	}
	if value := c.valueAt(t, gap.End); c.accepts(t.Of(value)) && !cutShort(t, value.To) {
		t.Report(detect.NamedSecret, "credential", value.From, value.To)
	}
}

// credentialColumn reads the cells of a table under the name of a credential.
func credentialColumn(name, _ []byte) detect.CellReader {
	if !ascii.Letter.Any(name) || !nameKeywords.In(ascii.Folded(name)) {
		return nil
	}
	kind := credentialIn(name)
	if kind == noCredential {
		return nil
	}
	return func(t *detect.Text, cell, _ detect.Span) {
		afterName := t.Skip(cell.From, inArgumentName)
		isArgument := afterName > cell.From && afterName+1 < cell.To && t.At(afterName) == '=' // code lists names by commas too
		if !isArgument && !ascii.Space.Any(t.Of(cell)) && kind.accepts(t.Of(cell)) {
			reportNamed(t, name, cell)
		}
	}
}
