package output

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

var sampleRule = Rule{"secret", "sample", "A sample.", "Remove it."}

func render(t *testing.T, write func(io.Writer) error) string {
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestExit(t *testing.T) {
	scanned := &Scan{Files: 1}
	warning, failure := []Finding{{Severity: Warning}}, []Finding{{Severity: Error}}
	gap, ok := []Gap{{}}, []Figure{{Status: OK}}
	for name, c := range map[string]struct {
		Result
		want Exit
	}{
		"nothing ran":         {Result{}, Unfinished},
		"no files":            {Result{Scan: &Scan{}}, Unfinished},
		"a warning":           {Result{Scan: scanned, Findings: warning}, Passed},
		"a strict warning":    {Result{Scan: scanned, Findings: warning, Strict: true}, Failure},
		"unread":              {Result{Scan: scanned, Unread: gap}, Unfinished},
		"unread and an error": {Result{Scan: scanned, Unread: gap, Findings: failure}, Failure},
		"no figures":          {Result{Verified: true, Unverifiable: gap}, Unfinished},
		"only uncovered":      {Result{Verified: true, Figures: []Figure{{Status: Uncovered}}}, Unfinished},
		"unverifiable":        {Result{Verified: true, Figures: ok, Unverifiable: gap}, Passed},
		"strict unverifiable": {Result{Verified: true, Figures: ok, Unverifiable: gap, Strict: true}, Failure},
		"a figure in error":   {Result{Verified: true, Figures: []Figure{{Status: Failed}}}, Failure},
	} {
		if got := c.Exit(); got != c.want {
			t.Errorf("%s: exit %d, want %d", name, got, c.want)
		}
	}
}

func TestThousandsOfFindingsAreFolded(t *testing.T) {
	result := Result{Scan: &Scan{Files: 300}}
	for i := range 30_000 {
		result.Findings = append(result.Findings, sampleRule.Finding(Error, fmt.Sprintf("%03d.log", i/100), "", "a key").At(i%100+1, 1, ""))
	}
	text := render(t, func(w io.Writer) error { return result.Text(w, Style{}) })
	for _, want := range []string{"… and 95 more of secret/sample\n", "28,000 more of secret/sample (error) in 280 other files", "30,000 errors"} {
		if !strings.Contains(text, want) || strings.Count(text, "\n") > 200 {
			t.Errorf("no %q in at most 200 lines:\n%s", want, text)
		}
	}
	sarif := render(t, func(w io.Writer) error { return result.SARIF(w, "1", "") })
	if strings.Count(sarif, `"ruleId"`) != maxSARIFResults || !strings.Contains(sarif, "5,000 results") {
		t.Error("SARIF does not stop at GitHub's limit and say so")
	}
}

// Whatever a file is called or holds, no format lets it give orders.
func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"::stop-commands::x", " ::error::x", "a\n::error::x", "\x1b]0;title\a", "a ##[error]b", "\xff\u009b2J\u202e", "%0A<b>|"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result := Result{
			Scan: &Scan{Files: 1}, Findings: []Finding{sampleRule.Finding(Error, text, "", text).At(1, 1, text)},
			Notes: []string{text}, Unread: []Gap{{text, text}},
		}
		for format, write := range map[string]func(io.Writer) error{
			"text": func(w io.Writer) error { return result.Text(w, Style{}) }, "json": result.JSON, "summary": result.JobSummary,
			"sarif":  func(w io.Writer) error { return result.SARIF(w, "1", "") },
			"github": func(w io.Writer) error { return result.GitHub(w, "") },
		} {
			out, commands := render(t, write), 0
			for line := range strings.SplitSeq(out, "\n") {
				if !utf8.ValidString(line) || strings.ContainsFunc(line, steers) || strings.Contains(line, "##[") {
					t.Fatalf("%s: %q", format, line)
				}
				if strings.HasPrefix(strings.TrimSpace(line), "::") {
					commands++
				}
			}
			if want := map[string]int{"github": 3}[format]; commands != want {
				t.Fatalf("%s: %d workflow commands, want %d:\n%s", format, commands, want, out)
			}
			var decoded struct {
				Notes []string `json:"notes"`
			}
			if format == "json" && (json.Unmarshal([]byte(out), &decoded) != nil || utf8.ValidString(text) && decoded.Notes[0] != text) {
				t.Fatalf("JSON does not give %q back:\n%s", text, out)
			}
		}
	})
}
