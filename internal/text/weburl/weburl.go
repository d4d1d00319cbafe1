// Package weburl reads the addresses of pages as data sets write them.
package weburl

import (
	"regexp"
	"strings"
	"sync"
)

// LongestLead is how much of a text Leading looks at.
const LongestLead = 4096

// leading takes a URL after a citation's number, a label, or the title line of Jina Reader. Chinese and
// Japanese have no spaces, so their punctuation ends it too.
var leading = sync.OnceValue(func() *regexp.Regexp {
	const (
		before = `\s*(?:Title:.*\s+)?(?:\[\d+\]:?\s*)?(?i:(?:url source|source|url|link)[:：]\s*)?<?`
		url    = `(?i:https?)://[^\s\pZ<>"、。，：；！？「」『』【】]+`
	)
	return regexp.MustCompile(`^` + before + `(` + url + `)`)
})

// Leading returns the URL that a text starts with, and where it ends; or "" and 0.
func Leading(text string) (url string, end int) {
	text = text[:min(len(text), LongestLead)]
	if !strings.Contains(text, "://") {
		return "", 0
	}
	place := leading().FindStringSubmatchIndex(text)
	if place == nil {
		return "", 0
	}
	url = strings.TrimRight(text[place[2]:place[3]], ":,;")
	return url, place[2] + len(url)
}

var withoutScheme = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?://)?((?:[\pL\d-]+\.)+[\pL\d-]+(?::\d+)?(?:[/?#]|$))`)
})

// Complete gives an address such as www.example.org/a the scheme that wget would. It reports whether
// the result is that of a web page.
func Complete(address string) (url string, isWeb bool) {
	if scheme, _, found := strings.Cut(address, "://"); found && !strings.Contains(scheme, ".") {
		return address, strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
	}
	if withoutScheme().MatchString(address) {
		return "http://" + strings.TrimPrefix(address, "//"), true
	}
	return address, false
}
