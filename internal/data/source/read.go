package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
)

// Rows is the rows of one file, or of one sheet: a Table of text cells, or else JSON records.
// It is valid during its visit.
type Rows struct {
	File
	// Format is what the file turned out to be.
	Format *Format
	// At is the pointer that picks a sheet, as in /Sheet1.
	At string

	Table *record.Table

	// Content and Records are for record.Map or record.Each.
	Content io.Reader
	Records record.Options
	// Converted is set if the records were made from another format, so that only their lines are the file's.
	Converted bool
	// Parquet is a quicker way to the same rows, or nil. Use one of the two.
	Parquet *unwrap.Parquet
	// Document is the file itself, where it is JSON that was rearranged into rows.
	Document []byte
	// NearMisses is known once the rows have been read.
	NearMisses NearMisses
}

// Read visits the rows of files that Find gave, in order. An error names its file, and the line of a *record.Fault.
func (s *Source) Read(fsys fs.FS, files []File, visit func(*Rows) error) error {
	for len(files) > 0 {
		count := 1
		for files[0].archive != "" && count < len(files) && files[count].archive == files[0].archive {
			count++
		}
		if err := s.readStoredFile(fsys, files[:count], visit); err != nil {
			return err
		}
		files = files[count:]
	}
	return nil
}

// readStoredFile reads one file, or members of one archive.
func (s *Source) readStoredFile(fsys fs.FS, files []File, visit func(*Rows) error) error {
	if archive := files[0].archive; archive != "" {
		wanted := map[string]File{}
		for _, file := range files {
			wanted[file.Path] = file
		}
		return eachMember(fsys, archive, s.Enters, func(name string, stored io.Reader) error {
			if file, ok := wanted[name]; ok {
				return placed(name, s.ReadStored(file, stored, visit))
			}
			return nil
		})
	}
	stored, err := fsys.Open(files[0].Path)
	if err != nil {
		return placed(files[0].Path, err)
	}
	defer func() { _ = stored.Close() }()
	return placed(files[0].Path, s.ReadStored(files[0], stored, visit))
}

// placed adds a file's name to an error.
func placed(name string, err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*record.Fault](err); ok && fault.Line > 0 {
		return fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Message)
	}
	return fmt.Errorf("%s: %w", name, ospath.Cause(err))
}

// ReadStored visits the rows of one file, given its bytes as they are stored.
func (s *Source) ReadStored(file File, stored io.Reader, visit func(*Rows) error) error {
	format, err := s.FormatOf(file.Path)
	if err != nil {
		return err
	}
	if format.container {
		return format.read(s, &Rows{File: file, Format: format}, stored, visit)
	}
	content, err := unwrap.OpenContent(file.Path, stored)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return s.ReadContent(file, content, visit)
}

// ReadContent is ReadStored for a file that unwrap has opened, which a spreadsheet cannot be.
func (s *Source) ReadContent(file File, content io.Reader, visit func(*Rows) error) error {
	columns, isParquet := unwrap.ParquetOf(content)
	if s.options.At != "" {
		columns = nil
	}
	return s.read(&Rows{File: file, Parquet: columns, Converted: isParquet}, content, visit)
}

// ReadPart is ReadStored for content that unwrap.Walk visits.
func (s *Source) ReadPart(part unwrap.Part, content io.Reader, visit func(*Rows) error) error {
	file, _ := s.Match(part.Path)
	file.Path = part.Path
	return s.read(&Rows{File: file, Converted: part.Rows}, content, visit)
}

func (s *Source) read(rows *Rows, content io.Reader, visit func(*Rows) error) (err error) {
	if rows.Converted {
		rows.Format = Parquet
		return readLines(s, rows, content, visit)
	}
	rows.Format, err = s.FormatOf(rows.Path)
	switch {
	case err != nil:
		return err
	case rows.Format == Parquet:
		return errors.New("it is not a Parquet file")
	}
	return rows.Format.read(s, rows, content, func(rows *Rows) error {
		if rows.Records.Format == record.JSON {
			rows.Records.Lacking = func(pointer string) { rows.NearMisses.add(0, []byte(pointer)) }
		}
		return visit(rows)
	})
}

// NearMisses gave no row: lines of a log that its pattern misses only for a number, as in "loss nan", or objects that
// lack the rest of at.
type NearMisses struct {
	Count int
	Line  int    // of the first, in a log
	Text  string // the first, or its pointer
}

func (m *NearMisses) add(line int, text []byte) {
	if len(text) == 0 {
		return
	}
	if m.Count == 0 {
		m.Line, m.Text = line, string(text)
	}
	m.Count++
}
