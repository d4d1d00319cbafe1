package record

import (
	"bytes"
	"io"
	"slices"
	"unicode"
)

// splitter cuts delimited text into rows of cells.
type splitter struct {
	reader    io.Reader
	buffer    []byte
	pos       int
	readErr   error
	line      int  // of pos
	separator byte // a space stands for any run of white space
	newline   byte
	quoted    bool // text that is split at white space has quotes, as R writes it
	width     int  // of the last row
	cells     [][]byte
	unquoted  []byte // holds the cells that had doubled quotes
}

// next returns the next row, which is valid until the one after it. A *Fault concerns only this row.
func (s *splitter) next() (row Row, err error) {
	for {
		data := s.buffer[s.pos:]
		if len(data) == 0 && s.readErr != nil {
			return row, s.readErr
		}
		length, problem := s.split(data, isEnd(s.readErr))
		if length > 0 {
			row = Row{Cells: s.cells, Line: s.line, Text: data[:length]}
			s.pos, s.width = s.pos+length, len(s.cells)
			s.line += bytes.Count(row.Text, []byte{s.newline})
			if problem != "" {
				return row, &Fault{Line: row.Line, Message: problem}
			}
			return row, nil
		}
		if s.readErr != nil {
			return row, s.readErr
		}
		if len(data) > MaxSize {
			s.pos, s.readErr = len(s.buffer), io.EOF
			return row, tooLarge(s.line)
		}
		s.refill()
	}
}

// refill keeps what is still to be split, and reads more.
func (s *splitter) refill() {
	s.buffer, s.pos = s.buffer[:copy(s.buffer, s.buffer[s.pos:])], 0
	if len(s.buffer) == cap(s.buffer) {
		s.buffer = grow(s.buffer)
	}
	s.buffer, s.readErr = Fill(s.reader, s.buffer)
}

// splitWords cuts a line at white space.
func (s *splitter) splitWords(line []byte) {
	s.cells = slices.AppendSeq(s.cells, bytes.FieldsSeq(line))
	// Elsewhere a quote is a character like any other, unless the row is too long that way.
	tooLong := s.width > 0 && len(s.cells) > s.width
	if !s.quoted && !tooLong {
		return
	}
	s.cells = s.cells[:0]
	for line = bytes.TrimSpace(line); len(line) > 0; line = bytes.TrimSpace(line) {
		if end := quotedLength(line); end > 0 {
			s.cells, line = append(s.cells, bytes.ReplaceAll(line[1:end-1], []byte(`\"`), []byte(`"`))), line[end:]
			continue
		}
		end := bytes.IndexFunc(line, unicode.IsSpace)
		if end < 0 {
			end = len(line)
		}
		s.cells, line = append(s.cells, line[:end]), line[end:]
	}
}

// quotedLength measures the quoted word that a line starts with, or is 0.
func quotedLength(line []byte) int {
	for i := 1; i < len(line) && line[0] == '"'; i++ {
		endsWord := i+1 == len(line) || isSpace(line[i+1])
		if line[i] == '"' && line[i-1] != '\\' && endsWord {
			return i + 1
		}
	}
	return 0
}

// split puts the cells of the row that data starts with in s.cells, and returns its length with its
// line break, or 0 if more data is needed.
func (s *splitter) split(data []byte, atEOF bool) (length int, problem string) {
	s.cells, s.unquoted = s.cells[:0], s.unquoted[:0]
	end, complete := s.lineEnd(data, 0, atEOF)
	if !complete {
		return 0, ""
	}
	if s.separator == ' ' {
		s.splitWords(data[:end])
		return min(end+1, len(data)), ""
	}
	for i := 0; ; i++ {
		start := i
		for i < end && data[i] == ' ' {
			i++
		}
		if i < end && data[i] == '"' {
			closing, after := s.closingQuote(data, i)
			if s.joinsRows(data, end, after) {
				closing = 0
			} else if after == len(data) && !atEOF {
				return 0, ""
			}
			if closing > 0 {
				s.cells = append(s.cells, s.unquote(data[i+1:closing]))
				i = after
				if i > end {
					end, complete = s.lineEnd(data, i, atEOF)
				}
				if !complete {
					return 0, ""
				}
				if i == end {
					return min(end+1, len(data)), problem
				}
				continue
			}
			// In TSV a quote is usually just a character.
			if s.separator != '\t' {
				problem = `a cell opens a quote (") that does not close at the cell's end; inside quotes, write "" for one`
			}
		}
		for i < end && data[i] != s.separator {
			i++
		}
		if i == end {
			s.cells = append(s.cells, bytes.TrimRight(data[start:i], "\r"))
			return min(end+1, len(data)), problem
		}
		s.cells = append(s.cells, data[start:i:i])
	}
}

func (s *splitter) lineEnd(data []byte, from int, atEOF bool) (end int, complete bool) {
	if i := bytes.IndexByte(data[from:], s.newline); i >= 0 {
		return from + i, true
	}
	return len(data), atEOF
}

// closingQuote finds the quote that ends the cell opened at an offset, and the separator or line
// break after it. closing is 0 if the cell does not end that way.
func (s *splitter) closingQuote(data []byte, opening int) (closing, after int) {
	for i := opening + 1; ; i += 2 {
		distance := bytes.IndexByte(data[i:], '"')
		if distance < 0 {
			return 0, len(data)
		}
		i += distance
		if i+1 < len(data) && data[i+1] == '"' {
			continue
		}
		after = i + 1
		for after < len(data) && data[after] != s.newline && (data[after] == ' ' || data[after] == '\r') {
			after++
		}
		if after == len(data) || data[after] == s.separator || data[after] == s.newline {
			return i, after
		}
		return 0, after
	}
}

// joinsRows reports whether a quoted cell from the line that ends at end, up to after, would join lines
// of TSV that are whole rows by themselves. Its quotes are then stray ones.
func (s *splitter) joinsRows(data []byte, end, after int) bool {
	if s.separator != '\t' || after <= end {
		return false
	}
	tab := []byte{'\t'}
	tabs := bytes.Count(data[:end], tab)
	if tabs == 0 || tabs < s.width-1 {
		return false
	}
	for start := end + 1; start < after; start = end + 1 {
		end, _ = s.lineEnd(data, start, true)
		isIndentedText := data[start] == '\t'
		if !isIndentedText && bytes.Count(data[start:end], tab) == tabs {
			return true
		}
	}
	return false
}

// unquote undoubles quotes, and gives line breaks in a cell one spelling.
func (s *splitter) unquote(inside []byte) []byte {
	if bytes.IndexByte(inside, '"') < 0 && bytes.IndexByte(inside, '\r') < 0 {
		return inside
	}
	start := len(s.unquoted)
	for i := 0; i < len(inside); i++ {
		if inside[i] == '"' || (inside[i] == '\r' && i+1 < len(inside) && inside[i+1] == '\n') {
			i++
		}
		if inside[i] == s.newline {
			s.unquoted = append(s.unquoted, '\n')
		} else {
			s.unquoted = append(s.unquoted, inside[i])
		}
	}
	return s.unquoted[start:len(s.unquoted):len(s.unquoted)]
}
