package output

// Status is the verdict on one figure.
type Status string

// The verdicts of verify.
const (
	OK        Status = "ok"
	Mismatch  Status = "mismatch"
	Failed    Status = "error"
	Accepted  Status = "accepted"
	Uncovered Status = "uncovered"
)

// Place is a position in a file.
type Place struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Figure is one published number or statement, beside what the data gives.
type Figure struct {
	Status  Status `json:"status"`
	Path    string `json:"path"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`
	Pointer string `json:"pointer,omitzero"`
	// Published and Computed are a float64, a string or a bool; nil where a side has no value.
	Published any `json:"published,omitzero"`
	Computed  any `json:"computed,omitzero"`
	// Printed is the published number as the document spells it: "94.6%".
	Printed string `json:"printed,omitzero"`
	// Shown is the computed number in the printed unit, with a few more digits: "94.625%".
	Shown string `json:"shown,omitzero"`
	// Margin is the Monte Carlo error within which a resampled number was compared, in the unit of Computed.
	Margin float64 `json:"monte_carlo_error,omitzero"`
	// UsedAt is where a LaTeX macro is used, if the figure's own place is that macro's definition.
	UsedAt *Place `json:"used_at,omitzero"`
	// Section is the heading, caption or label of the part of the document that prints the figure.
	Section string `json:"section,omitzero"`
	// Message adds to the two values, which every format shows: what the figure is, a hint, a reason.
	Message string `json:"message,omitzero"`
	// Origin is set for a figure of a generated file, which has no document to explain it.
	Origin *Origin `json:"-"`
}

// Origin says in words what a figure is. Result.Mask leaves it to whoever shows it.
type Origin struct {
	From  string // what it was recomputed from
	Group string // the figures that it belongs with
	Name  string
}
