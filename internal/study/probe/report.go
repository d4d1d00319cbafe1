package probe

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/output"
)

// Preview reports the request that a dry run would send.
type Preview struct {
	Body    jsontext.Value    `json:"body"`
	Headers map[string]string `json:"headers"`
	Method  string            `json:"method"`
	URL     string            `json:"url"`
}

// Preview shows the request with a placeholder in the place of the key.
func (r *Request) Preview(placeholder string) (*Preview, error) {
	body, err := r.Body()
	preview := &Preview{Body: body, Headers: map[string]string{}, Method: "POST", URL: r.URL.String()}
	for name, values := range r.Header(placeholder) {
		preview.Headers[name] = values[0]
	}
	return preview, err
}

// Mask masks the address.
func (p *Preview) Mask(mask func(string) string) { p.URL = mask(p.URL) }

// Exit is Passed, since nothing is sent.
func (*Preview) Exit() output.Exit { return output.Passed }

// Write renders the request as text or json.
func (p *Preview) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, p)
	}
	var lines output.Lines
	lines.Addf("%s %s", p.Method, p.URL)
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		lines.Addf("%s: %s", name, p.Headers[name])
	}
	return append(lines, "", string(p.Body)).Write(w)
}

// Mask masks what the server said.
func (r *Result) Mask(mask func(string) string) {
	r.Asked, r.Model, r.Checkpoint = mask(r.Asked), mask(r.Model), mask(r.Checkpoint)
	for i := range r.Problems {
		problem := &r.Problems[i]
		problem.Pointer, problem.Message = mask(problem.Pointer), mask(problem.Message)
	}
}

// Exit is Failure if the reply has a problem.
func (r *Result) Exit() output.Exit {
	if len(r.Problems) > 0 {
		return output.Failure
	}
	return output.Passed
}

// Write renders the result as text or json.
func (r *Result) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, r)
	}
	var problems, lines output.Lines
	verdict := "Passed."
	for _, problem := range r.Problems {
		problems.Addf("error    reply%s: %s", problem.Pointer, problem.Message)
		verdict = "Failed."
	}
	if style.Quiet {
		return problems.Write(w)
	}
	usage := "not given"
	if r.Usage != nil {
		usage = fmt.Sprintf("%.0f input and %.0f output tokens", r.Usage.InputTokens, r.Usage.OutputTokens)
	}
	lines.Addf("asked    %s", cmp.Or(r.Asked, "no model"))
	lines.Addf("model    %s", cmp.Or(r.Model, "not given"))
	if r.Checkpoint != "" {
		lines.Addf("weights  checkpoint %s", r.Checkpoint)
	}
	lines.Addf("usage    %s", usage)
	lines.Addf("latency  %d ms", r.LatencyMs)
	return append(append(lines, problems...), verdict).Write(w)
}
