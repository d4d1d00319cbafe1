package weburl

import "testing"

func TestLeading(t *testing.T) {
	const url = "https://example.org/Ferry_(boat)_Inc."
	for text, want := range map[string]string{
		url: url, "[12] " + url + "\n\nText": url, "[1]: " + url + " Text": url, url + ": Text": url,
		url + "：渡轮每晚出发": url, url + "\u00a0Text": url, "Source: " + url + "\nText": url, "<" + url + "> Text": url,
		"Title: Boats\n\nURL Source: " + url + "\n\nMarkdown Content:\nText": url,
		"See " + url: "", "Title: Boats\nText\n" + url: "", "": "",
	} {
		if got, end := Leading(text); got != want || text[end-len(got):end] != want {
			t.Errorf("%q: got %q, which ends at %d", text, got, end)
		}
	}
}

func TestComplete(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://example.org/a": "HTTPS://example.org/a", "www.example.org/a": "http://www.example.org/a",
		"//example.org": "http://example.org", "example.org:8080/?to=https://b": "http://example.org:8080/?to=https://b",
		"ftp://example.org": "", "Ferries of the north": "", "['https://example.org']": "", "doc-17": "",
	} {
		if got, isWeb := Complete(address); isWeb != (want != "") || isWeb && got != want {
			t.Errorf("%q: got %q, %v", address, got, isWeb)
		}
	}
}
