package pdf

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
)

func textOf(page io.Reader) (string, error) {
	var text strings.Builder
	err := new(Document).Text(new(Stream), page, &text)
	return text.String(), err
}

const samplePage = `q 1 0 0 1 5 5 cm 10 10 m 20.5 20 l S Q % a comment (with a string) Tj
BT /F1 10 Tf 72 700 Td [(ke)15(rn\145d)-333(wo)--5<72 64>]TJ
0 -12 Td /Span <</Lang (en)>> BDC (a \(b\) (c)) Tj EMC (next\
 line) ' ET BI /W 1 ID (pixels) Tj EI Q`

func TestTextIsTheSameWhereverTheBufferEnds(t *testing.T) {
	const want = "kerned word\na (b) (c)\nnext line\n"
	for before := range len(samplePage) + 1 {
		page := strings.Repeat(" ", bufferSize-before) + samplePage
		if got, err := textOf(strings.NewReader(page)); got != want || err != nil {
			t.Fatalf("cut after %d bytes: got %q, %v", before, got, err)
		}
	}
	if got, err := textOf(iotest.OneByteReader(strings.NewReader(samplePage))); got != want || err != nil {
		t.Errorf("byte by byte: got %q, %v", got, err)
	}
}

func TestAPageTakesNoOperandsFromTheOneBefore(t *testing.T) {
	for _, before := range []string{"", "0 -50 (left over)"} {
		_, _ = textOf(strings.NewReader(before))
		if got, err := textOf(strings.NewReader("Tj (a) Tj Td (b) Tj")); got != "ab\n" || err != nil {
			t.Errorf("after %q: got %q, %v", before, got, err)
		}
	}
}

func TestNumbersAreThoseOfStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text := make([]byte, 1+random.IntN(20))
		for i := range text {
			const chars = "012345678901234567890123456789..-+e"
			text[i] = chars[random.IntN(len(chars))]
		}
		want, err := strconv.ParseFloat(string(text), 64)
		if got, ok := parseNumber(text); ok != (err == nil) || ok && got != want {
			t.Fatalf("%s: got %v, %v", text, got, ok)
		}
	}
}

// FuzzOpen finds panics, which the caller would report as a damaged file.
func FuzzOpen(f *testing.F) {
	f.Add([]byte("1 0 obj <</Resources <</Font <</F1 <</FirstChar 97 /Widths [1 2] /ToUnicode 3 0 R>> >> >> /Contents 2 0 R>> endobj\n" +
		"2 0 obj <</Length 9>> stream\n" + samplePage + "\nendstream endobj\n" +
		"3 0 obj <<>> stream\nbeginbfrange <61> <63> <0041> endbfrange\nendstream"))
	stored := func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(r), nil }
	f.Fuzz(func(t *testing.T, file []byte) {
		document, _ := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), stored, func(string) {})
		for _, stream := range document.Streams {
			if stream.Length < 0 || stream.Offset+stream.Length > int64(len(file)) {
				t.Fatalf("the stream %+v lies outside the file", stream)
			}
			if data, err := document.Open(stream); err == nil {
				_ = document.Text(stream, data, io.Discard)
			}
		}
	})
}
