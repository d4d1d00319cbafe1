package draft

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/data/yaml"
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
	var url []byte
	end := 0
	if bytes.Contains(text[:min(len(text), len("[1000] http"))], []byte("http")) {
		url, end = field.LeadingURL(text)
	}
	switch {
	case url != nil && len(bytes.TrimSpace(text[end:])) == 0:
		c.urls++
	case url != nil && len(text)-end >= longText:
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
		return s.items.strings, pointer + "/*"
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
	url := ""
	var long []string
	for _, key := range s.keys {
		below := pointer + "/" + record.Escape(key)
		counts, at := s.members[key].texts(below)
		switch {
		case 2*counts.urls > counts.all && url == "":
			url = at
		case 2*counts.afterURL > counts.all:
			found([]string{at}, "start")
		case rarest*counts.long > counts.all:
			long = append(long, at)
		}
		s.members[key].findSeals(below, found)
	}
	// A list of URLs goes with a list of texts, one for one.
	long = slices.DeleteFunc(long, func(at string) bool { return strings.HasSuffix(url, "/*") && !strings.HasSuffix(at, "/*") })
	if url != "" && len(long) > 0 {
		found(long, url)
	}
	for _, inner := range []*shape{s.items, s.values} {
		if inner != nil {
			inner.findSeals(pointer+"/*", found)
		}
	}
}
