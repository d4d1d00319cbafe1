package leak

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// gbkTriggers has the Chinese keywords as Windows saves them in China. ASCII needs no decoding there.
func gbkTriggers() []trigger {
	var list []trigger
	for _, keyword := range slices.Concat(chineseKeyNames, chinesePasswordNames, chineseMoneyWords) {
		list = append(list, trigger{lowered(toGBK(keyword)), (*scan).detectInGBK})
	}
	return append(list, triggers(func(s *scan, from, to int) {
		if s.at(to) >= utf8.RuneSelf {
			s.detectInGBK(from, to)
		}
	}, `\users\`, ":/users/")...)
}

// toGBK gives nothing for a text that GBK cannot write.
func toGBK(text string) []byte {
	encoded, _ := simplifiedchinese.GBK.NewEncoder().Bytes([]byte(text))
	return encoded
}

// detectInGBK searches the line around text[from:to] again as UTF-8, and places each leak by its value.
func (s *scan) detectInGBK(from, to int) {
	const reach = 256
	start := from - len(s.lineBefore(from, reach))
	line := s.text[start : to+len(s.lineAfter(to, 2*reach))]
	if s.inGBK || from < s.gbkEnd || !invalidUTF8(slices.Concat([]byte("   "), s.slice(from, to+8))) {
		return
	}
	s.gbkEnd = to + min(len(line)-(to-start), reach)
	decoded, _ := simplifiedchinese.GBK.NewDecoder().Bytes(line) // what is not GBK becomes U+FFFD
	for _, m := range s.scanner.Find(decoded, Options{File: s.File, EveryAmount: s.EveryAmount, inGBK: true}) {
		value := toGBK(m.Value)
		if at := bytes.Index(line, value); at >= 0 && len(value) > 0 && !m.Base64 {
			m.At, m.From, m.To = start+at, start+at, start+at+len(value)
			s.found = append(s.found, m)
		}
	}
}
