package names

import "strings"

// accented gives the letters that each of LaTeX's accents is put on.
var accented = map[byte]string{
	'"': "aeiouy", '\'': "aeiouycnszlr", '`': "aeiou", '^': "aeiouwy", '~': "anoeiu", '=': "aeiou", '.': "zeicg",
	'c': "cstgkln", 'v': "cdelnrstzaiou", 'u': "ga", 'H': "ou", 'k': "ae", 'r': "au", 'd': "aeiouyhdtsnmr",
}

var letterCommands = map[string]string{
	"ss": "ss", "o": "o", "O": "O", "l": "l", "L": "L", "i": "i", "j": "j",
	"aa": "a", "AA": "A", "ae": "ae", "AE": "Ae", "oe": "oe", "OE": "Oe", "dj": "d", "DJ": "D",
}

// latexLetter reads \"u, {\"u}, \"{u}, \c c, {\ss} and the like. With end at i there is none.
func (f folder) latexLetter(i int) (letter string, end int) {
	text := f.text.Bytes
	if text[i] != '{' {
		return f.command(i)
	}
	letter, end = f.command(i + 1)
	if letter == "" || at(text, end) != '}' {
		return "", i
	}
	return letter, end + 1
}

func (f folder) command(i int) (letter string, end int) {
	text := f.text.Bytes
	accent, argument := at(text, i), i+1
	switch accent {
	case '\\':
		letter, end = letterCommand(text, i)
		if letter != "" {
			return letter, end
		}
		accent, argument = at(text, i+1), i+2
	case '\r':
		accent = 'r'
	case '"', '\'':
	default:
		return "", i
	}
	// Undoing the escapes took the backslash of \", \' and \r. In JSON these also open a quotation.
	lostBackslash := argument == i+1
	opensWord := !isLetter(at(text, i-1)) && at(text, i-1) != '{' && at(text, i-1) != '}'
	if lostBackslash && opensWord && at(text, argument) != '{' {
		return "", i
	}
	letter, end = accentArgument(text, argument, isLetter(accent))
	if letter == "" || strings.IndexByte(accented[accent], toLower(letter[0])) < 0 {
		return "", i
	}
	isBare := end == argument+1
	if startsDotFolder := accent == '.' && isBare && at(text, i-1) != '{' && toLower(letter[0]) != 'z'; startsDotFolder {
		return "", i // as in a Windows path to .cache
	}
	isPossessive := isBare && letter == "s" && !isLetter(at(text, end)) && at(text, end) != '}'
	startsNextWord := isBare && isUpper(letter[0]) && isLower(at(text, i-1))
	if lostBackslash && (isPossessive || startsNextWord || !f.text.Escaped(i)) {
		return "", i
	}
	return letter, end
}

// accentArgument reads u, {u}, \i or {\i}. After an accent that is a letter, a bare one needs a space.
func accentArgument(text []byte, i int, needsSpace bool) (letter string, end int) {
	braced := at(text, i) == '{'
	if braced || needsSpace && at(text, i) == ' ' {
		i++
	} else if needsSpace {
		return "", i
	}
	if at(text, i) == '\\' {
		letter, end = letterCommand(text, i)
	} else if isLower(at(text, i) | 0x20) {
		letter, end = string(text[i:i+1]), i+1
	}
	switch {
	case !braced:
		return letter, end
	case at(text, end) == '}':
		return letter, end + 1
	}
	return "", i
}

// letterCommand reads \ss or \o, with the space or the braces that end it.
func letterCommand(text []byte, i int) (letter string, end int) {
	const longest = len(`\ss`)
	for end = i + 1; isLetter(at(text, end)) && end-i <= longest; {
		end++
	}
	letter = letterCommands[string(text[i+1:end])]
	switch {
	case letter == "":
		return "", i
	case at(text, end) == '{' && at(text, end+1) == '}':
		end += 2
	case at(text, end) == ' ' && isLower(at(text, end+1)):
		end++
	}
	return letter, end
}
