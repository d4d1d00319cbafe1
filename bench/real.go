package main

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

//go:embed repositories.tsv
var repositories string

// realJobs run a plain pubcheck on each listed repository. dir holds their checkouts, named without the owner.
func realJobs(dir string) (jobs []Job) {
	_, rows, _ := strings.Cut(repositories, "\n")
	for row := range strings.Lines(rows) {
		fields := strings.Fields(row)
		repository, commit := fields[0], fields[1]
		prepare := func(Workspace) (Setup, error) { return prepareReal(filepath.Join(dir, path.Base(repository)), commit) }
		jobs = append(jobs, Job{Name: "real-" + repository, Sizes: []Size{Usual}, Prepare: prepare})
	}
	return jobs
}

func prepareReal(checkout, commit string) (Setup, error) {
	checkout, err := filepath.Abs(checkout)
	if err != nil {
		return Setup{}, err
	}
	if head, _ := exec.Command("git", "-C", checkout, "rev-parse", "HEAD").Output(); !strings.HasPrefix(string(head), commit) {
		return Setup{}, fmt.Errorf("%s is not a checkout of commit %s", checkout, commit)
	}
	peer := betterleaks("dir", checkout)
	peer.Findings = nil // the rows are published, and should not point at anybody's keys
	setup := Setup{Tools: []Tool{
		// Exit code 2 names a file that could not be read. A run that broke off has no findings to count.
		{Name: "pubcheck", Command: []string{"pubcheck", "--format", "json", checkout}, Exits: []int{0, 1, 2}, Findings: countFindings},
		peer,
	}}
	// Reading each file also brings it into the page cache, so that the first tool does not pay for that.
	err = filepath.WalkDir(checkout, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case err == nil && entry.Type().IsRegular():
			content, err := os.ReadFile(name)
			setup.InputBytes += int64(len(content))
			return err
		}
		return err
	})
	return setup, err
}
