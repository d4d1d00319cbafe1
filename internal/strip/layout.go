package strip

import (
	"fmt"
	"io"
	"io/fs"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/private"
)

// Layout is a plug-in that knows a kind of private folder, so that its files need no rules.
type Layout interface {
	private.Layout
	// Plan looks at the files of RAW. ruled says whether the configuration has strip rules.
	Plan(paths []string, ruled bool) (Plan, error)
}

// Plan is what a layout wants of one run. It is safe for concurrent use.
type Plan interface {
	// Treat says how a file is published, and at which path. The path is "" for a file that only a
	// rule can publish.
	Treat(path string) (destination string, how *Treatment)
	// StartOver is called once all files are converted. If it returns true, they are converted again.
	StartOver() bool
	// Totals says what the filters removed. Its names become keys of the summary.
	Totals() map[string]fmt.Stringer
	// Expects describes the folder that needs no rules, for someone whose RAW held nothing to strip.
	Expects() string
}

// Treatment is what happens to a kind of file, besides the rules and redaction. Any field may be zero.
type Treatment struct {
	// Decline gives the reason why a file is left out after all, or "".
	Decline func(raw fs.FS, path string) string
	// NewFilter starts what JSON passes through before the rules.
	NewFilter func(*Work) Filter
	// Closed says that the filter passes only the keys that it knows, so no text can hide under another.
	Closed bool
	// Combine makes one file of all the sources that have the same destination.
	Combine func(job *Job, out io.Writer) error
	// Guard refuses JSON that is about to be written, with the pointer to the cause.
	Guard func(written []byte) (pointer string, err error)
	// Suspect gives the reason why a file that cannot be changed may not be copied, or "".
	Suspect func(content []byte) string
	// EveryAmount says that money in the file can only be what the work cost.
	EveryAmount bool
	// HoldsPages says that the filter removes pages, and shows each to Work.Page. What is left may
	// repeat short runs of them by design.
	HoldsPages bool
	// MaxSize is the size past which the file's readers would refuse it.
	MaxSize int64
}

// Filter rewrites the pieces of a file, for one goroutine. It checks their syntax.
type Filter interface {
	// Edit appends what may be published of a piece. The rules are those at the top of its file.
	Edit(out []byte, piece *edit.Piece, rules *field.Cursor) ([]byte, error)
	// Splits is that of edit.Editor.
	Splits(path record.Path, kind record.Kind) bool
	// Done ends its use, with all that was redacted in its pieces.
	Done(redacted leak.Counts)
}
