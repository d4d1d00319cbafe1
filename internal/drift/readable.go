package drift

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"pubcheck/internal/seal"
)

// In bytes of text that is not white space.
const (
	maxWallText  = 1500 // a page with more is a wall only if its title says so
	maxShellText = 200  // a page with scripts and less than this is filled in by them
)

const wallReason = "a bot wall or a login page answered"

// readable is a response as a reader meets it.
type readable struct {
	letters    *seal.Page
	shown      int    // bytes of text in the body
	opening    []byte // the first words, those of the title and of noscript too
	title      []byte
	hasScripts bool

	asksPassword bool
}

var wallWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)just a moment|checking (if|your) |(enable|turn on|requires?) (javascript|js|cookies)|captcha|` +
		`javascript is (disabled|required)|(you are|you're|you’re) (a |not a )?(human|robot|bot)|are you a (human|robot)|` +
		`access denied|access to this page|attention required|unusual traffic|security check|request (blocked|unsuccessful)|` +
		`pardon our interruption|ddos|(log|sign) ?in to (continue|view|read)|before you continue|` +
		`robot check|bot (detection|verification)|(request|connection) is being verified|making sure you|` +
		`验证码|安全验证|人机验证|环境异常|访问异常|访问过于频繁|请先?登录`)
})

func (r *readable) isWall() bool { return r.shown <= maxWallText && wallWords().Match(r.opening) }

// mayBeWall also takes signs that a real page may have, so it is only for one on which nothing was found.
func (r *readable) mayBeWall() bool {
	return r.isWall() || wallWords().Match(r.title) || r.asksPassword && r.shown <= maxWallText
}

// obstacle says why a page on which nothing was found may not be the page at all, or gives "".
func (r *readable) obstacle() string {
	switch {
	case r.letters == nil:
		return ""
	case r.mayBeWall():
		return wallReason
	case r.hasScripts && r.shown < maxShellText:
		return "the page has next to no text until its scripts run"
	case r.shown == 0:
		return "the page has no text"
	}
	return ""
}

// kindOf trusts the bytes where a server or a file's name has said nothing useful.
func kindOf(body []byte, contentType string) (isHTML, isText bool) {
	kind := strings.ToLower(contentType)
	if kind == "" || strings.Contains(kind, "octet-stream") {
		kind = http.DetectContentType(body)
	}
	isHTML = strings.Contains(kind, "html") || strings.Contains(kind, "/xml") || strings.Contains(kind, "+xml")
	return isHTML, isHTML || strings.HasPrefix(kind, "text/") || strings.Contains(kind, "json")
}

func read(body []byte, contentType string) (page readable) {
	var letters seal.PageBuilder
	if isPDF(body) {
		readPDF(body, &letters)
		return readable{letters: letters.Page()}
	}
	isHTML, isText := kindOf(body, contentType)
	if !isText {
		return page
	}
	// The library takes undeclared UTF-8 for windows-1252 if it begins with much ASCII.
	if !utf8.Valid(body) || bytes.IndexByte(body, 0x1b) >= 0 {
		encoding, _, _ := charset.DetermineEncoding(body, contentType)
		body, _ = encoding.NewDecoder().Bytes(body) // decoders replace bad bytes, and never fail
	}
	if isHTML {
		page.readHTML(body, &letters)
	} else {
		readPlain(body, &letters)
		page.note(body, true)
	}
	page.letters = letters.Page()
	return page
}

func (r *readable) note(text []byte, shown bool) {
	if r.shown > maxWallText {
		return
	}
	for word := range bytes.FieldsSeq(text) {
		if len(r.opening) < 2*maxWallText {
			r.opening = append(append(r.opening, word...), ' ')
		}
		if shown {
			r.shown += len(word)
		}
	}
}

// readHTML takes all text outside scripts and styles, and then what extractors read in the page's metadata and images.
func (r *readable) readHTML(body []byte, letters *seal.PageBuilder) {
	var metadata [][]byte
	var inside atom.Atom // the open element, if its text is not the body's
	isLinkedData := false
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch {
		case kind != html.TextToken:
			letters.Tag()
		case inside == atom.Script && isLinkedData:
			metadata = appendArticleBodies(metadata, tokens.Raw())
		case inside != atom.Script && inside != atom.Style:
			text := tokens.Text()
			letters.Text(text)
			r.note(text, inside == 0)
			if inside == atom.Title && r.title == nil {
				r.title = bytes.Clone(text)
			}
		}
		if kind != html.StartTagToken && kind != html.EndTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		name, _ := tokens.TagName()
		switch tag := atom.Lookup(name); {
		case kind == html.EndTagToken && tag == inside:
			inside = 0
		case kind == html.EndTagToken:
		case tag == atom.Meta:
			if values := attributes(tokens); strings.HasSuffix(values["name"]+values["property"], "description") {
				metadata = append(metadata, []byte(values["content"]))
			}
		case tag == atom.Input:
			r.asksPassword = r.asksPassword || strings.EqualFold(attributes(tokens)["type"], "password")
		case tag == atom.Img:
			if alt := attributes(tokens)["alt"]; alt != "" {
				metadata = append(metadata, []byte(alt))
			}
		case tag == atom.Script:
			inside, r.hasScripts = tag, true
			isLinkedData = attributes(tokens)["type"] == "application/ld+json"
		case tag == atom.Style || tag == atom.Title:
			inside = tag
		case tag == atom.Noscript || tag == atom.Iframe || tag == atom.Noframes:
			inside = tag
			tokens.NextIsNotRawText()
		}
		if kind == html.SelfClosingTagToken {
			inside = 0 // as in SVG and XHTML
			tokens.NextIsNotRawText()
		}
	}
	for _, text := range metadata {
		letters.Tag()
		letters.Text(text)
	}
}

func attributes(tokens *html.Tokenizer) map[string]string {
	values := map[string]string{}
	for more := true; more; {
		var name, value []byte
		name, value, more = tokens.TagAttr()
		values[string(name)] = string(value)
	}
	return values
}

func appendArticleBodies(texts [][]byte, linkedData []byte) [][]byte {
	wanted := false
	eachString(linkedData, func(text string) {
		if wanted {
			texts = append(texts, []byte(html.UnescapeString(text)))
		}
		wanted = text == "articleBody" || text == "headline"
	})
	return texts
}
