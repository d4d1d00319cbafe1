package blocks

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"pubcheck/internal/drift"
	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/testkit"
	"pubcheck/internal/text/wtf8"
)

func load[T any](t *testing.T, elements ...string) (value T) {
	t.Helper()
	if err := json.Unmarshal(testkit.Must(os.ReadFile(filepath.Join(elements...))), &value, jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	return value
}

func open(t *testing.T, elements ...string) *Folder {
	files := testkit.Must(tree.OpenUnpacked(filepath.Join(elements...)))
	t.Cleanup(func() { _ = files.Close() })
	return testkit.Must(Find("", files))
}

func noProgress(string, int64) *output.Progress { return nil }

func compare(t *testing.T, published *Folder, source drift.Source, out *drift.Out) *Result {
	defer source.Close()
	published.Asks(source.Want)
	testkit.Must(source.Load(t.Context()))
	var report drift.Report
	testkit.Must(0, published.Compare(t.Context(), &drift.Search{Sources: []drift.Source{source}, Progress: noProgress}, out, &report))
	return report.Results[0].(*Result)
}

// editedWeb gives the response of each URL after the edits.
func editedWeb(t *testing.T, dir string) map[string]fetch.Response {
	web := map[string]fetch.Response{}
	for address, entry := range load[map[string]struct {
		HTTPStatus                         int
		FinalURL, ContentType, File, Error string
	}](t, dir, "map.json") {
		first := testkit.Must(fetch.Resolve(nil, address)).String()
		if entry.FinalURL == "" {
			web[first] = fetch.Response{Status: http.StatusGatewayTimeout}
			continue
		}
		response := fetch.Response{Status: entry.HTTPStatus, ContentType: entry.ContentType}
		if entry.File != "" {
			response.Body = testkit.Must(os.ReadFile(filepath.Join(dir, entry.File)))
		}
		web[first] = fetch.Response{Status: http.StatusMovedPermanently, Location: entry.FinalURL}
		web[testkit.Must(fetch.Resolve(nil, entry.FinalURL)).String()] = response
	}
	return web
}

func TestEverySourceGivesTheExpectedStatuses(t *testing.T) {
	dir := testkit.Shared(t, "reference", "drift")
	published, web := open(t, dir, "..", "study", "published"), editedWeb(t, dir)

	var packed bytes.Buffer
	for address, response := range web {
		block := fmt.Sprintf("HTTP/1.1 %d X\r\nContent-Type: %s\r\nLocation: %s\r\n\r\n%s", response.Status, response.ContentType, response.Location, response.Body)
		member := gzip.NewWriter(&packed)
		_, _ = fmt.Fprintf(member, "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <%s>\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", address, len(block), block)
		_ = member.Close()
	}
	file := drift.File{Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed.Bytes())), nil }}
	fromWARC := drift.WARC("", []drift.File{file}, study.CanonicalURL)

	serve := func(scheme string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			response, known := web[scheme+r.Host+r.RequestURI]
			if !known {
				response.Status = http.StatusNotFound
			}
			w.Header().Set("Content-Type", response.ContentType)
			w.Header().Set("Location", response.Location)
			w.WriteHeader(response.Status)
			_, _ = w.Write(response.Body)
		}
	}
	plain, secure := httptest.NewServer(serve("http://")), httptest.NewTLSServer(serve("https://"))
	defer plain.Close()
	defer secure.Close()
	trust := secure.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	trust.ServerName = "example.com"
	loopbackOnly := &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("tcp", plain.Listener.Addr().String())
		},
		DialTLSContext: func(context.Context, string, string) (net.Conn, error) {
			return tls.Dial("tcp", secure.Listener.Addr().String(), trust)
		},
	}
	live := drift.Live(&fetch.Client{Transport: loopbackOnly, Timeout: time.Minute}, &drift.Wayback{URL: drift.WaybackURL}, noProgress)

	for name, source := range map[string]drift.Source{"harvest": Harvest("", published, open(t, dir, "later")), "WARC": fromWARC, "fetch": live} {
		t.Run(name, func(t *testing.T) {
			checkExpected(t, dir, compare(t, published, source, nil))
		})
	}
}

func checkExpected(t *testing.T, dir string, report *Result) {
	type page struct {
		URL    string
		Blocks []struct {
			BlockID   string
			Status    Status
			NewStarts []int
		}
	}
	type task struct {
		TaskID string
		Pages  []page
	}
	got, compared := map[string]Block{}, 0
	for _, page := range report.Pages {
		for _, block := range page.Blocks {
			got[page.TaskID+page.URL+block.BlockID] = block
		}
	}
	for _, task := range load[struct{ Tasks []task }](t, dir, "expected.json").Tasks {
		for _, page := range task.Pages {
			for _, want := range page.Blocks {
				compared++
				if block := got[task.TaskID+page.URL+want.BlockID]; block.Status != want.Status || want.Status == Moved && !slices.Contains(want.NewStarts, *block.NewStart) {
					t.Errorf("%s %s: %s, want %s", page.URL, want.BlockID, block.Status, want.Status)
				}
			}
		}
	}
	if compared != 253 {
		t.Errorf("compared %d blocks", compared)
	}
}

func TestRestoredTextIsTheRawText(t *testing.T) {
	dir, out := testkit.Shared(t, "reference", "study"), t.TempDir()
	published, raw := open(t, dir, "published"), open(t, dir, "raw")
	target := testkit.Must(drift.OpenOut(out, published.Files(), nil))
	defer func() { _ = target.Root.Close() }()
	report := compare(t, published, Harvest("", published, raw), target)
	if *report.Summary.Restored != 719 {
		t.Errorf("restored %d blocks", *report.Summary.Restored)
	}
	type texts struct {
		Pages []struct{ Blocks []struct{ Text wtf8.String } }
	}
	for _, place := range published.snapshots {
		if fmt.Sprintf("%q", load[texts](t, out, place.Path)) != fmt.Sprintf("%q", load[texts](t, dir, "raw", place.Path)) {
			t.Errorf("%s differs", place.Path)
		}
	}
}
