package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/config"
	"pubcheck/internal/draft"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

func initCommand() command {
	return command{
		name: "init", args: "[DIR]", summary: "write a first pubcheck.yaml and draft schemas",
		help: `Reads the data files, and writes a schema for each family of them to schemas/, and a
pubcheck.yaml that binds the two and outlines a claim for each table of numbers in the
Markdown files. It overwrites nothing.`,
		formats: []string{"text", "json"},
		flags: []cli.Flag{
			switchFlag("workflow", "also write "+draft.WorkflowName),
			switchFlag("notice", "also write "+draft.NoticeName),
		},
		run: runInit,
	}
}

func runInit(in *invocation) (output.Exit, error) {
	dir := in.folder(0)
	if in.IsSet("config") {
		return output.Unfinished, errors.New("init writes " + config.FileName + " in the folder; leave out --config")
	}
	// This also refuses a configuration under a near name, which a new one would hide.
	existing, err := in.config(dir)
	if err != nil {
		return output.Unfinished, err
	}
	release, err := tree.Open(dir, existing.Exclude)
	if err != nil {
		return output.Unfinished, err
	}
	defer func() { _ = release.Close() }()
	plan, err := draft.Draft(in.ctx(), release.Files, draft.Options{
		Workflow: in.Bool("workflow"), Notice: in.Bool("notice"),
		Exists: func(name string) bool {
			_, err := release.Root.Lstat(filepath.FromSlash(name))
			return err == nil
		},
	})
	if err != nil {
		return output.Unfinished, err
	}
	for _, file := range plan.Files {
		atomicfile.Sweep(release.Root, filepath.Dir(file.Path))
		if err := atomicfile.Write(release.Root, file.Path, []byte(file.Text)); err != nil {
			return output.Unfinished, err
		}
	}
	return output.Passed, printPlan(in, plan)
}

func printPlan(in *invocation, plan *draft.Plan) error {
	if in.format() == "json" {
		for i, gap := range plan.Skipped {
			plan.Skipped[i] = output.Gap{Path: mask(gap.Path), Reason: mask(gap.Reason)}
		}
		return output.WriteJSON(in.stdout, plan)
	}
	if in.Bool("quiet") {
		return nil
	}
	var text strings.Builder
	for _, file := range plan.Files {
		fmt.Fprintf(&text, "Wrote %s: %s\n", safe(file.Path), file.About)
	}
	for _, name := range plan.Kept {
		fmt.Fprintf(&text, "Kept %s, which exists; move it aside to get a new draft\n", name)
	}
	for _, gap := range plan.Skipped {
		fmt.Fprintf(&text, "No schema for %s: %s\n", safe(gap.Path), safe(gap.Reason))
	}
	if len(plan.Files) > 0 {
		text.WriteString("Next: look through the drafts, then run pubcheck.\n")
	}
	_, err := fmt.Fprint(in.stdout, text.String())
	return err
}
