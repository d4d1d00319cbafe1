package source

import (
	"bytes"
	"strconv"
	"strings"
)

// GuessHeader names the columns of a table whose first line is a row: one with numbers in the same columns as the
// next. It is given the start of the content, and returns nil for a table with a header. In CSV, where headers
// are the rule, the row must start with a number or be one that reading refuses as a header.
func GuessHeader(format *Format, head []byte) []string {
	table, err := format.OpenTable(bytes.NewReader(head))
	first, numbers := table.Columns, 0
	if len(first) == 0 {
		return nil
	}
	readsAsNumber := func(cell []byte) bool {
		number, _ := table.Number(cell)
		return number != nil
	}
	if format == CSV && err == nil && !readsAsNumber([]byte(first[0])) {
		return nil
	}
	second, err := table.Next()
	if err != nil {
		return nil
	}
	for i, cell := range second.Cells {
		if readsAsNumber(cell) != readsAsNumber([]byte(first[i])) {
			return nil
		} else if readsAsNumber(cell) {
			numbers++
		}
	}
	switch {
	case numbers == 0:
		return nil
	case len(first) == 6 && strings.EqualFold(first[1], "Q0"):
		return []string{"qid", "q0", "doc", "rank", "score", "tag"}
	case len(first) == 4 && format != CSV && (first[1] == "0" || first[1] == "Q0"):
		return []string{"qid", "iteration", "doc", "rel"}
	}
	names := make([]string, len(first))
	for i := range names {
		names[i] = "column" + strconv.Itoa(i+1)
	}
	return names
}
