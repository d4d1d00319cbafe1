package unwrap

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/dsnet/compress/bzip2"
	"github.com/zeebo/blake3"
	textencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Rewrite writes a file again in its own compression and encoding, with its byte order mark. edit reads
// all of the Content and writes the new one. A container is refused, since it records its parts' lengths.
func Rewrite(name string, stored io.Reader, out io.Writer, edit func(content io.Reader, out io.Writer) error) error {
	return rewrite(name, openStored(stored, sizeOf(stored)), out, edit)
}

func rewrite(name string, in *input, out io.Writer, edit func(io.Reader, io.Writer) error) error {
	defer func() { _ = in.Close() }()
	f := in.identifyNamed(name)
	if f == nil {
		return rewriteText(in, out, edit)
	}
	i := slices.IndexFunc(compressions, func(c Compression) bool { return c.Name == f.name })
	if i < 0 {
		return faultf("it is in %s format, not text", cmp.Or(f.name, "a binary"))
	}
	const bgzfField = 12
	if in.startsWith(gzipMagic+"\x04") && hasAt(in.peek(headSize), bgzfField, "BC") {
		return errors.New("it is compressed in blocks that an index may point to; fix it unpacked, then run bgzip again")
	}
	stream, err := in.decode(f)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	buffered := bufio.NewWriterSize(out, 64<<10)
	compressed, err := compressions[i].rewriter(buffered)
	if err != nil {
		return err
	}
	content := in.inner(whole{stream, in, f})
	content.decompressed = true
	return cmp.Or(rewrite(name, content, compressed, edit), compressed.Close(), buffered.Flush())
}

// rewriter also writes bzip2, which is too slow to be offered for new files.
func (c *Compression) rewriter(w io.Writer) (io.WriteCloser, error) {
	if c.NewWriter == nil {
		return bzip2.NewWriter(w, nil)
	}
	return c.NewWriter(w)
}

func rewriteText(in *input, out io.Writer, edit func(io.Reader, io.Writer) error) error {
	codec := in.encoding().codec()
	mark, _ := codec.NewEncoder().Bytes([]byte("\ufeff")) // every encoding here has one
	if in.startsWith(string(mark)) {
		if _, err := io.CopyN(out, in.Reader, int64(len(mark))); err != nil {
			return err
		}
	}
	if codec == textencoding.Nop {
		return edit(in.Reader, out)
	}
	// Decoding replaces what is invalid, so the text is also encoded unchanged, and compared.
	stored, restored := blake3.New(), blake3.New()
	unchanged := transform.NewWriter(restored, codec.NewEncoder())
	changed := transform.NewWriter(out, codec.NewEncoder())
	content := io.TeeReader(codec.NewDecoder().Reader(io.TeeReader(in.Reader, stored)), unchanged)
	if err := cmp.Or(edit(content, changed), changed.Close(), unchanged.Close()); err != nil {
		return err
	}
	if !bytes.Equal(stored.Sum(nil), restored.Sum(nil)) {
		return errors.New("it is not valid UTF-16 or UTF-32, so other bytes would change; save it as UTF-8")
	}
	return nil
}

// codec treats a byte order mark as any other character.
func (e encoding) codec() textencoding.Encoding {
	switch e.width {
	case 2:
		return unicode.UTF16(unicode.Endianness(!e.bigEndian), unicode.IgnoreBOM)
	case 4:
		return utf32.UTF32(utf32.Endianness(!e.bigEndian), utf32.IgnoreBOM)
	}
	return textencoding.Nop
}
