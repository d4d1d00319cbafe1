package draft

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/data/yaml"
	"pubcheck/internal/text/weburl"
)

// A text of this many bytes is long enough to be a quotation that its owner may care about.
const longText = 200

// textCounts sorts the strings at one place in the data.
type textCounts struct{ all, urls, long, afterURL int }

func (c *textCounts) observe(text []byte) {
	if len(text) == 0 {
		return
	}
	c.all++
	url, end := "", 0
	if bytes.Contains(text[:min(len(text), weburl.LongestLead)], []byte("://")) {
		url, end = weburl.Leading(string(text[:min(len(text), weburl.LongestLead)]))
	}
	switch {
	case url != "" && len(bytes.TrimSpace(text[end:])) == 0:
		c.urls++
	case url != "" && len(text)-end >= longText:
		c.afterURL++
	case len(text) >= longText:
		c.long++
	}
}

func (c *textCounts) add(other textCounts) {
	*c = textCounts{c.all + other.all, c.urls + other.urls, c.long + other.long, c.afterURL + other.afterURL}
}

// texts are those of a place, or of the list there, with the pointer to each.
func (s *shape) texts(pointer string) (textCounts, string) {
	if s.strings.all == 0 && s.items != nil {
		return s.items.texts(pointer + "/*")
	}
	return s.strings, pointer
}

// sealRules suggests a rule for each place where a family has a URL beside long texts.
func (f *family) sealRules() (rules []string) {
	if !slices.Contains([]*source.Format{source.JSON, source.JSONL, source.CSV, source.TSV, source.Parquet}, f.format) {
		return nil
	}
	f.shape.findSeals("", func(texts []string, url string) {
		rules = append(rules, "{"+f.sourceKeys()[0]+", seal: "+yaml.Scalars(texts)+", url: "+yaml.Scalar(url)+"}")
	})
	return rules
}

func (s *shape) findSeals(pointer string, found func(texts []string, url string)) {
	const rarest = 4 // one text in so many must be long
	if alike := s.alikeMembers(); alike != nil {
		alike.findSeals(pointer+"/*", found)
		return
	}
	url, best := "", 0
	var long []string
	for _, key := range s.keys {
		below := pointer + "/" + record.Escape(key)
		counts, at := s.members[key].texts(below)
		switch {
		case rarest*counts.afterURL > counts.all:
			found([]string{at}, "start")
		case 2*counts.urls > counts.all:
			if fit := fitAsPage(key, counts); fit > best {
				url, best = at, fit
			}
		case rarest*counts.long > counts.all:
			long = append(long, at)
		}
		s.members[key].findSeals(below, found)
	}
	// A list of URLs goes with a list of texts, one for one.
	depth := strings.Count(strings.TrimPrefix(url, pointer), "/*")
	long = slices.DeleteFunc(long, func(at string) bool { return strings.Count(strings.TrimPrefix(at, pointer), "/*") < depth })
	if url != "" && len(long) > 0 {
		found(long, url)
	}
	for _, inner := range []*shape{s.items, s.values} {
		if inner != nil {
			inner.findSeals(pointer+"/*", found)
		}
	}
}

// fitAsPage ranks the fields of URLs in a row: the fullest is the page's, unless its name says otherwise.
func fitAsPage(key string, counts textCounts) int {
	others := []string{"image", "img", "thumb", "icon", "avatar", "video", "licen", "author", "archive", "cache", "check"}
	if slices.ContainsFunc(others, func(word string) bool { return strings.Contains(strings.ToLower(key), word) }) {
		return 1
	}
	return 1 + counts.urls
}

// alikeMembers merges the members of an object whose keys are ids or names of models, or returns nil.
func (s *shape) alikeMembers() *shape {
	const fewestAlike = 3
	if len(s.keys) < fewestAlike {
		return nil
	}
	first, merged := s.members[s.keys[0]], &shape{}
	for _, key := range s.keys {
		member := s.members[key]
		if len(member.keys) == 0 || member.keys[0] != first.keys[0] {
			return nil
		}
		merged.merge(member)
	}
	return merged
}
