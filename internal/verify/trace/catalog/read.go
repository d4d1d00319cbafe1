package catalog

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
)

// The limits of reading. The smallest files are read first.
const (
	maxBytes  = 500 << 20
	maxValues = 24_000_000
	// YAML and logs are slow to read, and large ones are seldom results.
	maxSlowFile, maxSlowBytes = 1 << 20, 12 << 20
)

// logPattern finds a name and its number in a line of a log, as in "accuracy: 0.93".
const logPattern = `(?P<name>\pL[\w ./@()%-]*?)(?: *[:=][ \t]*|\t+|  +)(?P<value>-?\d+(?:\.\d+)?(?:e[-+]?\d+)?%?)`

// rowPattern finds a line of a table that a program printed: a name, a gap, and two to five numbers.
var rowPattern = strings.NewReplacer("#", `-?\d+(?:\.\d+)?`, "~", `\D*?[ \t|]`).Replace(
	`^[ |]*(?P<name>\w\S*(?: \pL\S*)*)(?:  | ?[\t|])[ \t|]*(?P<n1>#)~(?P<n2>#)(?:~(?P<n3>#))?(?:~(?P<n4>#))?(?:~(?P<n5>#))?`)

// input is a file, or the members of an archive.
type input struct {
	files []source.File
	size  int64
}

func isLog(name string) bool {
	return slices.Contains([]string{".log", ".out"}, path.Ext(unwrap.Uncompressed(name)))
}

// mayBeJSON reports whether a name has no extension. The end of one such as gpt-4.1-mini is none.
func mayBeJSON(name string) bool {
	extension := path.Ext(unwrap.Uncompressed(name))
	return extension == "" || strings.IndexAny(extension, "0123456789") == 1 && !unwrap.IsArchive(name)
}

func (c *Catalog) listInputs(fsys fs.FS) []input {
	files := source.Everything(fsys, func(err error) { c.leaveOut([]string{err.Error()}, cannotBeRead) })
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error { // Everything has named the errors
		if err == nil && entry.Type().IsRegular() && (isLog(name) || mayBeJSON(name)) {
			files = append(files, source.File{Path: name})
		}
		return nil
	})
	var inputs []input
	last := ""
	for _, file := range files {
		if !source.IsData(file.Path) {
			continue
		}
		stored := file.Path
		info, err := fs.Stat(fsys, stored)
		if err != nil {
			stored, _, _ = strings.Cut(file.Path, "!")
			info, err = fs.Stat(fsys, stored)
		}
		if err != nil {
			c.leaveOut([]string{file.Path}, cannotBeRead)
			continue
		}
		if stored != last {
			const usualCompression = 5
			size := info.Size()
			if stored != file.Path || unwrap.Uncompressed(stored) != stored || source.FormatOf(stored) == source.Parquet {
				size *= usualCompression
			}
			inputs, last = append(inputs, input{size: size}), stored
		}
		inputs[len(inputs)-1].files = append(inputs[len(inputs)-1].files, file)
	}
	// Files of one order of size keep the order of their paths.
	class := func(in input) int { return bits.Len64(uint64(in.size) >> 18) }
	slices.SortStableFunc(inputs, func(a, b input) int { return cmp.Compare(class(a), class(b)) })
	return inputs
}

const cannotBeRead = "cannot be read as data"

func (c *Catalog) readFiles(ctx context.Context, fsys fs.FS, progress func(float64)) {
	inputs := c.listInputs(fsys)
	var all, read, slow int64
	for _, in := range inputs {
		all += in.size
	}
	r := reader{Catalog: c, fsys: fsys, room: maxValues, sources: map[string]*source.Source{}}
	for _, in := range inputs {
		name := in.files[0].Path
		format := source.FormatOf(name)
		isSlow := len(in.files) == 1 && (format == source.YAML || isLog(name))
		switch {
		case ctx.Err() != nil:
			return
		case isSlow && (in.size > maxSlowFile || slow+in.size > maxSlowBytes):
			c.leaveOut([]string{name}, "left out for size: of YAML and logs, trace reads %d MiB in one file and %d MiB in all", maxSlowFile>>20, maxSlowBytes>>20)
		case read+in.size > maxBytes || r.room <= 0:
			c.leaveOut(pathsOf(in.files), tooLarge, maxBytes>>20, maxValues/1e6)
		default:
			read += in.size
			if isSlow {
				slow += in.size
			}
			r.readInput(in)
			progress(float64(read) / float64(max(min(all, maxBytes), 1)))
		}
	}
}

const tooLarge = "left out for size: trace reads %d MiB and %v million values"

func pathsOf(files []source.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

type reader struct {
	*Catalog
	fsys     fs.FS
	room     int // for values
	logBytes int64
	sources  map[string]*source.Source
}

func (r *reader) readInput(in input) {
	if len(in.files) > 1 { // an archive is opened once, so its members are read as their names say
		isPlain := func(f source.File) bool { return source.FormatOf(f.Path) != source.Txt }
		files := slices.DeleteFunc(in.files, func(f source.File) bool { return !isPlain(f) })
		r.report(pathsOf(files[:min(1, len(files))]), r.read(files, config.Reading{}))
		return
	}
	name := in.files[0].Path
	switch format := source.FormatOf(name); {
	case in.size == 0:
	case format == source.XLSX:
		r.report([]string{name}, r.read(in.files, config.Reading{At: "/{sheet}"}))
	case format == source.Txt || isLog(name):
		// Most text is no data, so nothing is said of one that cannot be read.
		before := r.Searched
		if format == source.Txt {
			_ = r.read(in.files, config.Reading{Header: r.guessHeader(name, format)})
		}
		if r.Searched == before && in.size <= maxSlowFile && r.logBytes <= maxSlowBytes {
			r.logBytes += in.size
			_ = r.read(in.files, config.Reading{Pattern: logPattern})
			_ = r.read(in.files, config.Reading{Pattern: rowPattern})
			r.Searched = min(r.Searched, before+1)
		}
	case format == nil:
		if reading, ok := r.sniffJSON(name); ok {
			_ = r.read(in.files, reading) // it only might have been data
		}
	case format.Tabular:
		r.report([]string{name}, r.read(in.files, config.Reading{Header: r.guessHeader(name, format)}))
	default:
		r.report([]string{name}, r.read(in.files, config.Reading{}))
	}
}

func (r *reader) report(files []string, err error) {
	if errors.Is(err, errTooManyValues) {
		r.leaveOut(files, tooLarge, maxBytes>>20, maxValues/1e6)
	} else if err != nil {
		r.leaveOut([]string{err.Error()}, cannotBeRead)
	}
}

func (r *reader) guessHeader(name string, format *source.Format) []string {
	content, err := unwrap.OpenFile(r.fsys.Open(name))
	if err != nil {
		return nil // reading says why
	}
	defer func() { _ = content.Close() }()
	head, _ := record.Fill(content, make([]byte, 0, 8<<10))
	return source.GuessHeader(format, head)
}

func (r *reader) sniffJSON(name string) (reading config.Reading, ok bool) {
	content, err := unwrap.OpenFile(r.fsys.Open(name))
	if err != nil {
		return reading, false
	}
	defer func() { _ = content.Close() }()
	buffered := bufio.NewReader(content)
	head, _ := buffered.Peek(buffered.Size())
	if isScalar(bytes.TrimSpace(head)) {
		return reading, false
	}
	reading.Format = source.JSON.Name
	if holdsLines, _ := source.HoldsLines(buffered); holdsLines {
		reading.Format = source.JSONL.Name
	}
	return reading, true
}

func (r *reader) read(files []source.File, reading config.Reading) error {
	way := fmt.Sprint(reading)
	if r.sources[way] == nil {
		src, err := source.New(nil, source.Options(reading))
		if err != nil {
			return err
		}
		r.sources[way] = src
	}
	return r.sources[way].Read(r.fsys, files, func(rows *source.Rows) (err error) {
		room := r.room
		g := &gatherer{texts: r.texts, room: room, byKind: map[string]*part{}}
		if rows.Table != nil {
			err = g.addTable(rows.Table)
		} else {
			err = g.addRecords(rows)
		}
		if err != nil || rows.Format == source.Txt && !isTableOfNumbers(g.parts) {
			return err
		}
		r.room -= room - g.room
		own := reading
		own.At = rows.At
		for _, p := range g.parts {
			r.addPart(rows.Path, own, p)
		}
		if len(g.parts) > 0 {
			r.Searched++
		}
		return nil
	})
}

// isTableOfNumbers tells a table from prose and lists, which are text files too.
func isTableOfNumbers(parts []*part) bool {
	return len(parts) == 1 && len(parts[0].list) > 0 && parts[0].rows > 1 &&
		!strings.HasSuffix(parts[0].list[0].name, ":") &&
		slices.ContainsFunc(parts[0].list, func(f *field) bool { return len(f.numbers.rows) > 0 && len(f.texts.rows) == 0 })
}

func (g *gatherer) addTable(table *record.Table) error {
	var fields []*field
	for g.room >= 0 {
		cells, err := table.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		p, row := g.newRow(route{}, "")
		for _, name := range table.Columns[len(fields):] {
			if name == "" { // as SQL names it
				name = "column" + strconv.Itoa(len(fields)+1)
			}
			if p.byName[name] != nil {
				return fmt.Errorf("two columns are named %s", record.Quote(name))
			}
			fields = append(fields, p.field([]byte(name), 0))
		}
		for i, cell := range cells.Cells {
			if fields[i] != nil {
				g.addCell(table, fields[i], row, cell)
			}
		}
	}
	return errTooManyValues
}

func (g *gatherer) addCell(table *record.Table, f *field, row int32, cell []byte) {
	if digits, _ := table.Number(cell); digits != nil {
		g.addNumber(f, row, record.Float(digits))
	} else if holds, ok := record.Boolean(cell); ok {
		g.addNumber(f, row, truth(holds))
	} else if !record.Missing(cell) || len(cell) > len("nan") && len(f.texts.rows) > 0 { // "none" may be a label
		g.addText(f, row, cell)
	}
}

func (g *gatherer) addRecords(rows *source.Rows) error {
	isDocument := rows.Format == source.JSON || rows.Format == source.YAML
	return record.Each(rows.Content, rows.Records, func(rec *record.Record) error {
		if err := rec.Err(); err != nil {
			return err
		}
		switch {
		case isDocument && rec.Element == 0:
			g.flattens = len(rec.Raw) <= maxSlowFile
			g.addValue(rec.Raw, route{})
		case record.KindOf(rec.Raw) == record.Object:
			var at *route
			if isDocument {
				at = new(route{}.then(IndexStep, int32(rec.Element-1)))
			}
			p, row := g.newRow(route{}, "{")
			g.addRecord(p, row, rec.Raw, at)
		case isScalar(rec.Raw):
			g.addElement(rec.Raw, route{})
		case isDocument:
			g.addValue(rec.Raw, route{}.then(IndexStep, int32(rec.Element-1)))
		}
		if g.room < 0 {
			return errTooManyValues
		}
		return nil
	})
}
