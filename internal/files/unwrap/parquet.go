package unwrap

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

// A page is decoded whole, and a row needs one page of every column.
const (
	largestParquetPages             = 256 << 20
	largestParquetFooter            = 32 << 20
	errParquetPages      limitError = "its Parquet pages need more than 256 MiB of memory; write it with smaller row groups"
	errParquetFooter     limitError = "its Parquet metadata is larger than 32 MiB; write it with larger row groups, or split it"
)

func isParquet(head []byte) bool { return hasAt(head, 0, "PAR1") && !allPrintable(head) }

// parquetFile is a Parquet file whose pages fit the limits.
type parquetFile struct {
	*parquet.File
	budget *budget
	// recounted has the pages of the columns that cannot be read as they are stored, by row group and column.
	recounted map[[2]int]io.ReaderAt
}

func (f *parquetFile) pages(group, column int) (parquet.Pages, parquet.Type) {
	chunk := f.RowGroups()[group].ColumnChunks()[column]
	stored, isStored := chunk.(*parquet.FileColumnChunk)
	if pages := f.recounted[[2]int{group, column}]; pages != nil && isStored {
		return stored.PagesFrom(pages), chunk.Type()
	}
	return chunk.Pages(), chunk.Type()
}

// parquetRows is a table as JSON Lines, which a goroutine writes from the first Read on.
type parquetRows struct {
	table  *table
	reader *io.PipeReader
	writer sync.WaitGroup
}

func (p *parquetRows) Read(buffer []byte) (int, error) {
	if p.reader == nil {
		var pipe *io.PipeWriter
		p.reader, pipe = io.Pipe()
		p.writer.Go(func() { pipe.CloseWithError(p.table.write(pipe)) })
	}
	return p.reader.Read(buffer)
}

func (p *parquetRows) Close() error {
	if p.reader == nil {
		return nil
	}
	defer p.writer.Wait()
	return p.reader.Close()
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
	table := newTable(file, &in.notes)
	if file.NumRows() == 0 {
		for _, element := range metadata.Schema {
			in.notes.line(element.Name)
		}
	}
	in.leftOut = func(w *walker, at Part) error { return table.walkBinaries(w, at, in) }
	return &parquetRows{table: table}, nil
}

func openParquet(in *input) (*parquetFile, error) {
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
	opened := &parquetFile{file, in.budget, map[[2]int]io.ReaderAt{}}
	return opened, opened.checkPages(data)
}

func (f *parquetFile) checkPages(data io.ReaderAt) error {
	leaves := newTable(f, nil).columns
	for i, group := range f.Metadata().RowGroups {
		if len(group.Columns) != len(leaves) {
			return errors.New("a row group does not have the columns of the schema")
		}
		var need int64
		for k, leaf := range leaves {
			column := &group.Columns[k].MetaData
			size, hasV2, err := pageMemory(data, column)
			need += size
			switch {
			case err != nil:
			case need > largestParquetPages:
				err = errParquetPages
			case hasV2 && leaf.repeated:
				f.recounted[[2]int{i, k}], err = recountNulls(data, column, leaf.definition)
			}
			if err != nil {
				return err
			}
		}
		f.budget.share.need(need)
	}
	return nil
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
