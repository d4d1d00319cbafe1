package fetch

import (
	"bufio"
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
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// The harvester's limits.
const (
	MaxBody      = 3 << 20
	MaxRedirects = 5
)

const maxCodings = 4

// Failures that the harvester would have met too.
var (
	ErrTooLarge  = errors.New("the response is larger than 3 MiB, the limit for a page")
	ErrRedirects = errors.New("more than 5 redirects")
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
	Captured    string `json:"captured,omitzero"` // a web archive's Memento-Datetime
	Body        []byte `json:"body,omitzero"`
}

// OK reports whether the status is one of success.
func (r Response) OK() bool { return r.Status/100 == 2 }

// Redirects reports whether the response leads on to its Location.
func (r Response) Redirects() bool {
	return r.Location != "" && slices.Contains([]int{301, 302, 303, 307, 308}, r.Status)
}

// Head reads all but the body.
func Head(reply *http.Response) Response {
	return Response{
		Status: reply.StatusCode, Location: reply.Header.Get("Location"),
		ContentType: strings.Join(reply.Header.Values("Content-Type"), ", "), Captured: reply.Header.Get("Memento-Datetime"),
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
		return gzip.NewReader(r)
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

// Resolve reads an address as a browser would, relative to base unless that is nil. It drops the
// fragment and any credentials, and refuses all schemes but http and https.
func Resolve(base *url.URL, address string) (*url.URL, error) {
	parsed, err := whatwg.Parse(address)
	if base != nil {
		parsed, err = whatwg.ParseRef(base.String(), address)
	}
	if err != nil {
		return nil, &NoVerdict{Reason: "the URL or a redirect is not valid"}
	}
	if parsed.Scheme() != "http" && parsed.Scheme() != "https" {
		return nil, &NoVerdict{Reason: "refused: only http and https URLs are followed"}
	}
	target := &url.URL{Scheme: parsed.Scheme(), Host: parsed.Host(), RawPath: parsed.Pathname(), RawQuery: parsed.Query()}
	if target.Path, err = url.PathUnescape(target.RawPath); err != nil {
		target.Path = unescapeLeniently(target.RawPath)
	}
	return target, nil
}

// Follow gets an address and its redirects. It returns the last response and where that came from.
func Follow(address string, get func(*url.URL) (Response, error)) (Response, *url.URL, error) {
	var at *url.URL
	for range MaxRedirects + 1 {
		var err error
		if at, err = Resolve(at, address); err != nil {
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

// unescapeLeniently leaves a stray percent sign as it is, where net/url would refuse the whole path.
func unescapeLeniently(path string) string {
	return replaceEscapes(path, func(b byte) string { return string([]byte{b}) })
}
