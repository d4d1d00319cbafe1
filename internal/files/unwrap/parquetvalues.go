package unwrap

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"
	layout "github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/blake3"
)

// converter returns the function that writes a column's values as JSON.
func (c *column) converter(columnType parquet.Type) func([]byte, parquet.Value) []byte {
	var logical layout.LogicalTypeValue
	if annotation := columnType.LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	switch logical := logical.(type) {
	case *layout.DateType:
		return func(out []byte, v parquet.Value) []byte {
			return appendTime(out, time.Unix(integer(v)*24*60*60, 0), time.DateOnly)
		}
	case *layout.TimeType:
		return func(out []byte, v parquet.Value) []byte {
			return appendTime(out, instant(integer(v), logical.Unit), "15:04:05.999999999")
		}
	case *layout.TimestampType:
		style := localTimestamp
		if logical.IsAdjustedToUTC {
			style = time.RFC3339Nano
		}
		return func(out []byte, v parquet.Value) []byte {
			return appendTime(out, instant(integer(v), logical.Unit), style)
		}
	case *layout.DecimalType:
		c.decimal = true
		return func(out []byte, v parquet.Value) []byte { return appendDecimal(out, v, int(logical.Scale)) }
	case *layout.UUIDType:
		return func(out []byte, v parquet.Value) []byte {
			id := v.ByteArray()
			return fmt.Appendf(out, `"%x-%x-%x-%x-%x"`, id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	case *layout.Float16Type:
		return func(out []byte, v parquet.Value) []byte {
			return appendFloat(out, float16(binary.LittleEndian.Uint16(v.ByteArray())), 64)
		}
	case *layout.IntType:
		if !logical.IsSigned {
			return func(out []byte, v parquet.Value) []byte {
				if v.Kind() == parquet.Int32 {
					return strconv.AppendUint(out, uint64(v.Uint32()), 10)
				}
				return strconv.AppendUint(out, v.Uint64(), 10)
			}
		}
	}
	c.plain = true
	return func(out []byte, v parquet.Value) []byte { return c.appendPlain(out, &v) }
}

const localTimestamp = "2006-01-02T15:04:05.999999999"

func (c *column) appendPlain(out []byte, v *parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(out, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(out, integer(*v), 10)
	case parquet.Float:
		return appendFloat(out, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(out, v.Double(), 64)
	case parquet.Int96:
		const julianDayOf1970 = 2_440_588
		words := v.Int96()
		seconds := (int64(words[2]) - julianDayOf1970) * 24 * 60 * 60
		return appendTime(out, time.Unix(seconds, int64(words[1])<<32|int64(words[0])), localTimestamp)
	}
	data := v.ByteArray()
	if !slices.ContainsFunc(data, needsCare) {
		return append(append(append(out, '"'), data...), '"')
	}
	if !isBinary(data) {
		return appendString(out, data)
	}
	c.hasBinaries = c.hasBinaries || hidesText(data)
	if len(data) <= longestShownBinary {
		return fmt.Appendf(out, `"%x"`, data)
	}
	return fmt.Appendf(out, `"blake3:%x"`, blake3.Sum256(data))
}

func needsCare(c byte) bool { return c-' ' > '~'-' ' || c == '"' || c == '\\' }

const longestShownBinary = 32

// isBinary is true of what a JSON string cannot show, and of UTF-16. A stray zero in text is neither.
func isBinary(data []byte) bool {
	return !utf8.Valid(data) || bytes.Count(data, []byte{0}) > len(data)/4
}

func hidesText(data []byte) bool { return len(data) > longestShownBinary || hasText(data) }

func appendString(out, text []byte) []byte {
	out, _ = jsontext.AppendQuote(out, text) // bytes that are not UTF-8 become U+FFFD
	return out
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// appendFloat keeps a whole number from reading as an integer. NaN is how data frames mark a missing value.
// JSON has no word for infinity, but a number past the range is read as that.
func appendFloat(out []byte, f float64, bits int) []byte {
	switch {
	case math.IsNaN(f):
		return append(out, "null"...)
	case math.IsInf(f, 1):
		return append(out, "1e999"...)
	case math.IsInf(f, -1):
		return append(out, "-1e999"...)
	case f == math.Trunc(f) && math.Abs(f) < 1e21:
		return strconv.AppendFloat(out, f, 'f', 1, bits)
	}
	return jsontext.AppendFloat(out, f, bits)
}

func float16(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

func instant(count int64, unit layout.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *layout.MilliSeconds:
		return time.UnixMilli(count)
	case *layout.MicroSeconds:
		return time.UnixMicro(count)
	}
	return time.Unix(0, count)
}

func appendTime(out []byte, t time.Time, style string) []byte {
	return append(t.UTC().AppendFormat(append(out, '"'), style), '"')
}

func appendDecimal(out []byte, v parquet.Value, scale int) []byte {
	const mostDigits = 100
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(integer(v))
	} else if data := v.ByteArray(); unscaled.SetBytes(data).BitLen() == 8*len(data) && len(data) > 0 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data)))) // two's complement
	}
	if scale < 0 || scale > mostDigits {
		return fmt.Appendf(out, "%de%d", unscaled, -scale)
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return append(out, new(big.Rat).SetFrac(unscaled, power).FloatString(scale)...)
}

func floatValue(f float64) Value {
	if math.IsNaN(f) {
		return Value{}
	}
	return Value{Kind: Float, Float: f}
}

// valueOfJSON reads what a converter or a list gave.
func valueOfJSON(text []byte) Value {
	switch text[0] {
	case 'n':
		return Value{}
	case 't':
		return Value{Kind: Bool, Int: 1}
	case 'f':
		return Value{Kind: Bool}
	case '[', '{':
		return Value{Kind: JSON, Text: text}
	case '"':
		if unquoted, err := jsontext.AppendUnquote(nil, text); err == nil {
			return Value{Kind: Text, Text: unquoted}
		}
	}
	return Value{Kind: Number, Text: text}
}

// numberValue reads a number as the rows show it, so that a 32-bit 0.1 is 0.1 by column too.
func numberValue(digits []byte) Value {
	if bytes.ContainsAny(digits, ".e") {
		f, _ := strconv.ParseFloat(string(digits), 64) // past the range it is infinity, as meant
		return floatValue(f)
	}
	if n, err := strconv.ParseInt(string(digits), 10, 64); err == nil {
		return Value{Kind: Int, Int: n}
	}
	return Value{Kind: Number, Text: digits}
}
