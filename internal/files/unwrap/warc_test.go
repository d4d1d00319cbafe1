package unwrap

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"

	"pubcheck/internal/testkit"
)

func TestBodiesInAWebArchiveAreDecoded(t *testing.T) {
	response := func(header, body string) string {
		block := "HTTP/1.1 200 OK\r\n" + header + "\r\n\r\n" + body
		return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", len(block), block)
	}
	chunked := func(body string) string {
		half := len(body) / 2
		return fmt.Sprintf("%x\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n", half, body[:half], len(body)-half, body[half:])
	}
	page := strings.Repeat(needle, 20)
	br := written(page, func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) })
	deflated := written(page, func(w io.Writer) io.WriteCloser { return testkit.Must(flate.NewWriter(w, 9)) })
	const body = "f body of a response"
	walkString(response("X: 1", "first")+response("content-encoding: BR", br)).expect(t, body, "")
	walkString(gzipped(response("Content-Encoding: deflate", deflated))).expect(t, body, "")
	walkString(response("Content-Encoding: br\r\nTransfer-Encoding: chunked", chunked(br))).expect(t, body, "")
	walkString(response("Transfer-Encoding: chunked", chunked(needle))).expect(t, body, "")
	walkString(response("Content-Encoding: br\r\nTransfer-Encoding: chunked", needle)).expect(t, "f", "")
	for _, unreadable := range []string{response("Content-Encoding: br", br[:len(br)/2]), response("Content-Encoding: br", br)[:90]} {
		if len(walkString(unreadable).unread) == 0 {
			t.Errorf("%q passes", unreadable)
		}
	}
}
