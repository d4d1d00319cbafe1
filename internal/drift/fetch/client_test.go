package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"pubcheck/internal/testkit"
)

// inMemory serves requests without a socket, so that tests can run on a simulated clock.
type inMemory struct {
	handler http.HandlerFunc
	start   time.Time
	lock    sync.Mutex
	log     []string
}

func (m *inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.log = append(m.log, fmt.Sprintf("%s%s %v", strings.TrimSuffix(request.URL.Host, ".example"), request.URL.Path, time.Since(m.start)))
	recorder := httptest.NewRecorder()
	m.handler(recorder, request)
	return recorder.Result(), nil
}

func outcome(response Response, err error) string {
	if _, ok := errors.AsType[*NoVerdict](err); ok {
		return "no verdict"
	} else if err != nil {
		return err.Error()
	}
	return fmt.Sprint(response.Status)
}

func TestPoliteness(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := true
		web := &inMemory{start: time.Now(), handler: func(w http.ResponseWriter, r *http.Request) {
			switch strings.Replace(r.URL.Host, ".example", "", 1) + r.URL.Path {
			case "a/robots.txt":
				_, _ = io.WriteString(w, "User-agent: *\nDisallow: /private")
			case "a/hop":
				http.Redirect(w, r, "/private", http.StatusFound)
			case "b/robots.txt":
				w.WriteHeader(http.StatusForbidden)
			case "b/busy":
				if busy = !busy; !busy {
					w.Header().Set("Retry-After", time.Now().Add(10500*time.Millisecond).UTC().Format(http.TimeFormat))
					w.WriteHeader(http.StatusServiceUnavailable)
				}
			case "c/robots.txt", "d/broken":
				w.WriteHeader(http.StatusInternalServerError)
			case "e/1":
				w.Header().Set("Retry-After", "86400")
				w.WriteHeader(http.StatusTooManyRequests)
			}
		}}
		client := &Client{Transport: web, Delay: Delay, Timeout: Timeout}
		want := map[string]string{"a/1": "200", "a/hop": "no verdict", "b/busy": "200", "c/1": "no verdict", "d/broken": "500", "e/1": "no verdict", "e/2": "no verdict"}
		var addresses []string
		for name := range want {
			addresses = append(addresses, "http://"+strings.Replace(name, "/", ".example/", 1))
		}
		slices.Sort(addresses)
		EachByHost(addresses, func(address string) {
			response, _, err := client.Get(t.Context(), address, "")
			if got := outcome(response, err); got != want[strings.Replace(address[len("http://"):], ".example", "", 1)] {
				t.Errorf("%s gave %s", address, got)
			}
		})
		slices.Sort(web.log)
		const log = "a/1 1.5s, a/hop 3s, a/robots.txt 0s, b/busy 1.5s, b/busy 12s, b/robots.txt 0s, c/robots.txt 0s, c/robots.txt 1.5s, " +
			"c/robots.txt 4.5s, d/broken 1.5s, d/broken 3s, d/broken 6s, d/robots.txt 0s, e/1 1.5s, e/robots.txt 0s"
		if got := strings.Join(web.log, ", "); got != log {
			t.Errorf("requests:\n%s\nwant:\n%s", got, log)
		}
	})
}

func TestLimits(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out := io.Writer(w)
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/file":
			http.Redirect(w, r, "file:///notes.txt", http.StatusFound)
		case "/stalled":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/expanding":
			w.Header().Set("Content-Encoding", "gzip")
			out = gzip.NewWriter(w)
			fallthrough
		case "/endless":
			for err := error(nil); err == nil && r.Context().Err() == nil; {
				_, err = out.Write(make([]byte, 1<<20))
			}
		}
	}))
	defer server.Close()
	client := &Client{Transport: server.Client().Transport, Timeout: time.Minute}
	for path, want := range map[string]string{"/loop": ErrRedirects.Error(), "/file": "no verdict", "/endless": ErrTooLarge.Error(), "/expanding": ErrTooLarge.Error()} {
		if response, _, err := client.Get(t.Context(), server.URL+path, ""); outcome(response, err) != want {
			t.Errorf("%s gave %s", path, outcome(response, err))
		}
	}
	client.Timeout = 50 * time.Millisecond
	if _, _, err := client.Get(t.Context(), server.URL+"/stalled", ""); !errors.Is(err, errTimeout) {
		t.Errorf("a stalled body gave %v", err)
	}
}

func TestContentEncodings(t *testing.T) {
	var packed bytes.Buffer
	bare, _ := flate.NewWriter(&packed, 5)
	zstandard, _ := zstd.NewWriter(&packed)
	for writer, coding := range map[io.WriteCloser]string{
		gzip.NewWriter(&packed): "GZIP", zlib.NewWriter(&packed): "deflate", bare: "deflate", brotli.NewWriter(&packed): "identity, br", zstandard: "zstd",
	} {
		packed.Reset()
		_, _ = io.WriteString(writer, "text")
		_ = writer.Close()
		if body, err := Body(&http.Response{Header: http.Header{"Content-Encoding": {coding}}, Body: io.NopCloser(&packed)}); string(body) != "text" || err != nil {
			t.Errorf("%s gave %q (%v)", coding, body, err)
		}
	}
}

func TestCacheServesLaterRunsOfTheSameKind(t *testing.T) {
	dir := t.TempDir()
	for i, run := range []struct {
		allowPrivate, refresh bool
		requests              int
	}{{true, false, 2}, {true, false, 0}, {false, false, 2}, {true, true, 2}} {
		cache, err := OpenCache(dir, run.allowPrivate, run.refresh)
		if err != nil {
			t.Fatal(err)
		}
		web := &inMemory{handler: func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "\xfftext") }}
		response, _, err := (&Client{Transport: web, Timeout: Timeout, Cache: cache}).Get(t.Context(), "http://a.example/", "")
		if _, closeErr := cache.Close(); err != nil || closeErr != nil || string(response.Body) != "\xfftext" || len(web.log) != run.requests {
			t.Errorf("run %d: %q after %v (%v, %v)", i, response.Body, web.log, err, closeErr)
		}
	}
}

func TestProxyOnLoopbackCarriesRequests(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) }))
	defer proxy.Close()
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "http_proxy": proxy.URL, "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(name, value)
	}
	transport := NewTransport(false).(*router)
	transport.lookup, transport.direct = nothingResolves, nil
	response, _, err := (&Client{Transport: transport, Timeout: Timeout}).Get(t.Context(), "http://a.example/page", "")
	if string(response.Body) != "http://a.example/page" {
		t.Errorf("got %q (%v)", response.Body, err)
	}
}

func TestGzipMayHaveSeveralMembersAndALineEnd(t *testing.T) {
	member := testkit.Gzip("text")
	for body, want := range map[string]string{member + "\n": "text", member + member + "<!-- 3 ms -->": "texttext", member + member[:12]: ""} {
		got, err := Body(&http.Response{Header: http.Header{"Content-Encoding": {"gzip"}}, Body: io.NopCloser(strings.NewReader(body))})
		if (err != nil) != (want == "") || err == nil && string(got) != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

type failingTransport struct{ error }

func (f failingTransport) RoundTrip(*http.Request) (*http.Response, error) { return nil, f.error }

func TestADeadHostIsAVerdictAndADeadNetworkIsNot(t *testing.T) {
	for cause, want := range map[error]string{
		&net.DNSError{IsNotFound: true}:                     "the host's name does not resolve",
		&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}: "the host takes no connection",
		&net.DNSError{IsTemporary: true}:                    "no verdict",
		&net.OpError{Op: "dial", Err: syscall.ENETUNREACH}:  "no verdict",
		io.ErrUnexpectedEOF:                                 "no verdict",
	} {
		response, _, err := (&Client{Transport: failingTransport{cause}, Timeout: Timeout}).Get(t.Context(), "http://a.example/", "")
		if got := outcome(response, err); got != want {
			t.Errorf("%#v gave %s", cause, got)
		}
	}
}

func TestABrokenConnectionIsRetriedOnlyInTurn(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/page" {
			requests.Add(1)
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	_, _, err := (&Client{Transport: NewTransport(true), Timeout: Timeout}).Get(t.Context(), server.URL+"/page", "")
	if err == nil || requests.Load() != attempts {
		t.Errorf("%d requests (%v)", requests.Load(), err)
	}
}
