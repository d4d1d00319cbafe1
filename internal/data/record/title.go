package record

// A header is looked for in this many rows.
const titleRows = 50

// headerIndex finds the header below any title. Taking a header for a title would lose a row in
// silence, so in doubt the first row is the header, and rows that do not fit it are faults.
func headerIndex(rows []sampleRow) int {
	width := usualWidth(rows)
	if width < 2 {
		return 0
	}
	header, onlyNotes := 0, true
	for i, row := range rows[:min(len(rows)-1, titleRows)] {
		next := rows[i+1]
		isNote := row.isLone() || row.isComment() && row.width() != width
		if !isNote && row.width() >= width {
			isTitleWithComma := i == 0 && len(row.cells) == 2 && next.afterBlank && headsNumbers(rows[1:])
			if isTitleWithComma {
				return 1
			}
			break
		}
		onlyNotes = onlyNotes && isNote
		if followsTitle(rows[i:], width, onlyNotes) {
			header = i + 1
		}
	}
	return header
}

// followsTitle reports whether the second of some rows may be the header, and the first the end of a title.
// onlyNotes says that all rows up to the first are comments or have one cell.
func followsTitle(rows []sampleRow, width int, onlyNotes bool) bool {
	title, next := rows[0], rows[1]
	allWords := !next.hasNumber()
	switch {
	case next.isLone():
		return false
	case next.afterBlank:
		return allWords || onlyNotes
	case !onlyNotes:
		return false
	case allWords: // a spreadsheet pads its title with separators
		return headsNumbers(rows[1:]) || len(title.cells) > 1 || width > 2
	}
	// A header such as model,2020,2021.
	return width > 2 && !looksNumeric(next.cells[0]) && len(title.cells) == 1
}

// headsNumbers reports whether the first row has only words, and the one right below it a number.
func headsNumbers(rows []sampleRow) bool {
	return len(rows) > 1 && !rows[0].hasNumber() && !rows[1].afterBlank && rows[1].hasNumber()
}

// usualWidth is the commonest number of cells in a row, without empty columns at the end. Rows of
// one cell count only if most are.
func usualWidth(rows []sampleRow) int {
	counts, usual, used := map[int]int{}, 0, 0
	for _, row := range rows {
		width := len(row.cells)
		counts[width]++
		if width > 1 && counts[width] >= counts[usual] {
			usual = width
		}
	}
	if counts[usual] < 2 || counts[1] > 2*counts[usual] {
		return 1
	}
	for _, row := range rows {
		if len(row.cells) == usual {
			used = max(used, row.width())
		}
	}
	return used
}
