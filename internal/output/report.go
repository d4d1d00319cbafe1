package output

import (
	"fmt"
	"io"
)

// Report is what a command has to say. The command line masks it once, writes it and exits with its verdict.
type Report interface {
	// Mask passes every text that may come from the user's files through mask.
	Mask(mask func(string) string)
	// Write renders the report in style.Format, which is one of the formats that its command offers.
	Write(w io.Writer, style Style) error
	// Exit returns the verdict.
	Exit() Exit
}

// Style says how a report is shown.
type Style struct {
	Format  string
	Color   bool
	Quiet   bool   // leave out all but what makes the exit code other than 0
	Version string // of the program
}

// Write renders the result as text, json, sarif or github.
func (r *Result) Write(w io.Writer, style Style) error {
	switch style.Format {
	case "json":
		return r.JSON(w)
	case "sarif":
		return r.SARIF(w, style.Version, r.Prefix)
	case "github":
		return r.GitHub(w, r.Prefix)
	}
	return r.Text(w, style)
}

// Write renders the rows as json, csv or a table.
func (g Grid) Write(w io.Writer, style Style) error {
	switch style.Format {
	case "json":
		return g.JSON(w)
	case "csv":
		return g.CSV(w)
	}
	return g.Text(w)
}

// Exit is Passed: a query that has a result has worked.
func (Grid) Exit() Exit { return Passed }

// MaskAll masks texts in place.
func MaskAll(mask func(string) string, texts []string) {
	for i, text := range texts {
		texts[i] = mask(text)
	}
}

// MaskGaps masks gaps in place.
func MaskGaps(mask func(string) string, gaps []Gap) {
	for i, gap := range gaps {
		gaps[i] = Gap{Path: mask(gap.Path), Reason: mask(gap.Reason)}
	}
}

// Lines collects the text of a report, a line at a time.
type Lines []string

// Addf adds a line, made safe for a terminal.
func (l *Lines) Addf(format string, args ...any) {
	*l = append(*l, Plain(fmt.Sprintf(format, args...)))
}

// Write prints the lines.
func (l Lines) Write(w io.Writer) error {
	var text []byte
	for _, line := range l {
		text = append(append(text, line...), '\n')
	}
	_, err := w.Write(text)
	return err
}
