package drift

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

// web answers without a socket, so that the tests run on a simulated clock.
type web func(http.ResponseWriter, *http.Request) error

func (w web) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if err := w(recorder, request); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// word looks for "ferry".
type word struct{ found bool }

func (w *word) Complete() bool { return w.found }

func (w *word) Search(_ context.Context, page *Copy, _ bool) (int, error) {
	count := bytes.Count(page.Body, []byte("ferry"))
	w.found = count > 0
	return count, nil
}

// fates gives "found" or the status, and then the remarks, for each address.
func fates(t *testing.T, answer web, withArchive bool, addresses ...string) (got []string) {
	client := &fetch.Client{Transport: answer, Delay: fetch.Delay, Timeout: fetch.Timeout}
	wayback := &Wayback{Client: client.ForArchive(), URL: "http://archive.example/web"}
	source := Live(client, wayback, func(string, int64) *output.Progress { return nil })
	defer source.Close()
	search := &Search{Sources: []Source{source}}
	if withArchive {
		search.Wayback = wayback
	}
	for _, address := range addresses {
		source.Want(Ask{URL: address})
	}
	testkit.Must(source.Load(t.Context()))
	for _, address := range addresses {
		var seeker word
		outcome := search.Find(t.Context(), Ask{URL: address}, &seeker)
		if seeker.found {
			outcome.Status = "found"
		}
		got = append(got, JoinRemarks(string(outcome.Status), outcome.Archive, outcome.Capture))
	}
	return got
}

func TestSilenceIsALossOnlyIfOurNetworkWorks(t *testing.T) {
	answer := func(w http.ResponseWriter, r *http.Request) error {
		switch r.URL.Host[0] {
		case 'n':
			return &net.DNSError{IsNotFound: true}
		case 'r':
			return &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
		}
		_, err := io.WriteString(w, "ferry")
		return err
	}
	for hosts, want := range map[string]string{
		"n1 n2": "unchecked unchecked", "n1 up": "unreachable found", "r1": "unreachable", "r1 r2 r3": "unchecked unchecked unchecked",
	} {
		synctest.Test(t, func(t *testing.T) {
			addresses := strings.Fields("http://" + strings.ReplaceAll(hosts, " ", ".example http://") + ".example")
			if got := strings.Join(fates(t, answer, false, addresses...), " "); got != want {
				t.Errorf("%s: %s", hosts, got)
			}
		})
	}
}

func TestAnOutageDuringTheRunIsNoLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		answer := func(w http.ResponseWriter, _ *http.Request) error {
			if time.Since(start) > fetch.Delay+time.Second { // after the first page of each host
				return &net.OpError{Op: "dial", Err: syscall.ENETUNREACH}
			}
			_, err := io.WriteString(w, "ferry")
			return err
		}
		got := fates(t, answer, false, "http://a.example/1", "http://a.example/2", "http://b.example/1", "http://b.example/2")
		if want := "found unchecked found unchecked"; strings.Join(got, " ") != want {
			t.Errorf("got %q", got)
		}
	})
}

func TestTheArchivesOwnRepliesAreNoCaptures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limitedAt time.Time
		answer := func(w http.ResponseWriter, r *http.Request) error {
			name := path.Base(r.URL.Path)
			capture := func(status int) {
				w.Header().Set("Memento-Datetime", "Sun, 01 Mar 2026 00:00:00 GMT")
				w.WriteHeader(status)
			}
			switch {
			case r.URL.Host != "archive.example" && name == "walled":
				w.WriteHeader(http.StatusForbidden)
			case r.URL.Host != "archive.example" || name == "robots.txt" || name == "absent":
				w.WriteHeader(http.StatusNotFound)
			case name == "excluded":
				_, _ = io.WriteString(w, "This URL has been excluded. ")
			case name == "offline":
			case name == "moved-on" && !strings.Contains(r.URL.Path, "/1996"):
				capture(http.StatusNotFound)
			case name == "down":
				w.WriteHeader(http.StatusServiceUnavailable)
			case name == "limited-then":
				capture(http.StatusTooManyRequests)
			case name == "limited-now" && (limitedAt.IsZero() || time.Since(limitedAt) < time.Minute):
				limitedAt = time.Now()
				w.WriteHeader(http.StatusTooManyRequests)
			case strings.HasPrefix(name, "far") && len(name) < 15:
				http.Redirect(w, r, r.URL.String()+"x", http.StatusFound)
			default:
				capture(http.StatusOK)
			}
			_, err := io.WriteString(w, "ferry")
			return err
		}
		const found = "found; the capture of 2026-03-01"
		for _, test := range [][2]string{
			{"a.example/absent", "unreachable; no capture: HTTP 404 Not Found"},
			{"a.example/excluded", "unreachable; no capture: the archive does not show the page"},
			{"a.example/offline", "unchecked; the archive answered with a page of its own, as it does when it is offline"},
			{"a.example/moved-on", found},
			{"a.example/down", "unchecked; the archive did not answer: HTTP 503 Service Unavailable"},
			{"a.example/limited-then", "unchecked; the capture of 2026-03-01: HTTP 429 Too Many Requests, which says nothing about the text"},
			{"a.example/limited-now", found}, {"a.example/far", found}, {"a.example/walled", found},
			{"archive.example/web/2020/http://a.example/kept", "found"},
		} {
			if got := fates(t, answer, true, "http://"+test[0])[0]; got != test[1] {
				t.Errorf("%s: %s", test[0], got)
			}
		}
	})
}

func FuzzReadPage(f *testing.F) {
	f.Add([]byte(`<meta http-equiv=refresh content="0; url=b"><script type="application/ld+json">{"articleBody":"x"}</script><p>a<br/>1`))
	f.Fuzz(func(t *testing.T, body []byte) {
		page := &Copy{Body: body, ContentType: "text/html", At: testkit.Must(fetch.Resolve(nil, "http://a.example/"))}
		if to := page.movedTo(); page.Letters() == nil || to != "" && !strings.HasPrefix(to, "http") {
			t.Errorf("no letters, or a refresh to %q", to)
		}
	})
}
