package secret

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// This file has the names that are credentials only by the section, object or URL that they stand in.

var (
	credentialSections = lists.List("sections of credentials")
	apiHosts           = lists.List("parts of the hosts of APIs")

	afterSection  = ascii.Quote.With(" :=")
	beforeMember  = detect.SpaceOrQuote.With(",{")
	withinObject  = ascii.AllBut("{}")
	beforeSetting = ascii.Quote.With(": ")
)

// bareCredential knows where a bare "key" or "token" is a credential all the same.
func bareCredential(t *detect.Text, name detect.Span) bool {
	word := t.Folded(name.From, name.To)
	switch {
	case word != "key" && word != "token":
		return word == "--token"
	case t.OneOf(name.From-1, "?&"):
		return callsAPI(t, name.From)
	case word == "key" && inKaggleFile(t, name), isClientOption(t, name):
		return true
	}
	section := words.Of(sectionOf(t, name.From))
	return (words.Providers.HasAny(section) || credentialSections.HasAny(section)) && !notCredentials.HasAny(section)
}

// callsAPI reports whether i lies in the URL of an API or of a local server. A page's address has other tokens.
func callsAPI(t *detect.Text, i int) bool {
	_, address, _ := strings.Cut(t.Folded(t.Backward(i, detect.LongestLine, ascii.URL), i), "://")
	host, _, _ := strings.Cut(address, "/")
	return apiHosts.In(host)
}

// sectionOf gives the name of the INI section, the mapping in YAML or JSON, or the call that the name at start is in.
func sectionOf(t *detect.Text, start int) []byte {
	if bracket := t.SkipBack(start, detect.SpaceOrQuote) - 1; t.OneOf(bracket, "{(") {
		end := t.SkipBack(bracket, afterSection)
		return t.Bytes[t.SkipBack(end, ascii.Word):end]
	}
	indent := t.LineBefore(start, detect.LongestName)
	if !ascii.Blank.All(indent) {
		return nil
	}
	for _, line := range slices.Backward(bytes.Split(t.Slice(start-memberReach, start), []byte{'\n'})) {
		name := bytes.TrimSpace(line)
		open := bytes.LastIndexByte(name, '[')
		if open >= 0 && bytes.HasSuffix(name, []byte("]")) && !bytes.Contains(name, []byte("= [")) {
			return name[open:]
		}
		if len(name) > 0 && ascii.Blank.Prefix(line) < len(indent) {
			return name
		}
	}
	return nil
}

// objectAround gives the members beside a name, as far as the nearest braces.
func objectAround(t *detect.Text, name detect.Span) detect.Span {
	return detect.Span{
		From: t.Backward(name.From, memberReach, withinObject), To: t.Forward(name.To, memberReach, withinObject),
	}
}

// inKaggleFile knows {"username": …, "key": …}.
func inKaggleFile(t *detect.Text, name detect.Span) bool {
	if !t.Is(name.To, ascii.Quote) {
		return false
	}
	object := t.Of(objectAround(t, name))
	return bytes.Contains(object, []byte("username")) && bytes.Count(object, []byte(":")) == 2
}

// inNetrc reports whether the "password" at i follows the machine and login of a .netrc entry.
func inNetrc(t *detect.Text, i int) bool {
	entry := t.Folded(i-memberReach, i)
	return strings.Contains(entry, "login ") && (strings.Contains(entry, "machine ") || strings.Contains(entry, "default"))
}

// detectValueBeside finds {"name": "API_KEY", "value": "…"} in any order, and with other fields between.
func detectValueBeside(t *detect.Text, name detect.Span) {
	label := t.SkipBack(name.From, beforeSetting)
	if !t.Precedes(label, "name") && !t.Precedes(label, "key") {
		return
	}
	object := objectAround(t, name)
	at := bytes.Index(t.Of(object), []byte(`"value"`))
	if at < 0 {
		return
	}
	kind := credentialIn(t.Of(name))
	if value := kind.valueAt(t, t.GapAfter(object.From+at+len(`"value`)).End); kind.accepts(t.Of(value)) {
		reportNamed(t, t.Of(name), value)
	}
}

// detectMembers finds the values of a mapping such as "api_keys", from its brace or first member at i.
// Under a bare "keys" or "secrets", only a provider's name holds one.
func detectMembers(t *detect.Text, mapping []byte, i int) {
	const mostMembers = 16
	indentAt := func(i int) int { return len(t.LineBefore(i, detect.LongestName)) }
	braces, indent := t.At(i) == '{', indentAt(i)
	allCount := credentialIn(mapping) != noCredential && len(words.Of(mapping)) > 1
	for range mostMembers {
		start := t.Skip(i, beforeMember)
		end := t.Skip(start, ascii.Word)
		gap := t.GapAfter(end)
		value := keyCredential.valueAt(t, gap.End)
		isMember := end > start && gap.Assigns && !gap.Breaks && (braces || indentAt(start) == indent)
		if !isMember || value.Len() == 0 {
			return
		}
		name := words.Of(t.Bytes[start:end])
		counts := (allCount || words.Providers.HasAny(name)) && !aboutCredentials.HasAny(name) && !notCredentials.HasAny(name)
		if counts && words.Opaque(t.Of(value)) && !cutShort(t, value.To) {
			reportNamed(t, mapping, value)
		}
		i = value.To
	}
}
