package sqlfunc

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/query/store"
)

// parameter describes one argument of a statistic. Whatever its kind, a value is held as a float.
type parameter struct {
	name    string
	kind    parameterKind
	accepts func(float64) bool // nil for any number
	wanted  string             // what it accepts, for messages
	choices []string

	setting  bool // the same in every row
	optional bool
	fallback float64
	onNull   nullRule
}

type parameterKind int

const (
	numeric parameterKind = iota
	labelled
	chosen
	identifying
	textual
)

type nullRule int

const (
	skipRow nullRule = iota
	keepAsNaN
	refuse
)

func number(name string) parameter { return parameter{name: name, wanted: "a number"} }

func flag(name string) parameter { return parameter{name: name, wanted: "true or false"} }

func text(name string) parameter { return parameter{name: name, kind: textual} }

func label(name string) parameter { return parameter{name: name, kind: labelled} }

func identifier(name string) parameter {
	return parameter{name: name, kind: identifying, onNull: refuse, wanted: "an id"}
}

func binary(name string) parameter {
	return parameter{name: name, wanted: "0 or 1", accepts: func(v float64) bool { return v == 0 || v == 1 }}
}

func probability(name string) parameter { return between(name, 0, 1) }

func between(name string, least, most float64) parameter {
	wanted := fmt.Sprintf("from %.0f to %.0f", least, most)
	return parameter{name: name, wanted: wanted, accepts: func(v float64) bool { return least <= v && v <= most }}
}

func whole(name string, least, most float64) parameter {
	p := between(name, least, most)
	inRange := p.accepts
	p.wanted = "a whole number " + p.wanted
	p.accepts = func(v float64) bool { return inRange(v) && v == math.Trunc(v) }
	return p
}

func level() parameter {
	return optional(setting(parameter{
		name: "level", wanted: "between 0 and 1, such as 0.95",
		accepts: func(v float64) bool { return 0 < v && v < 1 },
	}), 0.95)
}

// choice is an optional word; the first is the default.
func choice[T ~string](name string, words ...T) parameter {
	p := parameter{name: name, kind: chosen, setting: true, optional: true}
	for _, word := range words {
		p.choices = append(p.choices, string(word))
	}
	p.wanted = "one of '" + strings.Join(p.choices, "', '") + "'"
	return p
}

func setting(p parameter) parameter {
	p.setting = true
	return p
}

func optional(p parameter, fallback float64) parameter {
	p.optional, p.fallback = true, fallback
	return p
}

func orNull(p parameter) parameter {
	p.onNull = keepAsNaN
	return p
}

func notNull(p parameter) parameter {
	p.onNull = refuse
	return p
}

// read turns a number or a choice that is not NULL into its float.
func (p *parameter) read(value store.Value) (float64, error) {
	if p.kind == chosen {
		if i := slices.Index(p.choices, value.Text); i >= 0 {
			return float64(i), nil
		}
	} else if v := value.Number(); !math.IsNaN(v) && (p.accepts == nil || p.accepts(v)) {
		return v, nil
	}
	return 0, fmt.Errorf("%s must be %s, not %s", p.name, p.wanted, record.Quote(value.String()))
}
