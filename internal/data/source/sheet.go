package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// sheet gives a worksheet's values as they are stored: 0.5712 for a cell that shows 57%. Only the way in which
// a cell is shown tells a date or a boolean from a number, so the sheet is read both ways, side by side.
type sheet struct {
	stored, shown *excelize.Rows
	from1904      bool
	row, cells    int // how many were read
	// merged has, by the row where they start, the cells that span several rows; spanning has their text by column.
	merged   map[int][]mergedCell
	spanning map[int]mergedCell

	// For reading it as text.
	ahead, held [][]string
	first, last int // the columns in use
	text        bytes.Buffer
	err         error
}

type mergedCell struct {
	column, lastRow int
	text            string
}

// The gaps between the cells of a sheet cost nothing in the file, but they do when it is read.
const mostCells = 50_000_000

// The patterns for dates that a workbook leaves to the reader's language.
var isoDates = excelize.Options{ShortDatePattern: "yyyy-mm-dd", LongDatePattern: "yyyy-mm-dd"}

func openSheet(book *excelize.File, name string) (s *sheet, err error) {
	defer damaged(&err)
	s = new(sheet)
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	s.from1904 = properties.Date1904 != nil && *properties.Date1904
	s.stored, err = book.Rows(name)
	if err == nil {
		s.shown, err = book.Rows(name)
	}
	return s, err
}

func (s *sheet) close() {
	_ = s.stored.Close()
	_ = s.shown.Close()
}

// next returns the cells of the next row, or io.EOF.
func (s *sheet) next() (cells []string, err error) {
	defer damaged(&err)
	if !s.stored.Next() || !s.shown.Next() {
		return nil, cmp.Or(s.stored.Error(), io.EOF)
	}
	cells, err = s.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	shown, err := s.shown.Columns(isoDates)
	for i := range min(len(cells), len(shown)) {
		cells[i] = s.value(cells[i], shown[i])
	}
	s.row, s.cells = s.row+1, s.cells+len(cells)
	if len(cells) > 0 {
		s.cells += s.last
	}
	if s.cells > mostCells {
		return nil, fmt.Errorf("a sheet spans more than the limit of %d cells", mostCells)
	}
	return s.repeatLabels(cells), err
}

// findMergedLabels notes the cells that are merged down a column. Finding them takes the whole sheet in memory,
// so the workbook is first searched for any.
func (s *sheet) findMergedLabels(book *excelize.File, name string) (err error) {
	defer damaged(&err)
	hasMerged := false
	for _, stored := range book.Pkg.Range {
		text, _ := stored.([]byte)
		hasMerged = hasMerged || bytes.Contains(text, []byte("mergeCell "))
	}
	if !hasMerged {
		return nil
	}
	areas, err := book.GetMergeCells(name, true)
	s.merged, s.spanning = map[int][]mergedCell{}, map[int]mergedCell{}
	for _, area := range areas {
		column, first, _ := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, last, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		if column > 0 && last > first {
			s.merged[first] = append(s.merged[first], mergedCell{column: column - 1, lastRow: last})
		}
	}
	return err
}

// repeatLabels gives a merged label to each row of numbers that it spans. A merged number stays in its first row,
// so that it counts once.
func (s *sheet) repeatLabels(cells []string) []string {
	hasNumber := len(s.spanning) > 0 && slices.ContainsFunc(cells, isNumber)
	for column, label := range s.spanning {
		if s.row > label.lastRow {
			delete(s.spanning, column)
		} else if hasNumber && column < len(cells) {
			cells[column] = label.text
		}
	}
	for _, label := range s.merged[s.row] {
		if label.column < len(cells) && !isNumber(cells[label.column]) {
			label.text = cells[label.column]
			s.spanning[label.column] = label
		}
	}
	return cells
}

func (s *sheet) value(stored, shown string) string {
	if stored == shown {
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case showsDate(shown):
		if date, err := excelize.ExcelDateToTime(number, s.from1904); err == nil {
			return strings.TrimSuffix(date.Round(time.Second).Format("2006-01-02T15:04:05"), "T00:00:00")
		}
	case number != math.Trunc(number):
		// Excel writes 0.1 as 0.10000000000000001.
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return stored
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil
}

// showsDate reports whether a formatted number has the parts of a date: three numbers, or the name of a month.
func showsDate(shown string) bool {
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(shown, month.String()[:3]) {
			return true
		}
	}
	date, _, _ := strings.Cut(shown, " ")
	for _, separator := range []string{"-", "/", "."} {
		if strings.Count(strings.Trim(date, separator), separator) == 2 {
			return true
		}
	}
	return strings.Contains(date, "年")
}

// rowEnd ends a row of a sheet's text, so that a line break in a cell does not count as a row.
const rowEnd = '\x1e'

// asText gives the sheet as CSV, so that titles and headers are found as in any table. Its first rows tell
// which columns are in use.
func (s *sheet) asText() (io.Reader, error) {
	const rowsAhead = 500
	s.first = math.MaxInt
	for len(s.ahead) < rowsAhead && s.err == nil {
		var cells []string
		cells, s.err = s.next()
		for column, cell := range cells {
			if cell != "" {
				s.first, s.last = min(s.first, column), max(s.last, column)
			}
		}
		s.ahead = append(s.ahead, cells)
	}
	s.first = min(s.first, s.last)
	if errors.Is(s.err, io.EOF) {
		return s, nil
	}
	return s, s.err
}

func (s *sheet) Read(buffer []byte) (int, error) {
	for s.text.Len() == 0 {
		var cells []string
		switch {
		case len(s.ahead) > 0:
			cells, s.ahead = s.ahead[0], s.ahead[1:]
		case s.err != nil:
			return 0, s.err
		default:
			cells, s.err = s.next()
		}
		s.addRow(cells)
	}
	return s.text.Read(buffer)
}

// addRow holds back empty rows and the notes after them until the table goes on, so that footnotes are no rows.
func (s *sheet) addRow(cells []string) {
	all := strings.Join(cells, "")
	isNote := len(s.held) > 0 && s.last > s.first && len(cells) > s.first && all == cells[s.first] && strings.Contains(all, " ")
	if all == "" {
		cells = nil
	}
	s.held = append(s.held, cells)
	if all != "" && !isNote {
		for _, row := range s.held {
			s.writeRow(row)
		}
		s.held = s.held[:0]
	}
}

// writeRow writes a cell outside the columns in use too, which makes the row too long for the header.
func (s *sheet) writeRow(cells []string) {
	first := s.first
	if strings.Join(cells[:min(first, len(cells))], "") != "" {
		first = 0
	}
	for column := first; len(cells) > 0 && column < max(s.last+1, len(cells)); column++ {
		if column > first {
			s.text.WriteByte(',')
		}
		if column >= len(cells) {
			continue
		}
		cell := strings.ReplaceAll(cells[column], string(rowEnd), " ")
		if strings.ContainsAny(cell, "\",\r") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		s.text.WriteString(cell)
	}
	s.text.WriteByte(rowEnd)
}
