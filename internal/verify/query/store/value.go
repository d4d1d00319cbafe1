package store

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"pubcheck/internal/data/record"
)

// Kind is the type of a value, as in SQLite.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Int
	Float
	Text
)

// Value is one cell, or one argument of a function. Its text is often borrowed: clone it to keep it.
// With no more than four fields and 32 bytes it travels in registers, which halves the time to load a table.
type Value struct {
	Kind Kind
	marks
	bits uint64
	Text string
}

type marks struct {
	padding uint8 // the zeros that a file wrote after the last decimal, as in 3.10
	notes   notes
}

// Int is the value of an Int.
func (v Value) Int() int64 { return int64(v.bits) }

// Float is the value of a Float.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

func (v Value) isInfinite() bool { return v.Kind == Float && math.IsInf(v.Float(), 0) }

// notes are what a reader of files tells the loader about a value.
type notes uint8

const (
	keepsText notes = 1 << iota // its column must keep all cells as written
	regional                    // only the style of its file explains it
)

// IntValue makes a Value of an integer.
func IntValue(integer int64) Value { return Value{Kind: Int, bits: uint64(integer)} }

// FloatValue makes a Value of a float. NaN is NULL.
func FloatValue(float float64) Value {
	if math.IsNaN(float) {
		return Value{}
	}
	return Value{Kind: Float, bits: math.Float64bits(float)}
}

// TextValue makes a Value of a string.
func TextValue(text string) Value { return Value{Kind: Text, Text: text} }

// Borrow makes a Value of bytes without copying them. It is valid until they change.
func Borrow(text []byte) Value { return TextValue(borrowed(text)) }

func borrowed(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// bytesOf is for functions that only read their argument.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// IsNumber reports whether the value is an integer or a float.
func (v Value) IsNumber() bool { return v.Kind == Int || v.Kind == Float }

// Number is the value as a float, and NaN for NULL and for text.
func (v Value) Number() float64 {
	switch v.Kind {
	case Int:
		return float64(v.Int())
	case Float:
		return v.Float()
	}
	return math.NaN()
}

// Whole turns a float without a fraction into the integer that it equals.
func (v Value) Whole() Value {
	if v.Kind == Float && math.Abs(v.Float()) < 1<<63 && v.Float() == math.Trunc(v.Float()) {
		return IntValue(int64(v.Float()))
	}
	return v
}

// String is the value as a label or in a message.
func (v Value) String() string {
	switch v.Kind {
	case Int:
		return strconv.FormatInt(v.Int(), 10)
	case Float:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64) + strings.Repeat("0", int(v.padding))
	}
	return v.Text
}

// Owned is the value with a text of its own.
func (v Value) Owned() Value {
	v.Text = strings.Clone(v.Text)
	return v
}

// CompareNumbers orders two numbers, and two integers exactly.
func CompareNumbers(a, b Value) int {
	if a.Kind == Int && b.Kind == Int {
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(a.Number(), b.Number())
}

// Any is nil, an int64, a float64 or a string that is not borrowed.
func (v Value) Any() any {
	switch v.Kind {
	case Int:
		return v.Int()
	case Float:
		return v.Float()
	case Text:
		return strings.Clone(v.Text)
	}
	return nil
}

// Spelling is what a text says where a number may stand.
type Spelling uint8

// The spellings.
const (
	Word    Spelling = iota // no number
	Missing                 // N/A and its like
	Truth                   // true or false
	Integer                 // as SQL would write it
	Decimal                 // any other number
	Code                    // digits that a number would not keep: 007, or an integer beyond 64 bits
)

// Read gives the number that a text stands for in a calculation. A Word stays the text that it is.
func Read(text string) (Value, Spelling) {
	value, spelling := readPadded(text)
	value.padding = 0
	return value, spelling
}

func readPadded(text string) (Value, Spelling) {
	trimmed := strings.TrimSpace(text)
	number, spelling := readDigits(trimmed)
	switch {
	case spelling == Integer && len(trimmed) < len(text):
		return number, Decimal
	case number.isInfinite(): // a hexadecimal id such as 12e3456
		return number, Code
	case spelling != Word:
		return number, spelling
	}
	const longestWord = 16
	if len(trimmed) > longestWord {
		return TextValue(text), Word
	}
	if truth, ok := record.Boolean(bytesOf(trimmed)); ok {
		return TruthValue(truth), Truth
	}
	if sign, ok := record.Infinity(bytesOf(trimmed)); ok {
		return FloatValue(math.Inf(sign)), Decimal
	}
	if record.Missing(bytesOf(trimmed)) {
		return Value{}, Missing
	}
	return TextValue(text), Word
}

// TruthValue is 1 or 0.
func TruthValue(truth bool) Value {
	if truth {
		return IntValue(1)
	}
	return IntValue(0)
}

// readDigits reads a number in any form that SQL or JSON has.
func readDigits(text string) (Value, Spelling) {
	if value, spelling := readShort(text); spelling != Word {
		return value, spelling
	}
	float := AsNumber(text)
	if math.IsNaN(float) {
		return Value{}, Word
	}
	digits := strings.TrimLeft(text, "+-")
	if strings.ContainsAny(digits, ".eE") {
		value := FloatValue(float)
		value.padding = paddingOf(digits)
		return value, Decimal
	}
	integer, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return FloatValue(float), Code
	case len(digits) > 1 && digits[0] == '0':
		return IntValue(integer), Code
	case text[0] == '+' || text == "-0":
		return IntValue(integer), Decimal
	}
	return IntValue(integer), Integer
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// readShort reads the commonest numbers, such as 12 and 0.875, in one pass. Both operands of its division are
// exact, so the result is rounded correctly. Any other text is a Word to it.
func readShort(text string) (Value, Spelling) {
	if len(text) == 0 || len(text) > len(powersOfTen) {
		return Value{}, Word
	}
	digits, point := int64(0), len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.' && point == len(text):
			point = i
		default:
			return Value{}, Word
		}
	}
	switch {
	case point == 0 || point == len(text)-1 || text[0] == '0' && point > 1:
		return Value{}, Word
	case point == len(text):
		return IntValue(digits), Integer
	}
	value := FloatValue(float64(digits) / powersOfTen[len(text)-1-point])
	value.padding = paddingOf(text)
	return value, Decimal
}

// paddingOf counts the zeros after the last decimal that is none: 1 in 3.10, but 0 in 3.0.
func paddingOf(number string) uint8 {
	if number[len(number)-1] != '0' {
		return 0
	}
	significant := strings.TrimRight(number, "0")
	if strings.HasSuffix(significant, ".") || strings.ContainsAny(number, "eE") {
		return 0
	}
	return uint8(min(len(number)-len(significant), math.MaxUint8))
}

// AsNumber reads a text as SQLite does where it compares one with a number. It returns NaN for any other text.
func AsNumber(text string) float64 {
	hasDigit := false
	for i := range len(text) {
		if text[i]-'0' <= 9 {
			hasDigit = true
		} else if strings.IndexByte("+-.eE \t\n\v\f\r", text[i]) < 0 {
			return math.NaN()
		}
	}
	if !hasDigit {
		return math.NaN()
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil && !math.IsInf(number, 0) {
		return math.NaN()
	}
	return number
}
