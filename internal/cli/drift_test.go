package cli

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/gzip"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/testkit"
)

const driftText = "The ferry leaves the east pier at nine, unless the harbour office says otherwise."

func expectVerify(t *testing.T, want output.Exit, phrase string, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := Run(t.Context(), "verify", args, &out, &out); got != want || !strings.Contains(out.String(), phrase) {
		t.Errorf("%v: exit %d, want %d and %q in:\n%s", args, got, want, phrase, &out)
	}
	return out.String()
}

// studyOfPages has one task for each address, whose page was driftText.
func studyOfPages(t *testing.T, addresses ...string) string {
	dir := t.TempDir()
	for i, address := range addresses {
		testkit.WriteFile(t, fmt.Sprintf("%s/data/candidates.v1/dc-%03d.json", dir, i), fmt.Sprintf(
			`{"pages": [{"url": %q, "fetchedAt": "2026-03-04T05:06:07.000Z", "blocks": [{"blockId": "b_1", "start": 0, "end": %d, "hash": %q}]}]}`,
			address, len(driftText), study.Hash([]byte(driftText))))
	}
	return dir
}

func loopbackSite(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestDriftFetchesResumesAndAsksTheArchive(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	site := loopbackSite(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); !strings.HasPrefix(r.UserAgent(), "pubcheck/") {
			t.Errorf("User-Agent: %s", r.UserAgent())
		}
		http.NotFound(w, r)
	})
	archive := loopbackSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/web/20260304050607id_/"+site+"/page?a=1" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Memento-Datetime", "Sun, 01 Mar 2026 00:00:00 GMT")
		_, _ = io.WriteString(w, "<html><body><p>"+driftText+"</p></body></html>")
	})
	dir := studyOfPages(t, site+"/page?a=1#top")
	args := []string{"drift", dir, "--fetch", "--allow-private", "--cache", t.TempDir()}
	expectVerify(t, output.Failure, "1 unreachable; HTTP 404", args...)
	expectVerify(t, output.Passed, "1 block found in the capture of 2026-03-01", append(args, "--wayback", "--wayback-url", archive+"/web")...)
	if requests.Load() != 2 {
		t.Errorf("%d requests, want one for robots.txt and one for the page", requests.Load())
	}
	expectVerify(t, output.Unfinished, "inside the published data", append(args, "--cache", dir+"/cache")...)
}

func TestDriftReadsWhatWgetWrites(t *testing.T) {
	if _, err := exec.LookPath("wget"); err != nil {
		t.Skip("needs wget")
	}
	site := loopbackSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/old":
			http.Redirect(w, r, "/old/", http.StatusMovedPermanently)
		case "/gone":
			http.NotFound(w, r)
		default:
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			w.(http.Flusher).Flush() // so the body is chunked
			packed := gzip.NewWriter(w)
			_, _ = io.WriteString(packed, "<h1>News</h1><p>"+driftText+"</p>")
			_ = packed.Close()
		}
	})
	addresses := []string{site + "/old#top", site + "/笔记 a?q=a%20b|c", site + "/gone"}
	dir, scratch := studyOfPages(t, append(addresses, site+"/never")...), t.TempDir()
	for name, flag := range map[string]string{"pages.warc.gz": "--quiet", "pages.warc": "--no-warc-compression"} {
		wget := exec.Command("wget", append([]string{"--no-config", "--no-proxy", "--no-hsts", "--warc-file=pages", "-O", "bodies", flag}, addresses...)...)
		wget.Dir = scratch
		_ = wget.Run() // it fails because of the 404
		name = filepath.Join(scratch, name)
		expectVerify(t, output.Failure, "2 moved, 1 unreachable, 1 unchecked", "drift", dir, "--against", name)
		whole, _ := os.ReadFile(name)
		testkit.WriteFile(t, name, string(whole[:len(whole)-40]))
		expectVerify(t, output.Unfinished, "Not done", "drift", dir, "--against", name, "--min-found", "0")
	}
}

func TestHalfAPageInAWARCIsUnchecked(t *testing.T) {
	record := func(extra, response string) string {
		return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n", extra, len(response), response)
	}
	whole := record("", "HTTP/2 200\r\n\r\n"+driftText)
	dir, name := studyOfPages(t, "https://example.org"), filepath.Join(t.TempDir(), "pages.warc")
	for content, want := range map[string]output.Exit{
		whole:                 output.Passed,
		whole[:len(whole)-20]: output.Unfinished,
		record("WARC-Truncated: length\r\n", "HTTP/1.1 200 OK\r\n\r\nThe"): output.Unfinished,
		record("", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nThe"):     output.Unfinished,
		record("", "HTTP/1.1 503 Busy\r\n\r\n") + whole:                    output.Passed,
	} {
		testkit.WriteFile(t, name, content)
		expectVerify(t, want, "block", "drift", dir, "--against", name)
	}
}

func TestKilledRestoreIsFinishedByTheNextRun(t *testing.T) {
	const tasks = 60
	var addresses []string
	later, out := t.TempDir(), t.TempDir()
	for i := range tasks {
		addresses = append(addresses, "https://example.org/")
		testkit.WriteFile(t, fmt.Sprintf("%s/data/candidates.v1/dc-%03d.json", later, i), `{"pages": [{"url": "https://example.org/", "status": "ok", "text": "`+driftText+`"}]}`)
	}
	args := []string{"drift", studyOfPages(t, addresses...), "--against", later, "--restore", out}
	written := func() []string {
		names, _ := filepath.Glob(filepath.Join(out, "data", "*", "*"))
		return names
	}
	command := exec.Command("verify", args...)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for len(ended) == 0 {
		if len(written()) > 3 {
			_ = command.Process.Kill() // it may have ended by now
		}
	}
	for _, name := range written() {
		content, _ := os.ReadFile(name)
		if !atomicfile.IsTemporary(name) && (study.Decode(content, new(study.Snapshot)) != nil || !bytes.Contains(content, []byte(driftText))) {
			t.Errorf("%s is not whole", name)
		}
	}
	expectVerify(t, output.Passed, "Restored the text of 60 blocks", args...)
	if len(written()) != tasks {
		t.Errorf("%d files are left", len(written()))
	}
}
