package schema

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"pubcheck/internal/data/record"
)

// decode builds the next value in the types that v5 takes.
func decode(s *record.Scanner) any {
	switch s.Peek() {
	case record.Object:
		object := map[string]any{}
		for s.Enter(record.Object); s.NextKey(); {
			key := string(s.Key())
			object[key] = decode(s)
		}
		return object
	case record.Array:
		array := []any{}
		for s.Enter(record.Array); s.NextElement(); {
			array = append(array, decode(s))
		}
		return array
	case record.String:
		return string(s.Text())
	case record.Number:
		return bounded(s.Value())
	case record.Bool:
		return string(s.Value()) == "true"
	}
	s.Value()
	return nil
}

// maxMagnitude bounds a number's digits and exponent. v5 computes with exact fractions, which takes
// ever longer past it, and at last panics.
const (
	maxMagnitude = 2000
	huge, tiny   = "1e2000", "1e-2000"
	// nonFinite is a zero that nobody writes, so that what v5 says of it can be left out.
	nonFinite = json.Number("0e-2001")
)

// bounded returns a number, or a stand-in that is on the same side of every usual bound. NaN and
// Infinity, which are reported already, become nonFinite.
func bounded(number []byte) json.Number {
	if len(number) == 0 || number[len(number)-1] > '9' {
		return nonFinite
	}
	exponent := 0.0
	mantissa := number
	if e := bytes.IndexAny(number, "eE"); e >= 0 {
		mantissa = number[:e]
		exponent, _ = strconv.ParseFloat(string(number[e+1:]), 64)
	}
	if len(number) <= maxMagnitude && math.Abs(exponent) <= maxMagnitude {
		return json.Number(number)
	}
	sign := ""
	if number[0] == '-' {
		sign = "-"
	}
	switch f := record.Float(number); {
	case math.IsInf(f, 0):
		return json.Number(sign + huge)
	case f == 0 && bytes.ContainsAny(mantissa, "123456789"):
		return json.Number(sign + tiny)
	default:
		return json.Number(strconv.FormatFloat(f, 'g', -1, 64))
	}
}

func isStandIn(number json.Number) bool {
	magnitude := strings.TrimPrefix(string(number), "-")
	return magnitude == huge || magnitude == tiny
}

// valueAt returns what a pointer leads to in a decoded value.
func valueAt(value any, pointer string) any {
	keys, _ := record.SplitPointer(pointer)
	for _, key := range keys {
		switch container := value.(type) {
		case map[string]any:
			value = container[key]
		case []any:
			index, err := strconv.Atoi(key)
			if err != nil || index < 0 || index >= len(container) {
				return nil
			}
			value = container[index]
		}
	}
	return value
}

func kindOf(value any) record.Kind {
	switch value.(type) {
	case bool:
		return record.Bool
	case json.Number:
		return record.Number
	case string:
		return record.String
	case []any:
		return record.Array
	case map[string]any:
		return record.Object
	}
	return record.Null
}
