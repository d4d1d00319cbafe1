package cli

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

func warcRecord(address, status, body string) string {
	block := "HTTP/1.1 " + status + "\r\nContent-Type: text/html\r\n\r\n" + body
	return fmt.Sprintf("WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", address, len(block), block)
}

func TestLossIsNotOverstated(t *testing.T) {
	const a, b, c = "https://example.org/a", "https://example.org/b", "https://example.org/c"
	page := "<body><p>" + driftText + "</p></body>"
	other := "<p>" + strings.Repeat("Other words fill this page today. ", 9) + "</p>"
	refresh := func(to string) string { return `<meta http-equiv="Refresh" content="0;URL='` + to + `'">` }
	dir, name := studyOfPages(t, a), filepath.Join(t.TempDir(), "pages.warc")
	for _, test := range []struct {
		warc   string
		exit   output.Exit
		phrase string
	}{
		{warcRecord(c, "200", page) + warcRecord(b, "200", refresh("c")) + warcRecord(a, "200", refresh(b)), output.Passed, "1 intact"},
		{warcRecord(a, "200", refresh(b)), output.Unfinished, "lacks the page"},
		{warcRecord(a, "200", refresh(b)) + warcRecord(b, "200", refresh(a)), output.Unfinished, "no text"},
		{warcRecord(a, "200", "<noscript>"+refresh(b)+"</noscript>"+other), output.Failure, "1 changed"},
		{warcRecord("http://example.org/a/", "200", page), output.Passed, "1 intact"},
		{warcRecord(a, "200", "<body><form><p>"+driftText+"</p></form><article>"+other+"</article></body>"), output.Passed, "1 moved"},
		{warcRecord(a, "200", "<title>Verify you are human</title><p>Please wait.</p>"), output.Unfinished, "bot wall"},
		{warcRecord(a, "200", `<div id="app">Loading</div><script src="a.js"></script>`), output.Unfinished, "scripts"},
		{warcRecord(a, "200", "<title>Before you continue</title>"+strings.Repeat(other, 9)), output.Unfinished, "bot wall"},
		{warcRecord(a, "200", other+`<form><input type="password"></form>`), output.Unfinished, "login page"},
		{warcRecord(a, "200", strings.Repeat(other, 9)+`<input type="password">`), output.Failure, "1 changed"},
		{warcRecord(a, "503", "<p>Checking your browser</p>"), output.Unfinished, "bot wall"},
		{warcRecord(a, "401", ""), output.Unfinished, "HTTP 401"},
		{warcRecord(a, "200", page) + warcRecord(a, "403", ""), output.Passed, "1 intact"},
		{warcRecord(a, "200", page) + warcRecord(a, "502", ""), output.Passed, "1 intact"},
		{warcRecord(a, "200", page) + warcRecord(a, "200", "<title>Just a moment</title>"), output.Passed, "1 intact"},
		{warcRecord(a, "410", ""), output.Failure, "HTTP 410"},
	} {
		testkit.WriteFile(t, name, test.warc)
		expectVerify(t, test.exit, test.phrase, "drift", dir, "--against", name)
	}

	const redacted = a + "?to=[email]&redacted=00000001"
	testkit.WriteFile(t, name, warcRecord(redacted, "404", ""))
	expectVerify(t, output.Unfinished, "its URL was redacted", "drift", studyOfPages(t, redacted), "--against", name)

	testkit.WriteFile(t, name, warcRecord(a, "200", other)+warcRecord(b, "200", other))
	out := expectVerify(t, output.Failure, "Nearly everything differs", "drift", studyOfPages(t, a, a, b), "--against", name)
	if strings.Count(out, a) != 1 || !strings.Contains(out, "dc-000, dc-001  "+a) {
		t.Errorf("the page of two tasks is not named once:\n%s", out)
	}
}

func TestStudyIsFetchedInItsHarvestersLanguage(t *testing.T) {
	t.Parallel()
	site := loopbackSite(t, func(w http.ResponseWriter, r *http.Request) {
		text := "Die Fähre legt um neun Uhr ab."
		if strings.HasPrefix(r.Header.Get("Accept-Language"), "zh-CN") {
			text = driftText
		}
		_, _ = io.WriteString(w, text)
	})
	args := []string{"drift", studyOfPages(t, site), "--fetch", "--allow-private", "--cache", t.TempDir()}
	expectVerify(t, output.Passed, "1 intact", args...)
	expectVerify(t, output.Failure, "1 changed", append(args, "--language", "de")...)
}
