package search

import (
	"math"
	"slices"
	"strconv"

	"pubcheck/internal/verify/trace/catalog"
)

// Op is a way to compute a term from its arguments.
type Op int

// The operations.
const (
	Read       Op = iota // an entry of a frame
	Number               // Constant itself
	Scale                // times Constant
	Round                // to Constant decimals
	Abs                  //
	Difference           // a - b
	Ratio                // a / b
	Change               // a / b - 1
	Sum                  //
	Mean                 //
	Harmonic             // 2ab / (a + b), as F1 is of precision and recall
)

// Term says how a figure follows from the data.
type Term struct {
	Op       Op
	Value    float64
	Args     []*Term
	Constant float64

	// Frame and Entry are set for Read.
	Frame *catalog.Frame
	Entry catalog.Entry
	// IsBaseline marks an argument that belongs to another row than the figure.
	IsBaseline bool
}

func read(frame *catalog.Frame, entry int32) *Term {
	return &Term{Frame: frame, Entry: frame.Entries[entry], Value: frame.Entries[entry].Value}
}

// Times multiplies the term by a factor.
func (t *Term) Times(factor float64) *Term {
	if t.Op == Scale {
		t, factor = t.Args[0], factor*t.Constant
	}
	factor, _ = strconv.ParseFloat(strconv.FormatFloat(factor, 'e', 13, 64), 64)
	if factor == 1 {
		return t
	}
	return &Term{Op: Scale, Value: t.Value * factor, Args: []*Term{t}, Constant: factor}
}

func (t *Term) rounded(step float64) *Term {
	decimals := math.Round(-math.Log10(step))
	if decimals < 0 {
		return t
	}
	power := math.Pow(10, decimals)
	return &Term{Op: Round, Value: math.Round(t.Value*power) / power, Args: []*Term{t}, Constant: decimals}
}

func (t *Term) asBaseline() *Term {
	marked := *t
	marked.IsBaseline = true
	return &marked
}

func (op Op) apply(values ...float64) float64 {
	switch op {
	case Abs:
		return math.Abs(values[0])
	case Difference:
		return values[0] - values[1]
	case Ratio:
		return values[0] / values[1]
	case Change:
		return values[0]/values[1] - 1
	case Harmonic:
		return 2 * values[0] * values[1] / (values[0] + values[1])
	}
	total := 0.0
	for _, value := range values {
		total += value
	}
	if op == Mean {
		return total / float64(len(values))
	}
	return total
}

func combine(op Op, args ...*Term) *Term {
	values := make([]float64, len(args))
	for i, arg := range args {
		values[i] = arg.Value
	}
	return &Term{Op: op, Value: op.apply(values...), Args: args}
}

// IsEntry reports whether the term is one entry, at some scale.
func (t *Term) IsEntry() bool { return t.Op == Read || t.Op == Scale && t.Args[0].Op == Read }

// Reads lists the terms in t that read an entry.
func (t *Term) Reads() []*Term {
	if t.Op == Read {
		return []*Term{t}
	}
	var reads []*Term
	for _, arg := range t.Args {
		reads = append(reads, arg.Reads()...)
	}
	return reads
}

// Files lists the files that the term reads, in order.
func (t *Term) Files() (files []string) {
	for _, r := range t.Reads() {
		for _, file := range r.Frame.Files(r.Entry) {
			files = append(files, r.Frame.Relation.Files[file])
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// IsRaw reports whether the term is computed from rows, and not only from stored summaries.
func (t *Term) IsRaw() bool {
	for _, r := range t.Reads() {
		if r.Entry.IsSingle {
			return false
		}
	}
	return true
}
