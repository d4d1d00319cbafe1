package record

import (
	"bytes"
	"fmt"
	"strings"
)

// decimalStyle is the mark that a table's numbers have before their decimals.
type decimalStyle int

const (
	unknownMark decimalStyle = iota
	pointMark
	commaMark
)

// Number returns a cell as a JSON number, for Int or Float, or nil if it is none (007 is none). It
// reads decimal commas and grouped thousands. The result is valid until the next call. The error is
// for a number such as 1,234 in a file that does not show what the mark means; it matters only if the
// column holds numbers.
func (t *Table) Number(cell []byte) ([]byte, error) { return t.AppendNumber(t.number[:0], cell) }

// AppendNumber is Number for several goroutines at once. The result is a part of the cell, or uses the
// room of an empty buffer.
func (t *Table) AppendNumber(buffer, cell []byte) ([]byte, error) {
	cell = bytes.TrimSpace(cell)
	decimal := t.decimal()
	if decimal != commaMark && isPlainNumber(cell) {
		return cell, nil
	}
	var rooms [2][32]byte
	point, comma := withMark(rooms[0][:0], cell, '.'), withMark(rooms[1][:0], cell, ',')
	hasComma := bytes.IndexByte(cell, ',') >= 0
	var number []byte
	switch {
	case comma == nil || bytes.Equal(point, comma) || decimal == pointMark:
		number = point
	case decimal == unknownMark && !hasComma && (point == nil || t.rows.separator != ';'):
		number = point
	case point == nil || decimal == commaMark && hasComma:
		number = comma
	default:
		return nil, fmt.Errorf("%s may mean %s or %s; save the file without thousands separators, and with decimal points",
			string(cell), string(point), string(comma))
	}
	if number == nil {
		return nil, nil
	}
	return append(buffer, number...), nil
}

// isPlainNumber reports whether a cell is a JSON number without an exponent.
func isPlainNumber(cell []byte) bool {
	cell = bytes.TrimPrefix(cell, []byte("-"))
	whole := skipDigits(cell, 0)
	if whole == 0 || (cell[0] == '0' && whole > 1) {
		return false
	}
	return whole == len(cell) || (cell[whole] == '.' && whole+1 < len(cell) && skipDigits(cell, whole+1) == len(cell))
}

// withMark appends a cell as a JSON number, read with this decimal mark, or returns nil.
func withMark(dst, cell []byte, mark byte) []byte {
	for _, sign := range [...]string{"-", "−", "+"} {
		if rest, ok := bytes.CutPrefix(cell, []byte(sign)); ok {
			cell = rest
			if sign != "+" {
				dst = append(dst, '-')
			}
			break
		}
	}
	whole := skipDigits(cell, 0)
	if whole > 1 && cell[0] == '0' {
		return nil
	}
	dst, rest := append(dst, cell[:whole]...), cell[whole:]
	if whole == 0 {
		dst = append(dst, '0')
	} else if whole <= 3 && cell[0] != '0' {
		dst, rest = appendGroups(dst, rest, mark)
	}
	decimals := 0
	if len(rest) > 0 && rest[0] == mark {
		decimals = skipDigits(rest, 1) - 1
		if decimals > 0 {
			dst = append(append(dst, '.'), rest[1:1+decimals]...)
		}
		rest = rest[1+decimals:]
		if decimals == 0 && mark == ',' {
			return nil
		}
	}
	if whole+decimals == 0 || (len(rest) > 0 && !isExponent(rest)) {
		return nil
	}
	return append(dst, rest...)
}

// appendGroups takes the groups of three digits that text starts with.
func appendGroups(dst, text []byte, mark byte) (number, rest []byte) {
	for _, separator := range [...]string{",", ".", "\u00a0", "\u202f", "'", "’"} {
		if separator[0] == mark || !bytes.HasPrefix(text, []byte(separator)) {
			continue
		}
		number, rest = dst, text
		size := len(separator)
		for bytes.HasPrefix(rest, []byte(separator)) && skipDigits(rest, size) == size+3 {
			number, rest = append(number, rest[size:size+3]...), rest[size+3:]
		}
		return number, rest
	}
	return dst, text
}

func isExponent(text []byte) bool {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return false
	}
	start := 1
	if text[1] == '+' || text[1] == '-' {
		start++
	}
	return start < len(text) && skipDigits(text, start) == len(text)
}

// decimalStyleOf looks for cells that are numbers with only one of the marks. Without any, commas
// between cells tell, since spreadsheets avoid them where the comma is the decimal mark.
func decimalStyleOf(rows []sampleRow, separator byte) decimalStyle {
	points, commas := 0, 0
	for _, row := range rows {
		for _, cell := range row.cells {
			if !strings.ContainsAny(cell, ".,") || len(cell) > 40 {
				continue
			}
			switch point, comma := withMark(nil, []byte(cell), '.'), withMark(nil, []byte(cell), ','); {
			case point != nil && comma == nil:
				points++
			case point == nil && comma != nil && strings.Contains(cell, ","):
				commas++
			}
		}
	}
	switch {
	case commas > 0 && points > 0 && separator == ';':
		return unknownMark
	case commas > points:
		return commaMark
	case points > 0 || separator == ',' || separator == ' ':
		return pointMark
	}
	return unknownMark
}
