package document

import (
	"fmt"
	"sort"

	"pubcheck/internal/text/position"
)

// Place is a position in a file. Columns count characters.
type Place struct {
	Path         string
	Line, Column int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// Place gives the source of the character at an offset in Text. For text that comes from a LaTeX
// macro that is its definition, so two offsets have one Place exactly if one edit changes both.
func (d *Document) Place(at int) Place { return d.placeOf(d.runs.sourceOf(at, at).Start) }

// UsedAt gives the use of the macro whose definition holds the character at an offset in Text.
func (d *Document) UsedAt(at int) (Place, bool) {
	r, ok := d.runs.at(at)
	if !ok || r.use == 0 {
		return Place{}, false
	}
	return d.placeOf(r.use), true
}

// Position is Place without the file.
func (d *Document) Position(at int) (line, column int) {
	place := d.Place(at)
	return place.Line, place.Column
}

// run ties a piece of Text to the source. Unless it is whole, such as an entity, they are equal
// byte for byte. Separators that only rendering adds have no run.
type run struct {
	text, source Span
	use          int // where the macro that made it is used, or 0
	whole        bool
	derived      bool // computed from the source, as by rounding
}

// runs are in the order of their texts.
type runs []run

func (rs *runs) add(next run) {
	if len(*rs) > 0 && !next.whole {
		last := &(*rs)[len(*rs)-1]
		adjacent := last.text.End == next.text.Start && last.source.End == next.source.Start
		if adjacent && !last.whole && last.use == next.use && last.derived == next.derived {
			last.text.End, last.source.End = next.text.End, next.source.End
			return
		}
	}
	*rs = append(*rs, next)
}

// at finds the last run that starts at or before an offset.
func (rs runs) at(offset int) (run, bool) {
	i := sort.Search(len(rs), func(i int) bool { return rs[i].text.Start > offset }) - 1
	if i < 0 {
		return run{}, false
	}
	return rs[i], true
}

// sourceOf finds the source of one character, or the nearest place before it if it has none.
func (rs runs) sourceOf(start, end int) Span {
	r, ok := rs.at(start)
	switch {
	case !ok:
		return Span{}
	case start >= r.text.End:
		return Span{r.source.End, r.source.End}
	case r.whole:
		return r.source
	}
	shift := r.source.Start - r.text.Start
	return Span{start + shift, end + shift}
}

// sourceFile is one of a document's files. Their offsets form one range, so a number names both
// a file and a place in it.
type sourceFile struct {
	path   string
	stored []byte
	text   string
	base   int // the offset of its first byte
	index  *position.Index
}

func (d *Document) addFile(file *sourceFile) {
	if len(d.files) > 0 {
		last := d.files[len(d.files)-1]
		file.base = last.base + len(last.text) + 1
	}
	file.index = position.NewIndex(file.text)
	d.files = append(d.files, file)
}

func (d *Document) fileAt(offset int) *sourceFile {
	return d.files[sort.Search(len(d.files), func(i int) bool { return d.files[i].base > offset })-1]
}

// Files lists the paths that were read, the document's own first.
func (d *Document) Files() []string {
	paths := make([]string, len(d.files))
	for i, file := range d.files {
		paths[i] = file.path
	}
	return paths
}

func (d *Document) placeOf(offset int) Place {
	file := d.fileAt(offset)
	line, column := file.index.At(offset - file.base)
	return Place{file.path, line, column}
}
