package unwrap

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

const sqliteMagic = "SQLite format 3\x00"

// walkSQLite visits every byte of a database, deleted rows too, but joins the values that overflow
// their page: a key may lie across the cut, and a compressed value opens only whole.
func walkSQLite(w *walker, at Part, in *input) error {
	data, err := in.seekable()
	w.fail(at, err)
	reader, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(newDatabase(data, writer).write())
	}()
	joined := in.inner(reader)
	w.plain(at, joined, nil)
	_, _ = joined.Close(), reader.Close()
	<-done
	return nil
}

// database writes the pages of a SQLite file, each once, however damaged their links are.
type database struct {
	file             *io.SectionReader
	pageSize, usable int
	written          []bool // by page, from 0
	page, overflow   []byte
	out              *bufio.Writer
	err              error
}

func newDatabase(file *io.SectionReader, out io.Writer) *database {
	const smallestPage, largestPage = 512, 1 << 16
	var header [21]byte
	_, _ = file.ReadAt(header[:], 0) // reading the first page repeats the error
	size := int(binary.BigEndian.Uint16(header[16:]))
	if size < smallestPage {
		size = largestPage // which the header writes as 1
	}
	return &database{
		file: file, pageSize: size, usable: size - int(header[20]), out: bufio.NewWriterSize(out, bufferSize),
		written: make([]bool, (file.Size()+int64(size)-1)/int64(size)), page: make([]byte, size), overflow: make([]byte, size),
	}
}

func (d *database) write() (err error) {
	defer contain(&err)
	for _, withLinks := range []bool{true, false} {
		for number := 0; number < len(d.written) && d.err == nil; number++ {
			if !d.written[number] {
				d.writePage(number, withLinks)
			}
		}
	}
	return cmp.Or(d.out.Flush(), d.err)
}

// writePage puts each cell's overflow pages in the place of its link to them. With withLinks, it
// leaves a page that is not part of a b-tree, since a later cell may link to it.
func (d *database) writePage(number int, withLinks bool) {
	page := d.read(number, d.page)
	links, isTree := d.links(page, number)
	if withLinks && !isTree {
		return
	}
	d.written[number] = true
	from := 0
	for _, link := range links {
		if link >= from {
			d.put(page[from:link])
			d.writeOverflow(page[link : link+4])
			from = link + 4
		}
	}
	d.put(page[from:])
}

func (d *database) writeOverflow(link []byte) {
	for d.err == nil {
		number := int64(binary.BigEndian.Uint32(link)) - 1
		if number < 0 || number >= int64(len(d.written)) || d.written[number] {
			d.put(link)
			return
		}
		d.written[number] = true
		page := d.read(int(number), d.overflow)
		link = page[:min(4, len(page))]
		d.put(page[len(link):])
		if len(page) < d.pageSize {
			d.put(link)
			return
		}
	}
}

// links returns where the cells of a b-tree page name their first overflow page, in order.
func (d *database) links(page []byte, number int) (links []int, isTree bool) {
	const indexInterior, tableInterior, indexLeaf, tableLeaf = 2, 5, 10, 13
	header := page
	if len(page) < d.pageSize {
		return nil, false
	} else if number == 0 {
		header = page[100:]
	}
	kind, pointers, mostLocal := header[0], header[8:], (d.usable-12)*64/255-23
	switch kind {
	case tableInterior:
		return nil, true
	case indexInterior:
		pointers = header[12:]
	case tableLeaf:
		mostLocal = d.usable - 35
	case indexLeaf:
	default:
		return nil, false
	}
	leastLocal := (d.usable-12)*32/255 - 23
	for i := range min(int(binary.BigEndian.Uint16(header[3:])), len(pointers)/2) {
		at := int(binary.BigEndian.Uint16(pointers[2*i:]))
		if kind == indexInterior {
			at += 4
		}
		size, at := sqliteVarint(page, at)
		if kind == tableLeaf {
			_, at = sqliteVarint(page, at) // the row's id
		}
		if size <= int64(mostLocal) {
			continue
		}
		local := leastLocal + int((size-int64(leastLocal))%int64(d.usable-4))
		if local > mostLocal {
			local = leastLocal
		}
		if at+local+4 <= len(page) {
			links = append(links, at+local)
		}
	}
	slices.Sort(links)
	return links, true
}

// sqliteVarint reads up to nine bytes, of which a size needs at most five, and returns where they end.
func sqliteVarint(page []byte, at int) (value int64, end int) {
	for end = at; end < min(len(page), at+9); {
		c := page[end]
		value, end = value<<7|int64(c&0x7f), end+1
		if c < 0x80 {
			break
		}
	}
	return value, end
}

func (d *database) read(number int, buffer []byte) []byte {
	n, err := d.file.ReadAt(buffer, int64(number)*int64(d.pageSize))
	if err != nil && err != io.EOF {
		d.err = err
	}
	return buffer[:n]
}

func (d *database) put(data []byte) {
	if d.err == nil {
		_, d.err = d.out.Write(data)
	}
}
