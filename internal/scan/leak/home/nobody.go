package home

// IsNobody reports whether a lower-case word is a stand-in, a stock account or an ordinary folder.
func IsNobody(word string) bool { return isNobody(word) }
