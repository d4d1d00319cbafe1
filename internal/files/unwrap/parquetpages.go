package unwrap

import (
	"bufio"
	"errors"
	"io"
	"math/bits"
	"sort"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	layout "github.com/parquet-go/parquet-go/format"
)

// page is one page of a column.
type page struct {
	layout.PageHeader
	data *io.SectionReader
}

func chunkStart(column *layout.ColumnMetaData) int64 {
	if column.DictionaryPageOffset != 0 {
		return column.DictionaryPageOffset
	}
	return column.DataPageOffset
}

// eachPage reads the page headers of a column of one row group.
func eachPage(file io.ReaderAt, column *layout.ColumnMetaData, visit func(*page) error) error {
	offset := chunkStart(column)
	buffered := bufio.NewReaderSize(nil, 512)
	for end := offset + column.TotalCompressedSize; offset < end && column.NumValues > 0; {
		section := io.NewSectionReader(file, offset, end-offset)
		buffered.Reset(section)
		var p page
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&p.PageHeader); err != nil {
			return err
		}
		if p.CompressedPageSize < 0 {
			return errors.New("a page has a negative size")
		}
		read, _ := section.Seek(0, io.SeekCurrent)
		offset += read - int64(buffered.Buffered())
		p.data = io.NewSectionReader(file, offset, int64(p.CompressedPageSize))
		offset += p.data.Size()
		if err := visit(&p); err != nil {
			return err
		}
	}
	return nil
}

// pageMemory is what the library would allocate for a column, since it believes the headers.
func pageMemory(file io.ReaderAt, column *layout.ColumnMetaData) (size int64, hasV2 bool, err error) {
	var dictionary, largest int64
	err = eachPage(file, column, func(p *page) error {
		values := max(0, p.DataPageHeader.V.NumValues, p.DataPageHeaderV2.V.NumValues, p.DictionaryPageHeader.V.NumValues)
		size := int64(max(p.UncompressedPageSize, p.CompressedPageSize)) + 4*int64(values)
		if p.Type == layout.DictionaryPage {
			dictionary = max(dictionary, size)
		} else {
			largest = max(largest, size)
		}
		hasV2 = hasV2 || p.Type == layout.DataPageV2
		return nil
	})
	return dictionary + largest, hasV2, err
}

// recountNulls gives a column's pages with headers that count every absent value. In a version 2 page
// pyarrow leaves out the empty lists of structs, and the library then expects more values than there are.
// It sets the column's size to that of the result.
func recountNulls(file io.ReaderAt, column *layout.ColumnMetaData, definition int) (io.ReaderAt, error) {
	pages := &joined{end: chunkStart(column)}
	encoding := rle.Encoding{BitWidth: bits.Len(uint(definition))}
	err := eachPage(file, column, func(p *page) error {
		if v2 := &p.DataPageHeaderV2.V; p.Type == layout.DataPageV2 && v2.NumValues >= 0 {
			start, size := int64(v2.RepetitionLevelsByteLength), int64(v2.DefinitionLevelsByteLength)
			if start < 0 || size < 0 {
				return errors.New("a page's levels have a negative size")
			}
			packed, err := io.ReadAll(io.NewSectionReader(p.data, start, size))
			if err != nil {
				return err
			}
			levels, err := encoding.DecodeLevels(nil, packed)
			if err != nil {
				return err
			}
			v2.NumNulls = 0
			for _, level := range levels[:min(len(levels), int(v2.NumValues))] {
				if int(level) != definition {
					v2.NumNulls++
				}
			}
		}
		header, err := thrift.Marshal(new(thrift.CompactProtocol), &p.PageHeader)
		pages.add(sectionOf(header))
		pages.add(p.data)
		return err
	})
	column.TotalCompressedSize = pages.end - chunkStart(column)
	return pages, err
}

// joined is pieces that follow each other from some offset on.
type joined struct {
	pieces []*io.SectionReader
	ends   []int64
	end    int64
}

func (j *joined) add(piece *io.SectionReader) {
	j.end += piece.Size()
	j.pieces, j.ends = append(j.pieces, piece), append(j.ends, j.end)
}

func (j *joined) ReadAt(buffer []byte, offset int64) (total int, err error) {
	for total < len(buffer) {
		i := sort.Search(len(j.ends), func(i int) bool { return j.ends[i] > offset })
		if i == len(j.ends) {
			return total, io.EOF
		}
		want := int(min(int64(len(buffer)-total), j.ends[i]-offset))
		n, err := j.pieces[i].ReadAt(buffer[total:total+want], j.pieces[i].Size()-(j.ends[i]-offset))
		total, offset = total+n, offset+int64(n)
		if n < want {
			return total, err
		}
	}
	return total, nil
}
