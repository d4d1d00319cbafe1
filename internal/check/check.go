// Package check defines what a check is, and runs checks over the files of a release.
package check

import (
	"io"
	"io/fs"

	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// Check is a set of rules that share their work. It never opens the release's files, prints or exits.
type Check struct {
	// Rules lists what it can find. The check runs when the Check name of any of them is selected.
	Rules []output.Rule
	// Leaks marks a check that also sees excluded files, git's history and commit messages.
	Leaks bool
	// LacksInput marks a check that lacks an input from the command line, and so can find nothing.
	LacksInput bool
	// Start prepares one run. An error is a fault in the configuration, and ends the run.
	Start func(*Release) (Examiner, error)
}

// Examiner is one run of a check. Either function may be nil.
type Examiner struct {
	// Want is asked about every part of every file, from several goroutines at once. It returns nil,
	// or the function that reads the part. That function may stop early, and may use more goroutines.
	// It returns the reader's error as it is; any error lists the part as unread.
	Want func(tree.File, unwrap.Part) func(io.Reader) error
	// Finish is called once, after the last file.
	Finish func()
}

// Release is what a check may know about its subject. Its methods are safe for concurrent use.
type Release struct {
	// Files are sorted by path, and leave out excluded files and history.
	Files []tree.File
	// Whole is true when Files are all of a folder, and false when the user named single files.
	// Rules about what is missing apply only to a whole.
	Whole bool
	// LargeBlobs are the large files that git holds, if history is examined. They are known by Finish.
	LargeBlobs []tree.File
	Config     *config.Config
	// FS is the folder, confined to it, for files that configure a check, such as schemas.
	FS fs.FS

	collector
}
