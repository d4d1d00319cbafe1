package unwrap

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"encoding/ascii85"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"

	"pubcheck/internal/testkit"
)

// The standard library cannot write bzip2.
const needleInBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x0a\x72\x37\xe5\x00\x00\x0a\x19\x80\x00\x02\x7f\xe0\x06\x45\x04\x00\x20\x00\x22" +
	"\x8c\x83\x09\x8d\x0a\x1a\x69\x80\x0f\xe3\x44\x7b\xe7\x7c\x8a\xcd\x32\x54\x05\x0b\x17\x72\x45\x38\x50\x90\x0a\x72\x37\xe5"

type example struct{ name, data, places, unread string }

func examples() []example {
	line := "a line with " + needle + " in it\n"
	noise := testkit.Random(1, testkit.Alnum+"\n", 50_000)
	body := strings.Repeat(line, 20) // long enough to be compressed, not stored
	link := &zip.FileHeader{Name: "l"}
	link.SetMode(fs.ModeSymlink)
	cut := func(data string) string { return data[:len(data)*2/3] }
	packed := zlibbed("BT (" + needle + ") Tj ET")
	in85 := make([]byte, ascii85.MaxEncodedLen(len(packed)))
	in85 = in85[:ascii85.Encode(in85, []byte(packed))]
	page := "<< /Type /Page /Contents 2 0 R /Resources << /Font << /F1 3 0 R >> >> >>"
	glyphs := ""
	for _, letter := range needle {
		glyphs += fmt.Sprintf("<%04x> Tj 10 0 Td ", letter-29)
	}
	return []example{
		{"bzip2", needleInBzip2, "f", ""},
		{"bzip2 and junk", needleInBzip2 + "junk", "f", "bzip2 data is damaged"},
		{"second gzip member", gzipped("first\n") + gzipped("") + gzipped(body), "f", ""},
		{"gzip and padding", gzipped(body) + strings.Repeat("\x00", 40_000), "f", ""},
		{"after gzip", gzipped("first") + line, "f trailing bytes", ""},
		{"gzip after junk", gzipped("first") + "junk" + gzipped(body), "f trailing bytes", ""},
		{"gzip cut short", cut(gzipped(body + noise)), "f", "f: the gzip data is cut short"},
		{"gzip name", gzippedAs(gzip.Header{Name: needle}, "x"), "f name in the gzip header", ""},
		{"gzip comment", gzipped("x") + gzippedAs(gzip.Header{Comment: needle}, "x"), "f gzip metadata", ""},
		{"after zstd", zstded("first") + zstded("second") + needle, "f trailing bytes", ""},
		{"zstd skippable frame", "\x50\x2a\x4d\x18\x15\x00\x00\x00" + needle + zstded("x"), "f zstd metadata", ""},
		{"zstd window", zstdMagic + "\xa0\x00\x00\x00\x20\x09\x00\x00x", "", "more than 128 MiB"},
		{"zstd window that is not used", zstdMagic + "\x00\x98\xa9\x00\x00" + needle, "f", ""},
		{"after lz4", lz4ed("first") + needle, "f trailing bytes", ""},

		{"nested", zipped("a.tgz", gzipped(tarred("./b/c.zst", zstded(body)))), "f!a.tgz!b/c.zst", ""},
		{"Brotli", zipped("a.br", written(body, func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) })), "f!a.br", ""},
		{"text named like Brotli", zipped("index.pt.br", body), "f!index.pt.br", ""},
		{"too deep", repeated(17, gzipped, body), "", "nested more than 16 deep"},
		{"deep enough", repeated(16, gzipped, body), "f", ""},
		{"tar name", tarred(needle, ""), "f!" + needle + " member name", ""},
		{"tar owner", tarredAs(&tar.Header{Name: "a", Uname: needle, Gname: needle}, ""), "f owner in the tar header", ""},
		{"tar link", tarredAs(&tar.Header{Name: "a", Typeflag: tar.TypeSymlink, Linkname: needle}, ""), "f!a link target", ""},
		{"tar attributes", tarredAs(&tar.Header{Name: "a", PAXRecords: map[string]string{"SCHILY.xattr.user.from": needle}}, ""), "f!a tar attributes", ""},
		{"second tar", tarred("a", "x") + tarred("b", line), "f!b", ""},
		{"after tar", gzipped(tarred("a", "x") + line), "f trailing bytes", ""},
		{"tar cut short", cut(tarred("a", line+noise)), "f!a", "f!a: the tar data is cut short"},

		{"zip name", zipped(needle, ""), "f!" + needle + " member name", ""},
		{"zip link", zippedAs(link, needle, ""), "f!l link target", ""},
		{"zip comment", zippedAs(&zip.FileHeader{Name: "a"}, "x", needle), "f zip comment or stray bytes", ""},
		{"zip member comment", zippedAs(&zip.FileHeader{Name: "a", Comment: needle}, "x", ""), "f!a zip comment", ""},
		{"zip extra", zippedAs(&zip.FileHeader{Name: "a", Extra: []byte("\xfe\xca\x15\x00" + needle)}, "x", ""), "f!a zip extra field; f!a zip extra field", ""},
		{"unlisted zip member", zipped("old", body) + zipped("new", "x"), "f!old", ""},
		{"zip cut short", cut(zipped("a", body+noise)), "f!a", "f: the zip archive has no directory"},
		{"zip checksum", strings.Replace(zippedAs(&zip.FileHeader{Name: "a"}, line, ""), "a line", "A line", 1), "f!a", "f!a: the zip data is damaged"},
		{"zip members overlap", listedTwice(zipped("a", body)), "f!a", "overlap"},
		{"encrypted zip", zippedAs(&zip.FileHeader{Name: "a", Flags: zipEncrypted}, "x", ""), "", "f!a: the member is encrypted"},

		{"PNG text", png("tEXt", "Comment\x00"+needle), "f PNG text chunk", ""},
		{"PNG compressed text", png("zTXt", "Comment\x00\x00"+zlibbed(body)), "f PNG text chunk", ""},
		{"PNG international text", png("iTXt", "Comment\x00\x01\x00en\x00\x00"+zlibbed(body)), "f PNG text chunk", ""},
		{"PNG EXIF", png("eXIf", "MM\x00*"+needle), "f PNG eXIf chunk", ""},
		{"after PNG", png() + zipped("a", body), "f!a", ""},
		{"PNG cut short", cut(png("tEXt", "Comment\x00"+needle, "IDAT", noise)), "f PNG text chunk", "PNG data is cut short"},

		{"PDF kerning", pdfOf(page, pdfStream("", "BT /F1 10 Tf [(the-nee)20(dle\\0550123456789)] TJ ET"), "<< /Subtype /Type1 >>"), "f PDF text", ""},
		{"PDF glyphs", pdfOf(page, pdfStream("", "BT /F1 10 Tf "+glyphs+"ET"), "<< /DescendantFonts [<< >>] /ToUnicode 4 0 R >>",
			pdfStream("", "1 beginbfrange <0003> <0061> <0020> endbfrange")), "f PDF text", ""},
		{"PDF glyphs without a map", pdfOf(page, pdfStream("", "BT /F1 10 Tf "+glyphs+"ET"), "<< /DescendantFonts [<< >>] >>"), "", "does not say which letters"},
		{"PDF ASCII85", pdfOf("<< /Filter [/ASCII85Decode /FlateDecode] >>\nstream\n" + string(in85) + "~>endstream"), "f PDF stream; f PDF text", ""},
		{"PDF title", pdfOf(fmt.Sprintf("<< /Title <feff%x> >>", inUTF16(binary.BigEndian, needle))), "f PDF strings", ""},
		{"PDF packed objects", pdfOf(pdfStream("/Type /ObjStm /N 1", fmt.Sprintf("7 0 << /Title <%x> >>", needle))), "f PDF strings", ""},
		{"PDF attachment", pdfOf(pdfStream("/Type /EmbeddedFile", gzipped(body))), "f!attachment in stream 1", ""},
		{"PDF cut short", cut(pdfOf("<< /Title ("+needle+") >>", pdfStream("", noise))), "f PDF objects", "PDF data is cut short"},
		{"PDF LZW", pdfOf("<< /Filter /LZWDecode >>\nstream\n\x80\x0b\x60\x50\nendstream"), "", "encoded with LZWDecode"},
		{"encrypted PDF", pdfOf("<< >>") + "trailer << /Encrypt 1 0 R >>", "", "the PDF is encrypted"},

		{"UTF-16", little("\ufeff中文 " + line), "f", ""},
		{"UTF-16 without a mark", inUTF16(binary.BigEndian, line), "f", ""},
		{"UTF-16 after UTF-8", noise + little(needle), "f text in another encoding", ""},
		{"UTF-8 after UTF-16", little("\ufeffstart\r\n") + needle, "f text in another encoding", ""},
		{"UTF-16 out of step", little("\ufeffstart") + "\n" + little(needle), "f text in another encoding", ""},
		{"UTF-32 array", "\x93NUMPY\x01\x00" + little(little(needle)), "f text in another encoding", ""},
		{"GBK", "\xd6\xd0\xce\xc4" + line, "f", ""},
		{"formula like zlib", "x^2 + " + line, "f", ""},
		{"text like Parquet", "PAR1 " + line, "f", ""},

		{"gzip in a pickle", "\x80\x04\x00" + noise + gzipped(body) + "\x94.", "f compressed data within the file", ""},
		{"zlib in a member", zipped("a", "\x00"+zlibbed("first")+noise+zlibbed(body)+noise), "f!a compressed data within the file", ""},
		{"gzip after a script", noise + gzipped(body), "f compressed data within the file", ""},
		{"zip in a pickle", "\x80\x04\x00" + zipped("a", body) + "\x94.", "f!a", ""},
		{"signatures by chance", "\x00" + gzipMagic + "\x00" + zstdMagic + "x\x9c" + xzMagic + zipMember + line, "f", ""},
		{"gzip that breaks off", "\x00" + cut(gzipped(body+noise)), "f compressed data within the file", "gzip data that breaks off"},
		{"key in two runs", zipped("word/document.xml", "<w:p><w:r><w:t>a "+needle[:9]+"</w:t></w:r><w:r><w:t xml:space=\"preserve\">"+needle[9:]+"</w:t></w:r></w:p>"),
			"f!word/document.xml text of the document", ""},
		{"two paragraphs", zipped("word/document.xml", "<w:p><w:t>"+needle[:9]+"</w:t></w:p><w:p><w:t>"+needle[9:]+"</w:t></w:p>"), "", ""},

		{"Arrow", "ARROW1\x00\x00 schema" + lz4ed("first") + "\x00\x00\x40\x00" + zstded(body) + "ARROW1", "f Arrow data", ""},
		{"MATLAB", fmt.Sprintf("%-126sIM\x0f\x00\x00\x00%c\x00\x00\x00%s", "MATLAB 5.0 MAT-file", len(zlibbed(body)), zlibbed(body)), "f MATLAB data", ""},
		{"plain HDF5", "\x89HDF\r\n\x1a\n" + line, "f", ""},
		{"compressed HDF5", "\x89HDF\r\n\x1a\n" + line + noise + "deflate\x00", "f", "compressed HDF5"},
		{"7z", "7z\xbc\xaf\x27\x1c" + line, "f", "f: a 7z archive"},
		{"LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "", "git lfs pull"},
		{"Parquet cut short", "PAR1\x15\x00" + line, "f bytes of the Parquet file", "Parquet data is cut short"},
	}
}

// listedTwice doubles the directory of a zip archive with one member.
func listedTwice(archive string) string {
	start, end := strings.LastIndex(archive, zipEntry), len(archive)-zipEndSize
	record := []byte(archive[end:])
	record[8], record[10], record[12] = 2, 2, 2*record[12]
	return archive[:end] + archive[start:end] + string(record)
}

func repeated(times int, wrap func(string) string, data string) string {
	for range times {
		data = wrap(data)
	}
	return data
}

func TestWalkFindsTextOrSaysWhyNot(t *testing.T) {
	for _, e := range examples() {
		t.Run(e.name, func(t *testing.T) {
			walkString(e.data).expect(t, e.places, e.unread)
			walkAll(iotest.OneByteReader(strings.NewReader(e.data)), -1).expect(t, e.places, e.unread)
		})
	}
}

func TestAZipAtTheEndOfAnotherFile(t *testing.T) {
	data := "#!/usr/bin/env python3\n" + zipped("__main__.py", strings.Repeat(needle, 20))
	walkString(data).expect(t, "f!__main__.py", "")
	walkString(gzipped(data)).expect(t, "f!__main__.py", "")
}

func TestAnyStackOfWrappersGivesTheSameContent(t *testing.T) {
	wrappers := []func(string) string{
		func(data string) string { return zipped("m", data) }, func(data string) string { return tarred("m", data) },
	}
	for _, name := range slices.Sorted(maps.Keys(compressors)) {
		wrappers = append(wrappers, compressors[name])
	}
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		text := testkit.Random(uint64(trial), "ab \n", 1+random.IntN(1<<random.IntN(18)))
		data := text
		for range 1 + random.IntN(4) {
			data = wrappers[random.IntN(len(wrappers))](data)
		}
		got := walkString(data)
		contents := slices.DeleteFunc(got.parts, func(part seenPart) bool { return part.Kind == Name })
		if len(got.unread) > 0 || len(contents) != 1 || contents[0].Kind != Content || contents[0].text != text {
			t.Fatalf("trial %d: %d parts, unread %q", trial, len(contents), got.unread)
		}
	}
}

func TestNoCutGoesUnnoticed(t *testing.T) {
	text := testkit.Random(3, "abcdefgh\n", 300)
	wrappers := maps.Clone(compressors)
	wrappers["zip"] = func(data string) string { return zipped("m", data) }
	delete(wrappers, "zlib") // two bytes of header do not tell a cut file from text
	for name, wrap := range wrappers {
		data := wrap(text)
		for end := 14; end < len(data); end++ {
			if len(walkString(data[:end]).unread) == 0 {
				t.Errorf("%s: cut at %d of %d bytes passes", name, end, len(data))
			}
		}
	}
}

func TestWideTextIsFoundAtEveryOffset(t *testing.T) {
	for offset := range 100 {
		for _, start := range []int{0, bufferSize - 80} {
			text := strings.Repeat("x", offset/4) + needle
			for _, wide := range []string{little(text), inUTF16(binary.BigEndian, text), little(little(text))} {
				data := "\x00\x01" + strings.Repeat("\x80", start+offset) + wide + strings.Repeat("\x80", 200)
				walkString(data).expect(t, "f text in another encoding", "")
			}
		}
	}
}

// zeros makes a zstd frame of blocks that repeat one byte 128 Ki times.
func zeros(size int) string {
	return zstdMagic + "\x00\x38" + strings.Repeat("\x02\x00\x10 ", size>>17) + "\x01\x00\x00"
}

func TestExpansionIsLimited(t *testing.T) {
	for data, want := range map[string]error{
		zeros(64 << 20): nil,
		gzipped(tarred("a", zeros(1<<34)) + tarred("b", zeros(1<<34))): errExpansion,
	} {
		var unread []string
		var total int64
		Walk("f", strings.NewReader(data), int64(len(data)), func(_ Part, r io.Reader) error {
			n, err := io.Copy(io.Discard, r)
			total += n
			return err
		}, func(path, reason string) { unread = append(unread, path+": "+reason) })
		if want == nil && unread != nil || want != nil && !slices.Equal(unread, []string{"f: " + want.Error()}) || total > 2<<30 {
			t.Errorf("read %d bytes, unread %q, want %v", total, unread, want)
		}
	}
}

func TestErrorsOfTheVisitAndOfTheDiskAreUnread(t *testing.T) {
	var unread []string
	note := func(path, reason string) { unread = append(unread, path+": "+reason) }
	Walk("visit", strings.NewReader("x"), 1, func(Part, io.Reader) error { return errors.New("refused") }, note)
	failing := io.MultiReader(strings.NewReader(gzipped("x")[:12]), iotest.ErrReader(errors.New("disk error")))
	Walk("disk", failing, -1, func(_ Part, r io.Reader) error {
		_, _ = io.ReadAll(r)
		return nil
	}, note)
	if want := []string{"visit: refused", "disk: disk error"}; !slices.Equal(unread, want) {
		t.Errorf("unread %q, want %q", unread, want)
	}
}

func TestOpen(t *testing.T) {
	for _, c := range []struct{ data, text, err string }{
		{"", "", ""},
		{"\ufeffa", "a", ""},
		{gzipped(little("\ufeff中😀")), "中😀", ""},
		{little(`{"a":1}`), `{"a":1}`, ""},
		{"\xff\xfe\x00\x00a\x00\x00\x00", "a", ""},
		{zstded(gzipped("a") + gzipped("b")), "ab", ""},
		{gzipped("a") + "\x00\x00", "a", ""},
		{gzipped("a") + "junk", "a", "other bytes follow"},
		{gzipped("a")[:20], "a", "cut short"},
		{gzipped(tarred("a", "b")), "", "tar archive"},
		{"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "", "LFS pointer"},
	} {
		text, err := openString(c.data)
		if text != c.text || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("Open(%q) = %q, %v; want %q, %q", c.data, text, err, c.text, c.err)
		}
	}
}

func FuzzWalk(f *testing.F) {
	for _, e := range examples() {
		if len(e.data) < 4096 {
			f.Add(e.data)
		}
	}
	f.Fuzz(func(t *testing.T, data string) {
		Walk("f", strings.NewReader(data), int64(len(data)), func(_ Part, r io.Reader) error {
			_, err := io.Copy(io.Discard, r)
			return err
		}, func(_, reason string) {
			if strings.Contains(reason, "runtime error") {
				t.Error(reason)
			}
		})
	})
}

func TestAZipWithAHugeDirectoryIsReadInFull(t *testing.T) {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for i := range 140 {
		testkit.Must(archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i, "/"), Comment: strings.Repeat(" ", 65_000)}))
	}
	testkit.Must(io.WriteString(testkit.Must(archive.Create("last")), strings.Repeat(needle, 20)))
	testkit.Must(0, archive.Close())
	walkString(out.String()).expect(t, "f!last", "")
}
