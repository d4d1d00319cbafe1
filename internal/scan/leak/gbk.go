package leak

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/money"
	"pubcheck/internal/scan/leak/secret"
)

// gbkDetector has the Chinese keywords as Windows saves them in China. ASCII needs no decoding there.
func (sc *Scanner) gbkDetector() detect.Detector {
	keywords := []string{`\users\`, ":/users/"}
	for _, keyword := range slices.Concat(secret.ChineseKeywords(), money.ChineseKeywords()) {
		keywords = append(keywords, ascii.Folded(toGBK(keyword)))
	}
	return detect.Detector{Triggers: detect.On(sc.detectInGBK, keywords...)}
}

// toGBK gives nothing for a text that GBK cannot write.
func toGBK(text string) []byte {
	encoded, _ := simplifiedchinese.GBK.NewEncoder().Bytes([]byte(text))
	return encoded
}

// detectInGBK searches the line around Bytes[from:to] again as UTF-8, and places each leak by its value.
func (sc *Scanner) detectInGBK(t *detect.Text, from, to int) {
	if t.Recoded || from < t.Done[sc] || isUTF8(t, from, to) {
		return
	}
	start := from - len(t.LineBefore(from, detect.LongestLine))
	after := t.LineAfter(to, 2*detect.LongestLine)
	line := t.Bytes[start : to+len(after)]
	t.Done[sc] = to + min(len(after), detect.LongestLine)
	decoded, _ := simplifiedchinese.GBK.NewDecoder().Bytes(line) // what is not GBK becomes U+FFFD
	for _, m := range sc.Find(decoded, Options{File: t.File, EveryAmount: t.EveryAmount, Recoded: true}) {
		value := toGBK(m.Value)
		if at := bytes.Index(line, value); at >= 0 && len(value) > 0 && !m.Base64 {
			m.At, m.From, m.To = start+at, start+at, start+at+len(value)
			t.Found = append(t.Found, m)
		}
	}
}

// isUTF8 looks at a keyword and the next few characters.
func isUTF8(t *detect.Text, from, to int) bool {
	for i := from; i < min(to+2*utf8.UTFMax, len(t.Bytes)); {
		r, size := utf8.DecodeRune(t.Bytes[i:])
		if r == utf8.RuneError && size == 1 {
			return false
		}
		i += size
	}
	return true
}
