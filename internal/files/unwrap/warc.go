package unwrap

import (
	"bufio"
	"io"
	"net/http/httputil"
	"net/textproto"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/files/warc"
)

// walkWARC visits a web archive as it is, and then the bodies that it stores as they were sent: in chunks, or
// compressed in a way that has no signature to be found by.
func walkWARC(w *walker, at Part, in *input) error {
	var bodies storedBodies
	defer func() { _ = bodies.data.Close() }()
	var parser sync.WaitGroup
	var damage error
	records, pipe := io.Pipe()
	parser.Go(func() {
		damage = warc.Each(records, bodies.keep)
		_, _ = io.Copy(io.Discard, records)
	})
	whole := in.inner(io.TeeReader(in.Reader, pipe))
	defer func() { _ = whole.Close() }()
	whole.random = in.random
	func() {
		defer parser.Wait()
		defer func() { _ = pipe.Close() }()
		w.plain(at, whole, nil)
	}()
	if damage != nil && whole.source.err == io.EOF {
		w.fail(at, faultf("the web archive is damaged (%v); write or download it again", damage))
	}
	stored := in.inner(bodies.data.reader())
	defer func() { _ = stored.Close() }()
	at = at.beside(Extra, "body of a response")
	for !w.exhausted() && len(bodies.list) > 0 {
		body := bodies.list[0]
		bodies.list = bodies.list[1:]
		if err := w.section(stored, body.size, func(data *input) { w.httpBody(at, data, body.coding) }); err != nil {
			return err
		}
	}
	return bodies.data.err
}

type storedBodies struct {
	data spool
	list []storedBody
}

type storedBody struct {
	size   int64
	coding string
}

// unsignedCodings are those that cannot be found by a signature among the file's bytes.
var unsignedCodings = []string{"br", "deflate", "dcb", "dcz", "compress"}

// keep stores the body of a request or response, unless the file's own bytes show it.
func (b *storedBodies) keep(record warc.Record) error {
	const longestHeader = 1 << 20
	limited := &io.LimitedReader{R: record.Block, N: longestHeader}
	block := bufio.NewReader(limited)
	lines := textproto.NewReader(block)
	if first, _ := lines.ReadLine(); !strings.Contains(first, "HTTP/") {
		return nil
	}
	header, _ := lines.ReadMIMEHeader() // the fields above a broken one still count
	limited.N = 1 << 62
	coding := strings.ToLower(strings.Join(header.Values("Content-Encoding"), ","))
	coding = strings.TrimSpace(coding[strings.LastIndexByte(coding, ',')+1:])
	var body io.Reader = block
	if strings.Contains(strings.ToLower(header.Get("Transfer-Encoding")), "chunked") && startsChunk(block) {
		body = httputil.NewChunkedReader(block)
	} else if head, _ := block.Peek(headSize); !slices.Contains(unsignedCodings, coding) || allPrintable(head) {
		return nil
	}
	size, _ := io.Copy(&b.data, body) // a crawler may cut a body short; its decoder tells if that hides anything
	b.list = append(b.list, storedBody{size, coding})
	return nil
}

// startsChunk tells a body in chunks from one that a crawler has joined and left the header of.
func startsChunk(block *bufio.Reader) bool {
	const longestSize = 16
	head, _ := block.Peek(longestSize + len("\r\n"))
	rest := strings.TrimLeft(string(head), "0123456789abcdefABCDEF")
	return len(rest) < len(head) && (strings.HasPrefix(rest, "\r\n") || strings.HasPrefix(rest, ";"))
}

func (w *walker) httpBody(at Part, in *input, coding string) {
	// Some crawlers decode a body and keep its header.
	isEncoded := in.identify() == nil && !allPrintable(in.peek(headSize))
	switch {
	case isEncoded && coding == "br":
		w.stream(at, in, CompressionOf(".br").format())
	case isEncoded && coding == "deflate":
		w.stream(at, in, &format{name: "deflate", decode: decodeDeflate})
	case isEncoded && strings.HasPrefix(coding, "dc"):
		w.fail(at, faultf("a body is compressed with a dictionary (%s), which the file lacks", coding))
	default:
		w.layer(at, in.inner(in.Reader))
	}
}
