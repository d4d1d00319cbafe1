package fetch

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// The limits for one page.
const (
	MaxBody      = 16 << 20
	MaxRedirects = 10
	maxCodings   = 4
)

// Failures at the limits.
var (
	ErrTooLarge  = errors.New("the response is larger than 16 MiB, the limit for a page")
	ErrRedirects = errors.New("too many redirects")
)

// NoVerdict is an error that says nothing about a page, since it was not asked for or the answer is of no use.
type NoVerdict struct {
	Reason string
	// HostSilent is set when the host itself gave no answer, so that it may be gone for good.
	HostSilent bool
}

func (e *NoVerdict) Error() string { return e.Reason }

// Response is one answer, with its content encodings undone.
type Response struct {
	Status      int    `json:"status"`
	Location    string `json:"location,omitzero"`
	ContentType string `json:"contentType,omitzero"`
	Captured    string `json:"captured,omitzero"`  // a web archive's Memento-Datetime
	Challenge   bool   `json:"challenge,omitzero"` // a header says that a bot wall answered
	Body        []byte `json:"body,omitzero"`
}

// OK reports whether the status is one of success.
func (r Response) OK() bool { return r.Status/100 == 2 }

// NeedsBody reports whether the body is the page, or may show that a bot wall is behind the status.
func (r Response) NeedsBody() bool { return r.OK() || r.Status == http.StatusServiceUnavailable }

// isPassing reports whether asking again soon may give another status. What an archive captured stays as it is.
func (r Response) isPassing() bool { return r.Captured == "" && !r.Challenge && isPassing(r.Status) }

// Redirects reports whether the response leads on to its Location.
func (r Response) Redirects() bool {
	return r.Location != "" && slices.Contains([]int{301, 302, 303, 307, 308}, r.Status)
}

// Head reads all but the body.
func Head(reply *http.Response) Response {
	return Response{
		Status: reply.StatusCode, Location: reply.Header.Get("Location"),
		ContentType: strings.Join(reply.Header.Values("Content-Type"), ", "), Captured: reply.Header.Get("Memento-Datetime"),
		Challenge: reply.Header.Get("Cf-Mitigated") != "" || reply.Header.Get("X-Amzn-Waf-Action") != "",
	}
}

// Body decodes a reply's body. With ErrTooLarge it returns what fits.
func Body(reply *http.Response) ([]byte, error) {
	header := strings.ToLower(strings.Join(reply.Header.Values("Content-Encoding"), ","))
	codings := strings.FieldsFunc(header, func(r rune) bool { return r == ',' || r == ' ' })
	if len(codings) > maxCodings {
		return nil, errors.New("the response has more than 4 content encodings")
	}
	content := reply.Body
	for _, coding := range slices.Backward(codings) {
		decoder, err := newDecoder(coding, content)
		if err != nil {
			return nil, fmt.Errorf("the content encoding is damaged: %w", err)
		}
		defer func() { _ = decoder.Close() }()
		content = decoder
	}
	body, err := io.ReadAll(io.LimitReader(content, MaxBody+1))
	if len(body) > MaxBody {
		return body[:MaxBody], ErrTooLarge
	}
	return body, err
}

func newDecoder(coding string, r io.Reader) (io.ReadCloser, error) {
	switch coding {
	case "gzip", "x-gzip":
		members := &gzipMembers{source: bufio.NewReader(r)}
		return members, members.next()
	case "deflate":
		// Servers send it with and without the zlib header, whose first byte ends in 8.
		buffered := bufio.NewReader(r)
		if first, err := buffered.Peek(1); err == nil && first[0]&0x0F != 8 {
			return flate.NewReader(buffered), nil
		}
		return zlib.NewReader(buffered)
	case "br":
		return io.NopCloser(brotli.NewReader(r)), nil
	case "zstd":
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(r), nil // like browsers: servers put "identity", "none" and "utf-8" here
}

// gzipMembers ignores what follows the last member, as browsers do: scripts print a line end there.
type gzipMembers struct {
	gzip.Reader
	source *bufio.Reader
}

func (g *gzipMembers) next() error {
	err := g.Reset(g.source)
	g.Multistream(false)
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != io.EOF {
		return n, err
	}
	magic, err := g.source.Peek(2)
	if string(magic) == "\x1f\x8b" {
		return n, g.next()
	}
	return n, cmp.Or(err, io.EOF)
}

// Follow gets an address and its redirects. It returns the last response and where that came from.
func Follow(address string, maxRedirects int, get func(*url.URL) (Response, error)) (Response, *url.URL, error) {
	var at *url.URL
	for range maxRedirects + 1 {
		var err error
		at, err = Resolve(at, address)
		if err != nil {
			return Response{}, nil, err
		}
		response, err := get(at)
		if err != nil || !response.Redirects() {
			return response, at, err
		}
		address = response.Location
	}
	return Response{}, at, ErrRedirects
}
