package record

import "bytes"

// Missing reports whether a cell is one of the usual words for "no value", in any letter case: those that
// pandas reads as missing, and those that R, Stata, databases and spreadsheets write.
func Missing(cell []byte) bool {
	var room [longestWord]byte
	switch string(lowerWord(room[:0], cell)) {
	case "", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "none", "nil", `\n`,
		"-", "--", "---", "–", "—", ".", "?", "??",
		"#n/a", "#n/a n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!",
		"1.#ind", "-1.#ind", "1.#qnan", "-1.#qnan":
		return true
	}
	return false
}

// Boolean reads true or false in any letter case, as spreadsheets, R and Python write them.
func Boolean(cell []byte) (value, ok bool) {
	var room [longestWord]byte
	word := lowerWord(room[:0], cell)
	return string(word) == "true", string(word) == "true" || string(word) == "false"
}

// Infinity reads infinity as Python, pandas, R and JavaScript write it. The sign is 1 or -1.
func Infinity(cell []byte) (sign int, ok bool) {
	var room [longestWord]byte
	switch string(lowerWord(room[:0], cell)) {
	case "inf", "+inf", "infinity", "+infinity", "∞":
		return 1, true
	case "-inf", "-infinity", "-∞", "−∞":
		return -1, true
	}
	return 0, false
}

const longestWord = 12

// lowerWord gives a cell in lower case and without white space round it, unless it is too long for any word.
func lowerWord(room, cell []byte) []byte {
	cell = bytes.TrimSpace(cell)
	if len(cell) > longestWord {
		return cell
	}
	for _, c := range cell {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		room = append(room, c)
	}
	return room
}
