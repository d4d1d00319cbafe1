package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/config"
	"pubcheck/internal/draft"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/verify/trace"
)

func initCommand() command {
	return command{
		name: "init", args: "[DIR]", summary: "write a first pubcheck.yaml, with schemas and claims",
		help: `Reads the data files, and writes a schema for each family of them to schemas/, and a
pubcheck.yaml that binds the two. It adds the claims that verify trace finds, suggests a seal
rule where a URL stands beside a long text, and names the files that it passed over. It
overwrites nothing.`,
		formats: []string{"text", "json"},
		flags: []cli.Flag{
			switchFlag("workflow", "also write "+draft.WorkflowName),
			&cli.StringFlag{Name: "source", Usage: "write that workflow, with pubcheck from the git `URL`; #TAG after it names a version"},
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
	release, err := in.session().OpenFolder(dir)
	if err != nil {
		return output.Unfinished, err
	}
	defer release.Close()
	limitHeap()
	plan, err := draft.Draft(in.ctx(), release.Files, draft.Options{
		Workflow: in.Bool("workflow") || in.IsSet("source"), Source: in.String("source"), Notice: in.Bool("notice"),
		HasSchema: inStudy(release.Files),
		Trace:     func() (*trace.Found, error) { return in.session().Find(in.ctx(), release) },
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
	return in.print(plan)
}

// inStudy returns a test of whether a path is one of a study's own files.
func inStudy(files []tree.File) func(name string) bool {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	studies := study.Find(paths)
	return func(name string) bool {
		return slices.ContainsFunc(studies, func(s *study.Study) bool { return s.Locate(name).Kind != study.Unknown })
	}
}
