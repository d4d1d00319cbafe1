package dataset

import (
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
)

// wordForTable speaks of cells and columns, where the schema's message has values and keys.
func (r *reading) wordForTable(place *sighting, rec *record.Record, problem schema.Problem) {
	missing := problem.Keyword == "required" && problem.Pointer == ""
	switch {
	case missing && slices.Contains(r.columns, problem.Key):
		place.pointer, place.message = "/"+record.Escape(problem.Key), "the cell is empty, and the schema requires a value"
	case missing, problem.Unknown && strings.Count(problem.Pointer, "/") == 1:
		place.message = strings.Replace(place.message, "key", "column", 1)
	case problem.Keyword == "type" && strings.Count(problem.Pointer, "/") == 1:
		if cell, _ := record.Find(rec.Raw, problem.Pointer); record.KindOf(cell) == record.String {
			place.message += whyText(strings.TrimSpace(string(record.Unquote(cell))))
		}
	}
}

// whyText names the usual reasons for which a cell could be read only as a string.
func whyText(cell string) string {
	isOneOf := func(words string) bool { return slices.Contains(strings.Fields(words), strings.ToLower(cell)) }
	_, isInfinite := record.Infinity([]byte(cell))
	switch {
	case record.Missing([]byte(cell)):
		return ": the cell marks a missing value, and the schema does not allow null"
	case isInfinite:
		return ": infinity is no number in JSON Schema"
	case isOneOf("yes no y n t f"):
		return ": a boolean is true or false, or 1 or 0"
	case cell[0] == '#' && strings.ContainsAny(cell[len(cell)-1:], "!?#"):
		return ": the cell holds a spreadsheet's error"
	case strings.HasPrefix(cell, "['") || strings.HasPrefix(cell, "{'"):
		return ": this is Python's spelling; write the cell with json.dumps"
	case cell[0] == '0' && strings.Trim(cell, "0123456789") == "":
		return ": digits with a leading zero are text"
	case strings.ContainsAny(cell, "0123456789") && len(cell) < 20:
		return ": write a number plainly, as in -1234.5, with no unit, brackets or other marks"
	}
	return ""
}
