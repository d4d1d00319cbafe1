package unwrap

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	layout "github.com/parquet-go/parquet-go/format"
)

// A page is decoded whole, and a row needs one page of every column.
const (
	largestParquetPages             = 256 << 20
	largestParquetFooter            = 32 << 20
	errParquetPages      limitError = "its Parquet pages need more than 256 MiB of memory; write it with smaller row groups"
	errParquetFooter     limitError = "its Parquet metadata is larger than 32 MiB; write it with larger row groups, or split it"
)

func isParquet(head []byte) bool { return hasAt(head, 0, "PAR1") && !allPrintable(head) }

// parquetRows is a table as JSON Lines, which a goroutine writes.
type parquetRows struct {
	*io.PipeReader
	done chan struct{}
}

func (p parquetRows) Close() error {
	err := p.PipeReader.Close()
	<-p.done
	return err
}

func decodeParquet(in *input) (io.ReadCloser, error) {
	file, err := openParquet(in)
	if err != nil {
		return nil, err
	}
	metadata := file.Metadata()
	in.notes.line(metadata.CreatedBy)
	for _, pair := range metadata.KeyValueMetadata {
		in.notes.line(pair.Key + ": " + pair.Value)
	}
	table := newTable(metadata.Schema, &in.notes)
	if file.NumRows() == 0 {
		for _, element := range metadata.Schema {
			in.notes.line(element.Name)
		}
	}
	in.later = func(w *walker, at Part) error { return table.walkBinaries(w, at, in, file) }
	reader, writer := io.Pipe()
	rows := parquetRows{reader, make(chan struct{})}
	go func() {
		defer close(rows.done)
		writer.CloseWithError(table.write(writer, file))
	}()
	return rows, nil
}

func openParquet(in *input) (*parquet.File, error) {
	data, err := in.seekable()
	if err != nil {
		return nil, err
	}
	var tail [8]byte
	if _, err := data.ReadAt(tail[:], max(0, data.Size()-8)); err != nil || !hasAt(tail[:], 4, "PAR") {
		return nil, io.ErrUnexpectedEOF
	} else if hasAt(tail[:], 4, "PARE") {
		return nil, faultf("the Parquet file is encrypted")
	} else if binary.LittleEndian.Uint32(tail[:]) > largestParquetFooter {
		return nil, errParquetFooter
	}
	file, err := parquet.OpenFile(data, data.Size(), &parquet.FileConfig{
		SkipPageIndex: true, SkipBloomFilters: true,
		CompressionCodecs: []compress.Codec{
			pageCodec{&parquet.Gzip, decodeGzip}, pageCodec{&parquet.Zstd, decodeZstd}, pageCodec{&parquet.Brotli, decodeBrotli},
		},
	})
	if err != nil {
		return nil, err
	}
	for _, group := range file.Metadata().RowGroups {
		var need int64
		for _, column := range group.Columns {
			size, err := pageMemory(data, &column.MetaData)
			if err != nil {
				return nil, err
			}
			if need += size; need > largestParquetPages {
				return nil, errParquetPages
			}
		}
		in.budget.turn.need(need)
	}
	return file, nil
}

// pageMemory reads the page headers of a column, which the library would believe and allocate.
func pageMemory(data *io.SectionReader, column *layout.ColumnMetaData) (int64, error) {
	offset := column.DataPageOffset
	if column.DictionaryPageOffset != 0 {
		offset = column.DictionaryPageOffset
	}
	var dictionary, largest int64
	buffered := bufio.NewReaderSize(nil, 512)
	for end := offset + column.TotalCompressedSize; offset < end && column.NumValues > 0; {
		section := io.NewSectionReader(data, offset, end-offset)
		buffered.Reset(section)
		var header layout.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil {
			return 0, err
		}
		if header.CompressedPageSize < 0 {
			return 0, errors.New("a page has a negative size")
		}
		read, _ := section.Seek(0, io.SeekCurrent)
		offset += read - int64(buffered.Buffered()) + int64(header.CompressedPageSize)
		values := max(0, header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
		size := int64(max(header.UncompressedPageSize, header.CompressedPageSize)) + 4*int64(values)
		if header.Type == layout.DictionaryPage {
			dictionary = max(dictionary, size)
		} else {
			largest = max(largest, size)
		}
	}
	return dictionary + largest, nil
}

// pageCodec decompresses no more than a page's header has announced.
type pageCodec struct {
	compress.Codec
	decode func(*input) (io.ReadCloser, error)
}

func (c pageCodec) Decode(page, compressed []byte) ([]byte, error) {
	if len(page) == 0 {
		return page, nil
	}
	in := openStored(bytes.NewReader(compressed), -1)
	defer func() { _ = in.Close() }()
	stream, err := c.decode(in)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	size := 0
	for err == nil && size < len(page) {
		var n int
		n, err = stream.Read(page[size:])
		size += n
	}
	if err == nil {
		_, err = io.ReadFull(stream, make([]byte, 1))
	}
	if err != io.EOF {
		return nil, cmp.Or(err, errors.New("a page is larger than its header says"))
	}
	return page[:size], nil
}
