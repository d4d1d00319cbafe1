package number

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// measure is a unit's kind and its size among the units of that kind. The size is 0 where custom varies.
type measure struct {
	kind string
	size float64
}

// durations are in seconds.
var durations = map[string]float64{
	"ps": 1e-12, "ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400,
	"nsec": 1e-9, "usec": 1e-6, "msec": 1e-3, "sec": 1, "min": 60, "hr": 3600,
	"nanosecond": 1e-9, "microsecond": 1e-6, "millisecond": 1e-3, "second": 1, "minute": 60, "hour": 3600,
	"day": 86400, "week": 604800, "month": 0, "year": 0,
	"毫秒": 1e-3, "秒": 1, "分钟": 60, "小时": 3600, "天": 86400,
}

// bases are the units that take a prefix, each with its kind.
var bases = map[string]string{
	"B": "size", "b": "size", "iB": "size", "ib": "size", "byte": "size", "bit": "size", "bps": "size/time",
	"m": "length", "g": "mass", "J": "energy", "Wh": "energy", "W": "power", "Hz": "frequency", "V": "voltage", "Pa": "pressure",
	"FLOP": "operations", "FLOPS": "operations", "L": "volume",
	"lb": "mass", "lbs": "mass", "oz": "mass", "tonne": "mass", "gram": "mass",
	"ft": "length", "feet": "length", "mile": "length", "meter": "length", "metre": "length",
	"USD": "money", "EUR": "money", "GBP": "money", "CNY": "money", "RMB": "money", "dollar": "money", "cent": "money",
}

var prefixes = []string{"", "n", "u", "µ", "μ", "m", "c", "k", "K", "M", "G", "g", "T", "P", "kilo", "mega", "giga", "tera"}

// measuresOf lists what a unit may be: m is minutes or metres. A rate is of the kinds of its two parts.
func measuresOf(unit string) []measure {
	var found []measure
	if above, below, isRate := strings.Cut(unit, "/"); isRate {
		for _, a := range measuresOrWord(above) {
			for _, b := range measuresOrWord(below) {
				found = append(found, measure{kind: a.kind + "/" + b.kind})
			}
		}
		return found
	}
	word := unit
	if len(word) > 1 {
		word = strings.ToLower(word)
	}
	if size, ok := durations[word]; ok {
		found = append(found, measure{"time", size})
	} else if size, ok := durations[strings.TrimSuffix(word, "s")]; ok && len(word) > 2 {
		found = append(found, measure{"time", size})
	}
	for _, start := range prefixes {
		base, ok := strings.CutPrefix(unit, start)
		if kind := bases[base]; ok && kind != "" {
			found = append(found, measure{kind: kind})
		} else if kind := bases[strings.TrimSuffix(base, "s")]; ok && kind != "" && len(base) > 3 {
			found = append(found, measure{kind: kind})
		}
	}
	return found
}

func measuresOrWord(unit string) []measure {
	if found := measuresOf(unit); len(found) > 0 {
		return found
	}
	return []measure{{kind: unit}}
}

// IsUnit reports whether a text is a scale, one of the user's units or a common unit of measure.
func IsUnit(text string, units map[string]float64) bool {
	return ScaleOf(text, units) != 0 || text == "$" || text == "×" || len(measuresOf(text)) > 0
}

// Undeclared is a printed unit that units lacks, although it has another of that kind.
type Undeclared struct {
	Unit, Declared string
	// Scale is what the declared unit makes of it, or 0 if that is not certain.
	Scale float64
}

// unitAfter gives the word after a number that has none of the user's units yet: that of "1.2k ms",
// "40 (min)" or "a 40-minute run".
func unitAfter(text string, n Number, units map[string]float64) string {
	if len(units) == 0 || n.Unit != "" && (units[n.Unit] != 0 || n.Scale < 1) {
		return ""
	}
	rest := text[skipSpace(text, n.End):]
	if strings.HasPrefix(text[n.End:], "-") {
		rest = text[n.End+1:]
	}
	inside, inBrackets := strings.CutPrefix(rest, "(")
	if unit := inside[:UnitLength(inside)]; !inBrackets || strings.HasPrefix(inside[len(unit):], ")") {
		return unit
	}
	return ""
}

// Lacks says what to do about the unit.
func (u Undeclared) Lacks() string {
	advice := fmt.Sprintf("%s, which units lacks although it has %s; add it there", u.Unit, u.Declared)
	if u.Scale != 0 {
		advice += fmt.Sprintf(" as %s: %s", u.Unit, strconv.FormatFloat(u.Scale, 'f', -1, 64))
	}
	return advice
}

// HasMeasure reports whether a common unit of measure follows a number.
func HasMeasure(text string, n Number) bool {
	rest := text[skipSpace(text, n.DigitsEnd):]
	return len(measuresOf(rest[:UnitLength(rest)])) > 0
}

// WithUnitAfter is the number times one of the user's units that does not directly follow its digits.
func WithUnitAfter(text string, n Number, units map[string]float64) Number {
	if scale := units[unitAfter(text, n, units)]; scale != 0 && scale != 1 {
		n.Scale, n.Implied = n.Scale*scale, 0
	}
	return n
}

// UndeclaredUnit looks at the word after a number. Counting it as 1 would make 40 min agree with 40 ms.
func UndeclaredUnit(text string, n Number, units map[string]float64) (found Undeclared, ok bool) {
	found.Unit = unitAfter(text, n, units)
	if found.Unit == "" || units[found.Unit] != 0 {
		return found, false
	}
	measures := measuresOf(found.Unit)
	if above, _, isRate := strings.Cut(found.Unit, "/"); isRate {
		measures = append(measures, measuresOf(above)...) // min/run is minutes, as ms/run would be read as ms
	}
	if len(measures) == 0 {
		return found, false
	}
	for _, declared := range slices.Sorted(maps.Keys(units)) {
		for _, known := range measuresOf(declared) {
			at := slices.IndexFunc(measures, func(m measure) bool { return m.kind == known.kind })
			if at < 0 {
				continue
			}
			found.Declared = declared
			if known.size != 0 {
				found.Scale = scaled(units[declared], measures[at].size/known.size)
			}
			return found, found.Scale != 1 // else it is another word for the query's own unit
		}
	}
	return found, false
}
