package leak

import (
	"bytes"
	"math"
	"strings"
)

// followers lists, for each letter from a to z, the letters that often come next in English and in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxyz", "aeijlorsuy", "acehiklorstuy", "adegilorsuy", "abcdefgilmnopqrstvwxy", "aefilortuy",
	"aeghilnorsu", "aeimortuy", "abcdefgklmnoprstvxz", "aeosu", "aeins", "adefilopstuvy", "abeilmopsuy",
	"acdefgiklnopstuvy", "abcdefgiklmnoprstuvwxy", "aehiloprstuy", "u", "acdefgiklmnoprstuvy", "acehiklmopstuwy",
	"acehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors", "aceipt", "elmnopst", "aeio",
}

var shortWords = vocabulary{words: `an as at by do id if in is no of ok on or to up`}

// pronounceable reports whether letters could be a word.
func pronounceable(letters []byte) bool {
	if len(letters) == 2 && isLower(letters[1]) {
		return shortWords.has(string([]byte{letters[0] | 0x20, letters[1]}))
	}
	if len(letters) < 3 || !has(letters, func(c byte) bool { return oneOf(c|0x20, "aeiouy") }) {
		return false
	}
	odd := 0
	for i := 1; i < len(letters); i++ {
		if !oneOf(letters[i]|0x20, followers[(letters[i-1]|0x20)-'a']) {
			odd++
		}
	}
	return odd <= len(letters)/7
}

// wordShare is the share of a value's letters and digits that lie in words. It is near 1 for an
// identifier or a phrase, and stays low for a random value that happens to hold a word.
func wordShare(value []byte) float64 {
	inWords, total := 0, 0
	for from, to := nextWord(value, 0); from < to; from, to = nextWord(value, to) {
		word := value[from:to]
		alone := (from == 0 || !isAlnum(value[from-1])) && (to == len(value) || !isAlnum(value[to]))
		switch {
		case !isDigit(word[0]) && pronounceable(word) && (alone || !all(word, isHex)):
			inWords += len(word)
		case alone && len(word) <= 4:
			continue // "of", "cfg" and "2026" say nothing either way
		}
		total += len(word)
	}
	if total == 0 {
		return 0
	}
	return float64(inWords) / float64(total)
}

// longestPiece is the length of the longest run of letters and digits.
func longestPiece(value []byte) int {
	longest, run := 0, 0
	for _, c := range value {
		if run++; !isAlnum(c) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// entropy is Shannon's, in bits for each byte.
func entropy(value []byte) float64 {
	var counts [256]int32
	for _, c := range value {
		counts[c]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// placeholder reports whether a value was plainly typed in the place of a real one.
func placeholder(value []byte) bool {
	text := lowered(value)
	if containsAny(text, "example", "placeholder", "redacted", "changeme", "change_me", "change-me", "replaceme",
		"xxxxxxx", "****", "...", "…", "123456789", "abcdefgh", "deadbeef", "1a2b3c4d", "a1b2c3d4", "abc123def", "notareal",
		"123e4567-e89b", "550e8400-e29b") {
		return true
	}
	// These are short enough to turn up in a random value, but not as a word of their own.
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '_' || r == '-' }) {
		switch piece {
		case "your", "dummy", "fake", "sample", "insert", "replace", "xxxx":
			return true
		}
	}
	patterned := 0
	for i := 1; i < len(text); i++ {
		if text[i]-text[i-1] <= 1 || (i >= 4 && text[i] == text[i-4]) {
			patterned++
		}
	}
	return len(text) >= 12 && patterned*3 >= len(text)*2
}

// opaque reports whether a value looks drawn at random. That alone never makes it a secret.
func opaque(value []byte) bool {
	const shortest = 16
	if len(value) < shortest || !has(value, isLetter) || longestPiece(value) < 8 {
		return false
	}
	mixed := len(value) >= 20 && has(value, isUpper) && has(value, isLower)
	if !has(value, isDigit) && !mixed && (longestPiece(value) < 32 || entropy(value) < 3.7) {
		return false
	}
	limit := 0.6
	if has(value, isDigit) && all(value, isAlnum) {
		limit = 0.7
	}
	return wordShare(value) < limit && entropy(value) >= 2.5 && !placeholder(value) && !reference(value)
}

// reference reports whether a value says where a secret is kept, or is its hash.
func reference(value []byte) bool {
	for _, prefix := range [...]string{
		"$", "%", "{", "<", "[", "(", "./", "../", "~/", "http:", "https:", "file:", "env:", "arn:", "op:", "vault:",
		"projects/", "enc[", "sha1:", "sha256", "sha512", "md5:", "pbkdf2", "ssh-", "pk_", "pk-", "/run/", "/etc/", "/var/", "/tmp/",
	} {
		if hasPrefixFold(value, prefix) {
			return true
		}
	}
	if len(value) > 4 && value[0] == 'v' && isDigit(value[1]) && value[2] == '.' && isDigit(value[3]) && bytes.Count(value, []byte(".")) > 1 {
		return true // a version
	}
	if dot := bytes.LastIndexByte(value, '.'); dot >= 0 && fileExtensions.has(lowered(value[dot+1:])) {
		return true
	}
	return bytes.Contains(value, []byte("${")) || bytes.Contains(value, []byte("{{")) || bytes.Contains(value, []byte("://"))
}

var fileExtensions = vocabulary{words: `json jsonl yaml yml toml txt md rst csv tsv xml html htm php asp aspx jsp css js
	jsx ts tsx vue py ipynb go rs rb java c h cc cpp sh pem key crt der pub env ini cfg conf log out err zip gz tar tgz
	png jpg jpeg gif svg webp ico pdf bin pt pth ckpt pkl npy npz db sqlite parquet so dll exe lock`}

var stockPasswords = vocabulary{words: `pass passw passwd password pwd pw secret test testing admin root user guest
	foo bar baz qux changeit hunter token key postgres mysql redis mongo default demo dev letmein qwerty sesame opensesame hello
	my your the some mypass mypassword mysecret mysecretpassword testpass testpassword wrong invalid none null
	string abc xyz minioadmin ssw ssword sswd correct`}

// chosenPassword reports whether a value could be somebody's password: not a word, a variable or a stock one.
func chosenPassword(value []byte) bool {
	if opaque(value) {
		return true
	}
	if len(value) < 8 || len(value) > 64 || !has(value, isLetter) || placeholder(value) || reference(value) ||
		has(value, func(c byte) bool { return c <= ' ' || c > '~' || oneOf(c, `<>{}[]()\`) }) {
		return false
	}
	text := lowered(value)
	if stockPasswords.hasAny(longWords(value)) || containsAny(text, "passw", "ssw0rd", "secret", "s3cr") {
		return false
	}
	if !has(value, isDigit) {
		return has(value, isUpper) && has(value, isLower) && all(value, isLetter) && len(value) >= 12 && wordShare(value) < 0.4
	}
	// Words and numbers parted by dots or dashes are a name or a version.
	return entropy(value) >= 2.5 && (!bytes.ContainsAny(value, "._-/") || bytes.ContainsAny(value, "!#@^&*") || (wordShare(value) < 0.5 && longestPiece(value) >= 6))
}

// longWords leaves out the words that are short enough to turn up in a random value.
func longWords(value []byte) []string {
	words := wordsOf(value)
	if len(words) <= 2 {
		return words
	}
	long := words[:0]
	for _, word := range words {
		if len(word) >= 4 {
			long = append(long, word)
		}
	}
	return long
}
