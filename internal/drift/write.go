package drift

import (
	"io"

	"pubcheck/internal/output"
)

// Write renders the report as text, json, markdown or html.
func (r *Report) Write(w io.Writer, style output.Style) error {
	switch style.Format {
	case "json":
		return output.WriteJSON(w, r)
	case "markdown":
		return r.Markdown(w)
	case "html":
		return r.HTML(w)
	}
	return r.Text(w, style)
}
