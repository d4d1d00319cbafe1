package record

import (
	"bytes"
	"iter"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/text/wtf8"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Invalid Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind for a message: "an object".
func (k Kind) String() string {
	return [...]string{"no value", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// KindOf gives the kind of a value that has no white space before it.
func KindOf(value []byte) Kind {
	if len(value) == 0 {
		return Invalid
	}
	return kindOfByte(value[0])
}

var kinds = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '[': Array, '{': Object, '-': Number, 'N': Number, 'I': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number, '5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

func kindOfByte(c byte) Kind { return kinds[c] }

// Unquote decodes a well-formed JSON string. Without escapes the result is a part of value. A lone
// surrogate becomes U+FFFD.
func Unquote(value []byte) []byte {
	if len(value) < 2 {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1 : len(value)-1]
	}
	return wtf8.AppendUnquoted(make([]byte, 0, len(value)), value)
}

// AppendQuote appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendQuote[T ~string | ~[]byte](dst []byte, text T) []byte {
	plain := []byte(text)
	if end, wide := plainRun(plain, 0); end == len(plain) && !wide {
		return append(append(append(dst, '"'), plain...), '"')
	}
	dst, _ = jsontext.AppendQuote(dst, plain)
	return dst
}

// Float reads a well-formed JSON number. NaN and Infinity give those floats; so does a number too
// large for a float64. Anything else gives NaN.
func Float(value []byte) float64 {
	if digits, negative := bytes.CutPrefix(value, []byte("-")); len(digits) <= 15 {
		if f, ok := shortDecimal(digits); ok && negative {
			return -f
		} else if ok {
			return f
		}
	}
	f, err := strconv.ParseFloat(string(value), 64)
	if err != nil && !math.IsInf(f, 0) {
		return math.NaN()
	}
	return f
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// shortDecimal reads up to 15 digits and a point. Both operands of its division are exact, so the
// result is rounded correctly.
func shortDecimal(value []byte) (float64, bool) {
	if len(value) == 0 {
		return 0, false
	}
	digits, decimals := int64(0), 0
	for i, c := range value {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.' && decimals == 0:
			decimals = len(value) - 1 - i
		default:
			return 0, false
		}
	}
	return float64(digits) / powersOfTen[decimals], true
}

// Members yields the decoded keys and the values of a well-formed object, and nothing for another
// kind of value. For many records, or unchecked ones, keep a Scanner.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		s := Scanner{data: object}
		for s.Enter(Object); s.NextKey(); {
			key := s.Key()
			if value := s.Value(); value == nil || !yield(key, value) {
				return
			}
		}
	}
}

// Elements yields the indexes and values of a well-formed array, and nothing for another kind of value.
func Elements(array []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		s := Scanner{data: array}
		s.Enter(Array)
		for i := 0; s.NextElement(); i++ {
			if value := s.Value(); value == nil || !yield(i, value) {
				return
			}
		}
	}
}
