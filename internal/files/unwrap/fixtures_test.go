package unwrap

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"pubcheck/internal/testkit"
)

const needle = "the-needle-0123456789"

func written(data string, open func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := open(&out)
	testkit.Must(io.WriteString(w, data))
	testkit.Must(0, w.Close())
	return out.String()
}

func gzipped(data string) string { return gzippedAs(gzip.Header{}, data) }

func gzippedAs(header gzip.Header, data string) string {
	return written(data, func(w io.Writer) io.WriteCloser {
		z := gzip.NewWriter(w)
		z.Header = header
		return z
	})
}

func zlibbed(data string) string {
	return written(data, func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) })
}

func zstded(data string) string {
	return written(data, func(w io.Writer) io.WriteCloser {
		return testkit.Must(zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<17), zstd.WithEncoderLevel(zstd.SpeedFastest)))
	})
}

func lz4ed(data string) string {
	return written(data, func(w io.Writer) io.WriteCloser {
		z := lz4.NewWriter(w)
		testkit.Must(0, z.Apply(lz4.BlockSizeOption(lz4.Block64Kb), lz4.BlockChecksumOption(true)))
		return z
	})
}

var compressors = map[string]func(string) string{
	"gzip": gzipped, "zlib": zlibbed, "zstd": zstded, "lz4": lz4ed,
	"xz": func(data string) string {
		return written(data, func(w io.Writer) io.WriteCloser { return testkit.Must(xz.WriterConfig{DictCap: 1 << 16}.NewWriter(w)) })
	},
	"lzma": func(data string) string {
		return written(data, func(w io.Writer) io.WriteCloser {
			return testkit.Must(lzma.WriterConfig{DictCap: 1 << 16}.NewWriter(w))
		})
	},
	"snappy": func(data string) string {
		return written(data, func(w io.Writer) io.WriteCloser { return s2.NewWriter(w, s2.WriterSnappyCompat()) })
	},
}

func zipped(name, data string) string {
	return zippedAs(&zip.FileHeader{Name: name, Method: zip.Deflate}, data, "")
}

func zippedAs(header *zip.FileHeader, data, comment string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	testkit.Must(io.WriteString(testkit.Must(archive.CreateHeader(header)), data))
	testkit.Must(0, archive.SetComment(comment))
	testkit.Must(0, archive.Close())
	return out.String()
}

func tarred(name, data string) string { return tarredAs(&tar.Header{Name: name}, data) }

func tarredAs(header *tar.Header, data string) string {
	return written(data, func(w io.Writer) io.WriteCloser {
		archive := tar.NewWriter(w)
		header.Size = int64(len(data))
		testkit.Must(0, archive.WriteHeader(header))
		return archive
	})
}

// png takes a type and a body for each chunk.
func png(chunks ...string) string {
	out := []byte(pngMagic)
	for chunks = append(chunks, "IEND", ""); len(chunks) > 0; chunks = chunks[2:] {
		out = append(binary.BigEndian.AppendUint32(out, uint32(len(chunks[1]))), chunks[0]+chunks[1]...)
		out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE([]byte(chunks[0]+chunks[1])))
	}
	return string(out)
}

func pdfOf(objects ...string) string {
	out := "%PDF-1.7\n"
	for i, object := range objects {
		out += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return out + "%%EOF\n"
}

func pdfStream(entries, data string) string {
	data = zlibbed(data)
	return fmt.Sprintf("<< %s /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream", entries, len(data), data)
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func little(text string) string { return inUTF16(binary.LittleEndian, text) }

type seenPart struct {
	Part
	text string
}

type outcome struct {
	parts  []seenPart
	unread []string
}

func walkAll(r io.Reader, size int) (o outcome) {
	Walk("f", r, int64(size), func(part Part, r io.Reader) error {
		text, err := io.ReadAll(r)
		o.parts = append(o.parts, seenPart{part, string(text)})
		return err
	}, func(path, reason string) { o.unread = append(o.unread, path+": "+reason) })
	return o
}

func walkString(data string) outcome { return walkAll(strings.NewReader(data), len(data)) }

// places lists the path and label of each part that holds a text.
func (o outcome) places(text string) string {
	var places []string
	for _, part := range o.parts {
		if strings.Contains(part.text, text) {
			places = append(places, strings.TrimSpace(part.Path+" "+part.Label))
		}
	}
	return strings.Join(places, "; ")
}

func (o outcome) expect(t *testing.T, places, unread string) {
	t.Helper()
	if got := o.places(needle); got != places {
		t.Errorf("found the needle in %q, want %q", got, places)
	}
	if got := strings.Join(o.unread, "\n"); !strings.Contains(got, unread) || unread == "" && got != "" {
		t.Errorf("unread: %q, want %q", got, unread)
	}
}

func openString(data string) (string, error) {
	content, err := Open(strings.NewReader(data))
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }()
	text, err := io.ReadAll(content)
	return string(text), err
}
