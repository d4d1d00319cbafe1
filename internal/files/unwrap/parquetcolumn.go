package unwrap

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// column reads one column of one row group.
type column struct {
	index      int  // among the file's columns
	definition int  // the level of a value that is present
	repeated   bool // it lies in a list or a map

	pages   parquet.Pages
	page    parquet.Page
	reader  parquet.ValueReader
	batch   [64]parquet.Value
	values  []parquet.Value // the part of batch that is still to come
	err     *error
	convert func([]byte, parquet.Value) []byte
	plain   bool // its values mean what their physical type does
	decimal bool

	hasBinaries bool
	notes       *spool
	dictionary  parquet.Dictionary
	used        []bool
}

func (c *column) open(file *parquetFile, group int, err *error) {
	pages, columnType := file.pages(group, c.index)
	c.pages, c.err, c.convert = pages, err, c.converter(columnType)
}

func (c *column) close() {
	if c.pages == nil {
		return
	}
	parquet.Release(c.page)
	_ = c.pages.Close()
	c.pages = nil
	c.page, c.reader, c.values, c.dictionary, c.used = nil, nil, nil, nil, nil
}

func (c *column) more() bool {
	for len(c.values) == 0 && *c.err == nil {
		if c.reader == nil && !c.nextPage() {
			break
		}
		n, err := c.reader.ReadValues(c.batch[:])
		c.values = c.batch[:n]
		if err == io.EOF || err == nil && n == 0 {
			c.reader = nil
		} else if err != nil {
			*c.err = err
		}
	}
	return len(c.values) > 0
}

func (c *column) nextPage() bool {
	page, err := c.pages.ReadPage()
	if err == io.EOF {
		c.keepUnused()
		return false
	} else if err != nil {
		*c.err = err
		return false
	}
	parquet.Release(c.page)
	c.page, c.reader = page, page.Values()
	if dictionary := page.Dictionary(); dictionary != nil && c.notes != nil && dictionary.Type().Kind() == parquet.ByteArray {
		if c.used == nil {
			c.dictionary, c.used = dictionary, make([]bool, dictionary.Len())
		}
		data := page.Data()
		for _, index := range data.Int32() {
			c.used[index] = true
		}
	}
	return true
}

// keepUnused keeps dictionary entries that no row shows. A categorical column still has the values of deleted rows.
func (c *column) keepUnused() {
	for i, used := range c.used {
		if !used {
			c.notes.line(string(c.dictionary.Index(int32(i)).ByteArray()))
		}
	}
	c.used = nil
}

func (c *column) peek() parquet.Value {
	if len(c.values) > 0 || c.more() {
		return c.values[0]
	}
	if *c.err == nil {
		*c.err = errors.New("a column has fewer values than the table has rows")
	}
	return parquet.Value{}
}

func (c *column) take() parquet.Value {
	value := c.peek()
	c.values = c.values[min(1, len(c.values)):]
	return value
}

func (c *column) appendNext(out []byte) []byte {
	if len(c.values) == 0 && !c.more() {
		c.peek() // which notes the fault
		return append(out, "null"...)
	}
	value := &c.values[0]
	c.values = c.values[1:]
	switch {
	case value.IsNull():
		return append(out, "null"...)
	case c.plain:
		return c.appendPlain(out, value)
	}
	return c.convert(out, *value)
}
