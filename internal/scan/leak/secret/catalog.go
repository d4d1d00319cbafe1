package secret

import (
	_ "embed" // for the formats
	"strconv"
	"strings"
	"sync"

	betterleaks "github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"

	"pubcheck/internal/scan/leak/detect"
)

// definition is a key format, as the betterleaks rule set writes one.
type definition struct {
	Regex       string
	SecretGroup int
	Path        string
	Filter      string
	SkipReport  bool
	Components  []struct {
		ID       string
		Optional bool
	}
}

//go:embed formats.toml
var ownFormats string

var superseded = lists.List("superseded rules")

// catalog holds every format by its id, and those to report in order. Nothing is compiled yet.
type catalog struct {
	byID     map[string]*format
	reported []*format
}

var loadCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{byID: map[string]*format{}}
	for _, f := range c.read(betterleaks.DefaultConfig) {
		c.byID[f.id] = f
		partOnly := strings.Contains(f.source, "\nskipReport = true")
		if !partOnly && !strings.HasPrefix(f.id, "generic-") && !superseded.Has(f.id) {
			c.reported = append(c.reported, f)
		}
	}
	for _, f := range c.read(ownFormats) {
		f.own = true
		c.reported = append(c.reported, f)
	}
	return c
})

// read takes from a rule set only what the index needs. Loading all of it takes longer than most runs do.
func (c *catalog) read(set string) []*format {
	var formats []*format
	for _, source := range strings.Split(set, "\n[[rules]]")[1:] {
		id, keywords := quotedAfter(source, "\nid = ")[0], quotedAfter(source, "\nkeywords = [")
		formats = append(formats, &format{id: id, keywords: keywords, source: source, catalog: c})
	}
	return formats
}

// quotedAfter gives the quoted strings that follow a key of a TOML table.
func quotedAfter(source, key string) []string {
	var list []string
	_, rest, _ := strings.Cut(source, key)
	for {
		rest = strings.TrimLeft(rest, " ,\r\n")
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return list
		}
		text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		list, rest = append(list, text), rest[len(quoted):]
	}
}

// define reads the rest of a rule from the set.
func (f *format) define() error {
	var set struct{ Rules []definition }
	if err := toml.Unmarshal([]byte("[[rules]]"+f.source), &set); err != nil {
		return err
	}
	f.definition = set.Rules[0]
	return nil
}

func formatTriggers() []detect.Trigger {
	var list []detect.Trigger
	for _, f := range loadCatalog().reported {
		list = append(list, f.triggers()...)
	}
	return list
}

func (f *format) triggers() []detect.Trigger {
	list := make([]detect.Trigger, len(f.keywords))
	for k, keyword := range f.keywords {
		list[k] = detect.Trigger{
			Keyword: strings.ToLower(keyword), Detect: func(t *detect.Text, from, _ int) { f.detect(t, k, from) },
		}
	}
	return list
}
