package source

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/text/suggest"
)

// A workbook is held in memory, packed and unpacked.
const (
	largestWorkbook = 64 << 20
	largestUnpacked = 256 << 20
)

// readSheets visits the sheet that at names, or each one for /{name}. Without at, only one may hold a table.
func readSheets(s *Source, rows *Rows, stored io.Reader, visit func(*Rows) error) error {
	book, err := openWorkbook(stored)
	if err != nil {
		return err
	}
	defer func() { _ = book.Close() }()
	sheets, part, err := chooseSheets(book, s.options.At)
	if err != nil {
		return err
	}
	for _, name := range sheets {
		sheet := *rows
		sheet.At = "/" + record.Escape(name)
		if part != "" {
			sheet.Parts = append(slices.Clip(rows.Parts), glob.Part{Name: part, Text: name})
		}
		err := s.readSheet(book, name, &sheet, visit)
		if fault, ok := errors.AsType[*record.Fault](err); ok {
			fault.Message = fmt.Sprintf("in sheet %s, %s", record.Quote(name), fault.Message)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func openWorkbook(stored io.Reader) (book *excelize.File, err error) {
	data, err := unwrap.ReadAll(stored, largestWorkbook)
	if err != nil {
		return nil, fmt.Errorf("%w; save the sheet as CSV", err)
	}
	if !bytes.HasPrefix(data, []byte("PK")) {
		// unwrap names the usual causes, such as a Git LFS pointer.
		content, err := unwrap.Open(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		_ = content.Close()
		return nil, errors.New("it is not an xlsx workbook; save it as one without a password, or set format")
	}
	defer damaged(&err)
	// With both limits alike, nothing is unpacked to a temporary file.
	limits := excelize.Options{UnzipSizeLimit: largestUnpacked, UnzipXMLSizeLimit: largestUnpacked}
	book, err = excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return nil, err
	}
	return book, checkSheets(book)
}

// checkSheets finds broken XML, which the library would take for the end of a sheet.
func checkSheets(book *excelize.File) error {
	for name, stored := range book.Pkg.Range {
		text, _ := stored.([]byte)
		if !strings.Contains(fmt.Sprint(name), "worksheets/") || !strings.HasSuffix(fmt.Sprint(name), ".xml") {
			continue
		}
		decoder := xml.NewDecoder(bytes.NewReader(text))
		decoder.CharsetReader = book.CharsetReader
		var err error
		for err == nil {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// damaged words a failure of the library, which may be a panic. It must be deferred directly.
func damaged(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%v", problem)
	}
	if *err != nil && !errors.Is(*err, io.EOF) {
		*err = fmt.Errorf("the workbook cannot be read (%w); save it again, or save the sheet as CSV", *err)
	}
}

func chooseSheets(book *excelize.File, at string) (sheets []string, part string, err error) {
	all := book.GetSheetList()
	pattern, _ := record.ParsePattern(at) // New has checked it
	if len(pattern) > 1 {
		return nil, "", fmt.Errorf("at names one sheet, as in /Sheet1, and not %s", at)
	}
	if len(pattern) == 1 && !pattern[0].Any {
		wanted := pattern[0].Text
		i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(name, wanted) })
		if i < 0 {
			return nil, "", fmt.Errorf("there is no sheet %s%s", record.Quote(wanted), suggest.Hint(wanted, all))
		}
		return all[i : i+1], "", nil
	}
	var tables []string
	for _, name := range all {
		used, isTable, err := survey(book, name)
		if err != nil {
			return nil, "", err
		}
		if used {
			sheets = append(sheets, name)
		}
		if isTable {
			tables = append(tables, name)
		}
	}
	if len(tables) > 0 {
		sheets = tables
	}
	switch {
	case at != "":
		return sheets, pattern[0].Name, nil
	case len(sheets) > 1:
		return nil, "", fmt.Errorf("it has the sheets %s; choose one with at: /%s, or all with at: \"/{sheet}\"",
			strings.Join(sheets, ", "), record.Escape(sheets[0]))
	}
	return sheets, "", nil
}

// survey tells an empty sheet, and a page of notes with one text in each row, from a table.
func survey(book *excelize.File, name string) (used, isTable bool, err error) {
	sheet, err := openSheet(book, name)
	if err != nil {
		return false, false, err
	}
	defer sheet.close()
	for !isTable {
		cells, err := sheet.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return false, false, err
		}
		cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
		used, isTable = used || len(cells) > 0, len(cells) > 1 || slices.ContainsFunc(cells, isNumber)
	}
	return used, isTable, nil
}

func (s *Source) readSheet(book *excelize.File, name string, rows *Rows, visit func(*Rows) error) error {
	if hasUncomputedFormulas(book, name) {
		return fmt.Errorf("the sheet %s has formulas that were never computed; open the workbook in a spreadsheet and save it",
			record.Quote(name))
	}
	sheet, err := openSheet(book, name)
	if err != nil {
		return err
	}
	defer sheet.close()
	if err := sheet.findMergedLabels(book, name); err != nil {
		return err
	}
	text, err := sheet.asText()
	if err != nil {
		return err
	}
	options := record.TableOptions{Separators: ",", Newline: rowEnd}
	return s.visitTable(rows, text, options, visit)
}

// hasUncomputedFormulas knows the sheets of openpyxl and XlsxWriter, which store nothing or 0 as a formula's
// result and ask the program that opens the file to compute it.
func hasUncomputedFormulas(book *excelize.File, name string) bool {
	properties, err := book.GetCalcProps()
	if err != nil || properties.FullCalcOnLoad == nil || !*properties.FullCalcOnLoad {
		return false
	}
	for id, sheet := range book.GetSheetMap() {
		if sheet == name {
			stored, _ := book.Pkg.Load(fmt.Sprintf("xl/worksheets/sheet%d.xml", id))
			text, _ := stored.([]byte)
			return regexp.MustCompile(`</f>(<v ?/>|<v>0?</v>)?</c>`).Match(text)
		}
	}
	return false
}
