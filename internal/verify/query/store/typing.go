package store

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Type is what a column of a file holds. Only Numeric columns store numbers throughout. The others keep their
// cells as written, so that x = 'N/A' and LIKE see the file's text, and a query converts them where it needs numbers.
type Type uint8

// The types.
const (
	Numeric    Type = iota
	NumberText      // every cell is a number, true, false or a word for "missing"
	Mixed           // mostly numbers; ordering or calculating with another cell is an error
	Codes           // digits that are equal only if spelt alike: 007, long ids, versions
	Words
)

// Typing is what a query must know to convert a column's cells.
type Typing struct {
	Type      Type
	Truths    []string // the spellings of true and false that occur
	YesOrNo   bool     // it has no other cells
	Amounts   bool     // it is text, but such as 9 ms, or many numbers beside a frequent "timeout"
	Fractions bool     // some number is not written as SQL writes an integer

	declared bool
	regional map[string]Value // cells that only their file's style explains, such as 0,25 and 1,234
}

// NeedsConversion reports whether cells are stored as text although they stand for numbers.
func (t Typing) NeedsConversion() bool { return t.Type != Numeric && t.Type != Words }

// Regional reports whether some cells have decimal commas or grouped thousands.
func (t Typing) Regional() bool { return t.regional != nil }

// Read is the package's Read, with what the column's files showed about their decimal marks.
func (t Typing) Read(text string) (Value, Spelling) {
	switch value, known := t.regional[text]; {
	case !known:
		return Read(text)
	case value.Kind == Text:
		return value, Word
	default:
		value.padding = 0
		return value, Decimal
	}
}

// Number is a row's value as a calculation sees it. A word stays text.
func (c *Column) Number(row int) Value {
	value := c.Get(row)
	if value.Kind == Text {
		value, _ = c.Read(value.Text)
	}
	return value
}

// Classify gives a filled column its type.
func (c *Column) Classify() {
	if !c.holds[Text] || c.declared {
		return
	}
	rows := make([]int32, c.texts.entries.length) // by text
	for row := range c.cells.length {
		if stored := c.cell(row); stored.tag() == tagText {
			rows[stored.payload()]++
		}
	}
	var count [Code + 1]int
	texts, withSign, withUnit, answered := 0, 0, 0, 0
	variety := 0 // the different numbers, less the different words
	for code, times := range rows {
		text := c.texts.text(code)
		_, spelling := c.Read(text)
		count[spelling] += int(times)
		texts += int(times)
		switch {
		case spelling == Truth:
			c.Truths = append(c.Truths, text)
		case spelling == Integer || spelling == Decimal:
			variety++
		case spelling != Word:
		case hasPercentOrCurrency(text):
			withSign += int(times)
		case '0' <= text[0] && text[0] <= '9':
			variety -= int(times)
			if !math.IsNaN(AsNumber(strings.TrimRightFunc(text, unicode.IsLetter))) {
				withUnit += int(times)
			}
		case len(text) <= len("yes") && slices.Contains([]string{"yes", "no", "y", "n"}, strings.ToLower(text)):
			answered += int(times)
			fallthrough
		default:
			variety--
		}
	}
	c.Fractions, c.YesOrNo = count[Decimal] > 0, answered > 0 && answered+count[Missing] == c.values
	numbers := c.values - count[Word] - count[Missing]
	switch {
	case numbers+withSign == 0, numbers+withSign < count[Word]-withSign:
		c.Type, c.Amounts = Words, 2*withUnit > count[Word] || variety > 0
	case count[Word] > 0:
		c.Type = Mixed
	case texts == c.values && count[Truth] == 0 && (count[Code] > 0 && !c.Fractions || c.holdsVersions()):
		c.Type = Codes
	case count[Code] > 0 || c.Fractions && c.Spellings().Twins[0] != "":
		c.Type = Mixed // which a result shows as written
	default:
		c.Type = NumberText
	}
}

// hasPercentOrCurrency tells 9% and $10, which nobody means to order as text.
func hasPercentOrCurrency(text string) bool {
	return strings.ContainsAny(text, "%$€£¥") && !math.IsNaN(bareAmount(text))
}

func bareAmount(text string) float64 {
	return AsNumber(strings.ReplaceAll(strings.Trim(text, "%$€£¥ "), ",", ""))
}

var versionName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(version|release|(^|[^a-z])(ver|v|tag|section|code|id|python|py|cuda|torch|go|node|lib|library|sdk))$`)
})

// holdsVersions tells versions from measurements, which have a fixed number of decimals or no zeros at their end.
// It takes a name such as "version", or else 3.9 beside 3.10.
func (c *Column) holdsVersions() bool {
	if c.padding.length == 0 && !c.Fractions {
		return false
	}
	const mostUnnamed = 100 // different values
	isNamed := versionName().MatchString(c.Name)
	seen, majors, widths, padded := map[string]bool{}, map[string]bool{}, map[int]bool{}, false
	for text, value := range c.written {
		major, minor, _ := strings.Cut(text, ".")
		seen[text], majors[major], widths[len(minor)], padded = true, true, true, padded || value.padding > 0
		if !isNamed && (len(seen) > mostUnnamed || len(minor) > 2 || len(minor) == 2 && minor > "30") {
			return false
		}
	}
	for major := range majors {
		isNamed = isNamed || major != "0" && seen[major+".9"] && seen[major+".10"]
	}
	return isNamed && padded && (len(widths) > 1 || len(majors) == 1 && !majors["0"])
}

// written yields the column's numbers with their spelling, each at least once.
func (c *Column) written(yield func(text string, value Value) bool) {
	for code := range c.texts.entries.length {
		text := c.texts.text(code)
		if value, _ := readPadded(text); value.IsNumber() && !yield(text, value) {
			return
		}
	}
	seen := map[Value]bool{}
	for row := range c.cells.length {
		stored := c.cell(row)
		value := c.decode(stored)
		if stored.tag() == tagFloat && stored.payload() < c.padding.length {
			value.padding = *c.padding.at(stored.payload())
		}
		if value.IsNumber() && !seen[value] {
			seen[value] = true
			if !yield(value.String(), value) {
				return
			}
		}
	}
}

// Spellings says whether a column writes one number in several ways.
type Spellings struct {
	Twins   [2]string // such as 3.1 and 3.10, which may be two codes; empty if there are none
	Several bool      // cells that are stored apart surely mean the same, as 1, "1.0" and "True" do
}

// Spellings is computed on first use, since it takes a pass over the column.
func (c *Column) Spellings() Spellings {
	c.spellingsOnce.Do(func() {
		holdsBoth := c.holds[Text] && (c.holds[Int] || c.holds[Float])
		mayDiffer := holdsBoth || c.Fractions || len(c.Truths) > 0 || c.padding.length > 0
		if c.declared || !mayDiffer {
			return
		}
		type spelt struct {
			text    string
			padding uint8
		}
		first := map[Value]spelt{}
		for text, value := range c.written {
			padding := value.padding
			value.padding = 0
			switch earlier, known := first[value.Whole()]; {
			case !known:
				first[value.Whole()] = spelt{text, padding}
			case earlier.padding != padding:
				c.spellings = Spellings{Twins: [2]string{earlier.text, text}}
				return
			default:
				c.spellings.Several = c.holds[Text]
			}
		}
	})
	return c.spellings
}

// SpellsNumbers reports whether some text of the column stands for a number.
func (c *Column) SpellsNumbers() bool { return c.numericText || c.Fractions || len(c.Truths) > 0 }
