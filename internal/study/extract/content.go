package extract

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// An element is taken for the content only if its trimmed text is longer than this.
const (
	minSiteUnits    = 40
	minGeneralUnits = 60
)

func (r *reader) content(source, host string) string {
	root := r.parse(source)
	if article := linkedArticle(root); article != "" {
		return cleanUp(article)
	}
	site := siteSelectors(host)
	content := chooseContent(root, site)
	if content == nil {
		return ""
	}
	if site == nil {
		dropFurniture(content)
	}
	var text strings.Builder
	r.render(&text, content, 0)
	return cleanUp(text.String())
}

// linkedArticle finds an articleBody in the page's JSON-LD.
func linkedArticle(root *node) string {
	for script := range root.walk() {
		if !(selector{"script", "type", "application/ld+json"}).matches(script) {
			continue
		}
		data := []byte(script.flatText())
		var items []jsontext.Value
		if study.Decode(data, &items) != nil {
			items = []jsontext.Value{data}
		}
		for _, item := range items {
			var article struct {
				Body wtf8.String `json:"articleBody"`
			}
			if study.Decode(item, &article) == nil && longerThan(string(article.Body), minGeneralUnits) {
				return string(article.Body)
			}
		}
	}
	return ""
}

func longerThan(text string, units int) bool { return wtf8.Units(wtf8.Trim(text)) > units }

func chooseContent(root *node, site []selector) *node {
	general := []selector{
		tag("article"), tag("main"), {"", "role", "main"}, {"", "itemprop", "articleBody"},
		class("article-content"), class("post-content"), class("rich_media_content"), id("js_content"),
	}
	for i, candidate := range append(site, general...) {
		units := minGeneralUnits
		if i < len(site) {
			units = minSiteUnits
		}
		if element := root.find(candidate); element != nil && longerThan(element.flatText(), units) {
			return element
		}
	}
	if body := root.body(); longerThan(body.flatText(), minGeneralUnits) {
		return body
	}
	return nil
}

// dropFurniture deletes navigation and the like, so that it is missing from links and code too.
func dropFurniture(content *node) {
	for parent := range content.walk() {
		for child := parent.first; child != nil; child = child.next {
			switch child.tag {
			case "nav", "aside", "footer", "form", "script", "style":
				parent.remove(child)
			}
		}
	}
}

// siteSelectors gives the rule of a host, or of the nearest domain above it that has one.
func siteSelectors(host string) []selector {
	article := tag("article")
	for ; host != ""; _, host, _ = strings.Cut(host, ".") {
		switch host {
		case "zhihu.com":
			return []selector{class("RichContent-inner"), class("RichText"), article}
		case "bilibili.com":
			return []selector{id("v_desc"), class("article-content"), class("article-container"), article}
		case "xiaohongshu.com":
			return []selector{id("detail-desc"), class("note-content"), class("note-text"), article}
		case "weibo.com":
			return []selector{class("WB_text"), class("woo-box-flex"), article}
		case "weibo.cn":
			return []selector{class("ctt"), article}
		case "github.com":
			return []selector{{"article", "class", "markdown-body"}, class("markdown-body"), tag("main")}
		case "juejin.cn":
			return []selector{class("article-content"), article}
		case "csdn.net":
			return []selector{id("content_views"), article}
		case "mp.weixin.qq.com":
			return []selector{id("js_content"), class("rich_media_content")}
		case "wikipedia.org":
			return []selector{id("mw-content-text")}
		case "stackoverflow.com":
			return []selector{class("post-text"), article}
		case "douban.com":
			return []selector{class("note"), id("link-report"), article}
		case "youtube.com":
			return []selector{id("description-inline-expander"), id("description")}
		case "v2ex.com":
			return []selector{class("topic_content"), class("markdown_body")}
		case "ithome.com":
			return []selector{id("paragraph"), article}
		case "huxiu.com":
			return []selector{id("article_content"), article}
		case "medium.com", "36kr.com", "sspai.com":
			return []selector{article}
		}
	}
	return nil
}
