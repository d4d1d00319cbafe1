package drift

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pubcheck/internal/drift/fetch"
)

const (
	maxHeadBytes = 256 << 10
	// A page that waits more seconds than this before it leads on is meant to be read.
	maxRefreshDelay = 30
	maxRefreshes    = 3
)

// head is what a page says about its own address.
type head struct {
	refresh  string // the target of <meta http-equiv=refresh>
	declared string // by the browser that saved it, or else by the page
}

var (
	refreshValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^\s*(\d*)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)`)
	})
	savedFrom = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:saved from url=\(\d+\)|\surl: |Mirrored from )(\S+)`)
	})
)

func readHead(body []byte) (found head) {
	var saved, canonical, shared string
	inNoscript := false // its refresh leads to a page that asks for scripts
	tokens := html.NewTokenizer(bytes.NewReader(body[:min(len(body), maxHeadBytes)]))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.CommentToken {
			if match := savedFrom().FindSubmatch(tokens.Text()); match != nil {
				saved = cmp.Or(saved, string(match[1]))
			}
		}
		name, _ := tokens.TagName()
		switch atom.Lookup(name) {
		case atom.Noscript:
			inNoscript = kind == html.StartTagToken
		case atom.Link:
			if values := attributes(tokens); values["rel"] == "canonical" {
				canonical = values["href"]
			}
		case atom.Meta:
			values := attributes(tokens)
			if values["property"] == "og:url" {
				shared = values["content"]
			}
			if strings.EqualFold(values["http-equiv"], "refresh") && !inNoscript {
				found.refresh = cmp.Or(found.refresh, refreshTarget(values["content"]))
			}
		}
	}
	found.declared = cmp.Or(saved, canonical, shared)
	return found
}

func refreshTarget(content string) string {
	match := refreshValue().FindStringSubmatch(content)
	if match == nil {
		return ""
	}
	if delay, _ := strconv.Atoi(match[1]); delay > maxRefreshDelay {
		return ""
	}
	return strings.TrimSpace(match[2])
}

// movedTo gives the address that a page leads on to by <meta refresh>, or "".
func (c *Copy) movedTo() string {
	mentionsRefresh := containsAny(c.Body[:min(len(c.Body), maxHeadBytes)], `=refresh`, `"refresh`, `'refresh`, "Refresh", "REFRESH")
	if !mentionsRefresh {
		return ""
	}
	refresh := readHead(c.Body).refresh
	target, err := fetch.Resolve(c.At, refresh)
	if refresh == "" || err != nil || c.At != nil && *target == *c.At {
		return ""
	}
	return target.String()
}

func containsAny(text []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(text, []byte(word)) {
			return true
		}
	}
	return false
}
