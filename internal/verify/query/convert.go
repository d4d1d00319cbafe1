package query

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/query/store"
)

// SQLite counts a text as 0, and sorts it above every number. So wherever a statement uses a value that may be
// text as a number, the rewriter puts one of these conversions round it. They pass on all that is not text.

// conversion is given a text, and the flow and the words of the expression that it came from.
type conversion struct {
	name  string
	apply func(text string, from flow, written string) (store.Value, error)
}

var (
	forCalculation = conversion{"number", calculable}
	forCast        = conversion{"cast", castable}
	forEquality    = conversion{"equal", equatable}
	forJSONOrder   = conversion{"order", sortable}
	forPresence    = conversion{"present", present}
)

// calculable makes a number or NULL of a text, or refuses it.
func calculable(text string, from flow, written string) (store.Value, error) {
	value, spelling := from.read(text)
	if spelling == store.Word {
		return value, notANumber(text, from, written)
	}
	return value, nil
}

var leadingNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*[-+]?\.?\d+(,\d)?`) })

// castable also lets CAST take the number at the start of a text such as 7b, unless a comma would cut it short.
func castable(text string, from flow, written string) (store.Value, error) {
	value, err := calculable(text, from, written)
	if err != nil {
		if start := leadingNumber().FindString(text); start != "" && !strings.Contains(start, ",") {
			return value, nil
		}
	}
	return value, err
}

// equatable makes equal values of all spellings of a number. Other texts equal only themselves.
func equatable(text string, from flow, _ string) (store.Value, error) {
	switch value, spelling := from.read(text); spelling {
	case store.Truth, store.Integer, store.Decimal:
		return value.Whole(), nil
	}
	return store.TextValue(text), nil
}

// sortable is calculable, but lets a word pass.
func sortable(text string, _ flow, _ string) (store.Value, error) {
	value, _ := store.Read(text)
	return value, nil
}

// present makes NULL of a word for "missing".
func present(text string, from flow, _ string) (store.Value, error) {
	if _, spelling := from.read(text); spelling == store.Missing {
		return store.Value{}, nil
	}
	return store.TextValue(text), nil
}

func notANumber(text string, from flow, written string) error {
	place, declare := "", ""
	for _, column := range from.origins {
		if row := column.Find(text); row >= 0 && place == "" {
			place = fmt.Sprintf(" in column %s (%s)", record.Quote(column.Name), column.Table.Place(row))
			if column.Type == store.Mixed {
				declare = fmt.Sprintf("; if the column is text, declare types: {%s: text}", column.Name)
			} else if column.YesOrNo {
				declare = fmt.Sprintf("; for 1 and 0, declare types: {%s: boolean}", column.Name)
			}
		}
	}
	const longestShown = 40
	if len(written) > longestShown {
		written = "x"
	}
	cell := "'…'"
	if len(text) <= longestShown {
		cell = quoteText(text)
	}
	return fmt.Errorf("%s%s is not a number; leave it out with nullif(%s, %s), compare it as in %[3]s = %[4]s, "+
		"or read a unit with number(%[3]s)%[5]s", record.Quote(text), place, written, cell, declare)
}

// codeOrder is a collation that orders digits by their value, however many they are.
const codeOrder = `"#codes"`

func compareCodes(a, b []byte) int {
	x, y := strings.TrimSpace(string(a)), strings.TrimSpace(string(b))
	if order := cmp.Compare(store.AsNumber(x), store.AsNumber(y)); order != 0 {
		return order
	}
	if strings.HasPrefix(x, "-") { // what floats cannot tell apart has one sign and, but for padding, one length
		x, y = y, x
	}
	return cmp.Or(strings.Compare(strings.TrimLeft(x, "+-0"), strings.TrimLeft(y, "+-0")), strings.Compare(x, y))
}
