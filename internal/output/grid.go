package output

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-runewidth"
)

// Grid is the result of a query. A value is nil, an int64, a float64 or a string.
type Grid struct {
	Columns []string
	Rows    [][]any
}

// Mask passes every name and text through mask.
func (g Grid) Mask(mask func(string) string) {
	for i, name := range g.Columns {
		g.Columns[i] = mask(name)
	}
	for _, row := range g.Rows {
		for i, value := range row {
			if text, ok := value.(string); ok {
				row[i] = mask(text)
			}
		}
	}
}

// Text writes aligned columns, numbers to the right.
func (g Grid) Text(w io.Writer) error {
	const widest = 80 // a longer text runs over, so that it does not push every other row apart
	measure := runewidth.Condition{}
	lines := [][]string{make([]string, len(g.Columns)), make([]string, len(g.Columns))}
	widths, hasText := make([]int, len(g.Columns)), make([]bool, len(g.Columns))
	for i, name := range g.Columns {
		lines[0][i] = Plain(name)
		widths[i] = min(measure.StringWidth(lines[0][i]), widest)
	}
	for _, row := range g.Rows {
		line := make([]string, len(row))
		for i, value := range row {
			_, isText := value.(string)
			line[i], hasText[i] = Plain(cellText(value, "NULL")), hasText[i] || isText
			widths[i] = max(widths[i], min(measure.StringWidth(line[i]), widest))
		}
		lines = append(lines, line)
	}
	for i, width := range widths {
		lines[1][i] = strings.Repeat("-", width)
	}

	out := bufio.NewWriter(w)
	for _, line := range lines {
		for i, cell := range line {
			if hasText[i] {
				line[i] = measure.FillRight(cell, widths[i])
			} else {
				line[i] = measure.FillLeft(cell, widths[i])
			}
		}
		_, _ = out.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n") // Flush has the error
	}
	return out.Flush()
}

func cellText(value any, null string) string {
	float, isFloat := value.(float64)
	switch size := math.Abs(float); {
	case value == nil:
		return null
	case math.IsInf(size, 0):
		return strings.TrimPrefix(fmt.Sprint(float), "+") + "inity"
	case isFloat && 1e-6 <= size && size < 1e21:
		return strconv.FormatFloat(float, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// CSV writes a header and the rows. NULL is an empty cell.
func (g Grid) CSV(w io.Writer) error {
	out := csv.NewWriter(w)
	cells := make([]string, len(g.Columns))
	for i, name := range g.Columns {
		cells[i] = spreadsheetText(name)
	}
	_ = out.Write(cells) // Error has it
	for _, row := range g.Rows {
		for i, value := range row {
			if text, ok := value.(string); ok {
				cells[i] = spreadsheetText(text)
			} else {
				cells[i] = cellText(value, "")
			}
		}
		if len(cells) == 1 && cells[0] == "" { // an empty line would be no row
			out.Flush()
			if _, err := io.WriteString(w, "\"\"\n"); err != nil {
				return err
			}
			continue
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

// spreadsheetText keeps a text from being run as a formula, or obeyed by a terminal. Its lines stay lines.
func spreadsheetText(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	plain := strings.Join(lines, "\n")
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + plain
	}
	return plain
}

// JSON writes an array with an object for each row. A repeated name gets a number, as in id:1.
func (g Grid) JSON(w io.Writer) error {
	names, taken := make([]string, len(g.Columns)), map[string]bool{}
	for i, name := range g.Columns {
		name = strings.ToValidUTF8(name, "\ufffd")
		names[i] = name
		for n := 1; taken[names[i]]; n++ {
			names[i] = fmt.Sprintf("%s:%d", name, n)
		}
		taken[names[i]] = true
	}
	rows := make([]jsonRow, len(g.Rows))
	for i, values := range g.Rows {
		rows[i] = jsonRow{names, values}
	}
	return WriteJSON(w, rows)
}

// jsonRow keeps its keys in the order of the query.
type jsonRow struct {
	names  []string
	values []any
}

func (r jsonRow) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i, value := range r.values {
		if float, ok := value.(float64); ok && math.IsInf(float, 0) {
			value = cellText(value, "")
		}
		if err := encoder.WriteToken(jsontext.String(r.names[i])); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, value); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}
