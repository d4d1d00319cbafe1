package record

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
)

// AppendCanonical appends a form of a well-formed value that is the same exactly for equal values,
// whatever their escapes, key order or way to write a number. It is not JSON.
func AppendCanonical(dst, value []byte) []byte {
	switch KindOf(value) {
	case String:
		return appendText(dst, Unquote(value))
	case Number:
		return appendDecimal(dst, value)
	case Array, Object:
		s := Scanner{data: value}
		return s.appendCanonical(dst)
	}
	return append(dst, value...)
}

func (s *Scanner) appendCanonical(dst []byte) []byte {
	switch s.Peek() {
	case Array:
		dst = append(dst, '[')
		for s.Enter(Array); s.NextElement(); {
			dst = s.appendCanonical(dst)
		}
		return append(dst, ']')
	case Object:
		var members [][]byte
		for s.Enter(Object); s.NextKey(); {
			members = append(members, s.appendCanonical(appendText(nil, s.Key())))
		}
		slices.SortFunc(members, bytes.Compare)
		return append(append(append(dst, '{'), bytes.Join(members, nil)...), '}')
	}
	return AppendCanonical(dst, s.Value())
}

func appendText(dst, text []byte) []byte {
	return append(binary.AppendUvarint(append(dst, '"'), uint64(len(text))), text...)
}

// appendDecimal writes a number as its digits, without zeros at either end, and a power of ten.
func appendDecimal(dst, number []byte) []byte {
	mantissa, exponent := number, int64(0)
	if e := bytes.IndexAny(number, "eE"); e >= 0 {
		var err error
		exponent, err = strconv.ParseInt(string(number[e+1:]), 10, 62)
		if err != nil {
			return append(append(dst, number...), ';')
		}
		mantissa = number[:e]
	}
	mantissa, negative := bytes.CutPrefix(mantissa, []byte("-"))
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	var room [32]byte
	digits := bytes.TrimLeft(append(append(room[:0], whole...), fraction...), "0")
	significant := bytes.TrimRight(digits, "0")
	if len(significant) == 0 {
		return append(dst, "0;"...)
	}
	if negative {
		dst = append(dst, '-')
	}
	dst = append(append(dst, significant...), 'e')
	return append(strconv.AppendInt(dst, exponent+int64(len(digits)-len(significant)-len(fraction)), 10), ';')
}
