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
	// Message adds to the two values, which every format shows: what the figure is, a hint, a reason.
	Message string `json:"message,omitzero"`
}
