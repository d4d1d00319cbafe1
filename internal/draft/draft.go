// Package draft drafts the first files of a repository that adopts pubcheck: its configuration, a
// schema for each family of data files, a workflow and a data notice. It writes nothing itself.
package draft

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/trace"
)

// The names of the files that are drafted on request.
const (
	WorkflowName = ".github/workflows/pubcheck.yml"
	NoticeName   = "DATA-NOTICE.md"
)

//go:embed templates/notice.md
var notice string

// Options say which files are wanted beside the configuration and the schemas.
type Options struct {
	Workflow, Notice bool
	// Source is where the workflow gets pubcheck: a git URL, and perhaps #REF after it.
	Source string
	// Exists reports whether a path is taken, also by a file that is not in the release.
	Exists func(name string) bool
	// HasSchema reports whether a file is checked against a schema without any entry, as those of a study are.
	HasSchema func(name string) bool
	// Trace searches the release for the sources of its tables.
	Trace func() (*trace.Found, error)
}

// File is a draft.
type File struct {
	Path  string `json:"path"`
	About string `json:"about"`
	Text  string `json:"-"`
}

// Plan is what to write. The configuration comes last, so that it never names a schema that is not there.
type Plan struct {
	Files []File `json:"written"`
	// Kept lists the wanted files that exist already.
	Kept []string `json:"kept"`
	// Skipped lists the data files that got no schema.
	Skipped []output.Gap `json:"skipped"`
}

// Draft reads a release's data files in full, and plans the files that do not exist yet.
func Draft(ctx context.Context, files []tree.File, opts Options) (*Plan, error) {
	plan := &Plan{Files: []File{}, Kept: []string{}, Skipped: []output.Gap{}}
	wanted := func(name string) bool {
		if opts.Exists(name) {
			plan.Kept = append(plan.Kept, name)
		}
		return !opts.Exists(name)
	}
	var families []*family
	configure := wanted(config.FileName)
	if configure || (opts.Notice && !opts.Exists(NoticeName)) {
		var err error
		families, plan.Skipped, err = survey(ctx, files, opts.HasSchema)
		if err != nil {
			return nil, err
		}
		nameFamilies(families, func(f *family) bool { return opts.Exists(f.schemaPath()) && !isDrafted(f, files) })
	}
	if opts.Workflow && wanted(WorkflowName) {
		file, err := draftWorkflow(opts.Source)
		if err != nil {
			return nil, err
		}
		plan.Files = append(plan.Files, file)
	}
	if opts.Notice && wanted(NoticeName) {
		plan.Files = append(plan.Files, File{NoticeName, "fill in each TODO", draftNotice(families)})
	}
	if !configure {
		plan.Skipped = plan.Skipped[:0]
		return plan, nil
	}
	for _, f := range families {
		plan.Files = append(plan.Files, File{f.schemaPath(), "from " + f.extent(), f.schemaText()})
	}
	file, err := configuration(families, opts)
	plan.Files = append(plan.Files, file)
	return plan, err
}

func configuration(families []*family, opts Options) (File, error) {
	found, err := opts.Trace()
	if err != nil {
		return File{}, err
	}
	var seals []string
	for _, f := range families {
		seals = append(seals, f.sealRules()...)
	}
	text, err := found.AddTo([]byte(draftConfig(families, seals, found.Claims() > 0)))
	about := output.Count(len(families), "dataset")
	if found.Claims() > 0 {
		about += ", " + output.Count(found.Claims(), "claim") + " inferred from agreement"
	}
	if len(seals) > 0 {
		about += ", " + output.Count(len(seals), "suggestion") + " to seal text"
	}
	return File{config.FileName, about, string(text)}, err
}

// isDrafted reports whether a run that was stopped has written this very schema already.
func isDrafted(f *family, files []tree.File) bool {
	file, err := tree.Resolve(files, f.schemaPath())
	draft := f.schemaText()
	if err != nil || file.Path != f.schemaPath() || file.Size != int64(len(draft)) {
		return false
	}
	content, err := file.Open()
	if err != nil {
		return false
	}
	defer func() { _ = content.Close() }()
	text, err := io.ReadAll(content)
	return err == nil && string(text) == draft
}

func draftNotice(families []*family) string {
	var list strings.Builder
	for _, f := range families {
		fmt.Fprintf(&list, "- %s (%s): TODO say what a record is, where it comes from and who or what labelled it.\n",
			output.Markdown(strings.Join(f.patterns, ", ")), f.extent())
	}
	if len(families) == 0 {
		list.WriteString("- TODO list the data files, where they come from and who or what labelled them.\n")
	}
	return strings.Replace(notice, "{datasets}\n", list.String(), 1)
}
