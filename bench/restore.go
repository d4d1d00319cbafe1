package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"pubcheck/bench/corpus"
	"pubcheck/internal/study/harvest"
)

// restoreJob gives sealed rows their text back from a WARC file. Its input is the pages' HTML, a tenth of which
// have a rewritten paragraph. A finding is a text that is not whole.
func restoreJob() Job {
	return Job{Name: "restore", Prepare: func(w Workspace) (Setup, error) {
		size, err := writeQuotedPages(w, w.Size.Of(2000))
		const rule = "strip: [{files: rows.jsonl, seal: [/text], url: /url}]\n"
		if err := errors.Join(err, harvest.WriteFile(w.Path("published", "pubcheck.yaml"), []byte(rule))); err != nil {
			return Setup{}, err
		}
		return Setup{InputBytes: size, Tools: []Tool{{
			Name:    "pubcheck",
			Command: []string{"pubcheck", "verify", "drift", "published", "--against", "pages.warc.gz", "--restore", "out", "--format", "json"},
			Exits:   []int{0, 1}, Remove: []string{"out"},
			Findings: func(stdout []byte) (int, error) {
				var report struct {
					Summary struct{ Sealed struct{ Texts, Whole int } }
				}
				err := json.Unmarshal(stdout, &report)
				return report.Summary.Sealed.Texts - report.Summary.Sealed.Whole, err
			},
		}}}, publishRaw(w)
	}}
}

func writeQuotedPages(w Workspace, count int) (htmlBytes int64, err error) {
	file, err := os.Create(w.Path("pages.warc.gz"))
	if err != nil {
		return 0, err
	}
	packed := gzip.NewWriter(file)
	archive, words := bufio.NewWriter(packed), corpus.NewWriter(1)
	_, err = harvest.WriteLines(w.Path("raw", "rows.jsonl"), func(rows *harvest.Lines) {
		for i := range count {
			address, paragraphs := fmt.Sprintf("https://example.org/news/%d", i), make([]string, 12)
			for j := range paragraphs {
				paragraphs[j] = words.Paragraph(100 + words.IntN(400))
			}
			rows.Add(struct {
				URL  string `json:"url"`
				Text string `json:"text"`
			}{address, strings.Join(paragraphs, "\n\n")})
			if i%10 == 0 {
				paragraphs[3] = words.Paragraph(300)
			}
			page := pageAround(words, paragraphs)
			response := "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
			htmlBytes += int64(len(page))
			_, _ = fmt.Fprintf(archive, "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n",
				address, len(response), response) // Flush reports a failure
		}
	})
	return htmlBytes, errors.Join(err, archive.Flush(), packed.Close(), file.Close())
}

// pageAround adds the menus of a usual page, which are most of its bytes.
func pageAround(words *corpus.Writer, paragraphs []string) string {
	var menu strings.Builder
	for range 60 {
		word := words.Word()
		fmt.Fprintf(&menu, `<li class="menu-item"><a class="menu-link" href="/topics/%s">%s</a></li>`+"\n", word, word)
	}
	return fmt.Sprintf("<!doctype html><html><body><nav><ul>%[1]s</ul></nav><article><p>%[2]s</p></article><footer>%[1]s</footer></body></html>",
		&menu, strings.Join(paragraphs, "</p>\n<p>"))
}
