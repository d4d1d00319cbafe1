package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
	"pubcheck/internal/text/suggest"
)

// invocation is one run of a command. The embedded Context gives the flags' values, and its own
// Context is cancelled by Ctrl-C.
type invocation struct {
	*cli.Context
	args           []string
	stdout, stderr io.Writer
	masker         *release.Masker
}

// resultFormats are the formats of an output.Result.
var resultFormats = []string{"text", "json", "sarif", "github"}

// safe makes text from the user's files fit to print in a line.
func (in *invocation) safe(text string) string { return output.Plain(in.masker.Mask(text)) }

func (in *invocation) ctx() context.Context { return in.Context.Context }

func (in *invocation) format() string { return in.String("format") }

// folder returns the argument at index i. Left out, it is the folder of --config, or the current one.
func (in *invocation) folder(i int) string {
	if i < len(in.args) {
		return in.args[i]
	}
	return filepath.Dir(in.String("config"))
}

// session is what the steps of package release need from the command line.
func (in *invocation) session() release.Session {
	return release.Session{ConfigFile: in.String("config"), Masker: in.masker, Progress: in.progress, Warn: in.warn}
}

// open opens the paths of the command line, and suggests the command that a missing one resembles.
func (in *invocation) open(paths ...string) (*release.Subject, error) {
	subject, err := in.session().Open(in.ctx(), paths, in.Bool("staged"))
	if missing, ok := errors.AsType[release.MissingPath](err); ok && !strings.ContainsAny(string(missing), `./\`) {
		var names []string
		for _, sub := range rootCommand().subcommands {
			names = append(names, sub.name)
		}
		name := string(missing)
		return nil, fmt.Errorf("%s is neither a path nor a command%s", name, suggest.Hint(name, names))
	}
	return subject, err
}

func (in *invocation) style() output.Style {
	return output.Style{
		Format: in.format(), Quiet: in.Bool("quiet"), Version: Version,
		Color: output.IsTerminal(in.stdout) && os.Getenv("NO_COLOR") == "",
	}
}

// progress starts a bar on standard error if a person is watching.
func (in *invocation) progress(label string, total int64) *output.Progress {
	if in.Bool("quiet") {
		return nil
	}
	return output.NewProgress(in.stderr, label, total)
}

// warn prints a line to standard error, unless the run is to be quiet.
func (in *invocation) warn(line string) {
	if !in.Bool("quiet") {
		_, _ = fmt.Fprintln(in.stderr, in.safe(line))
	}
}

// print masks a command's report, writes it in the chosen format and returns its verdict.
func (in *invocation) print(report output.Report) (output.Exit, error) {
	if err := in.write(in.stdout, report, in.style()); err != nil {
		return output.Unfinished, err
	}
	// Standard output stays quiet, but no allow list may hide a secret.
	if result, ok := report.(*output.Result); ok && in.Bool("quiet") && in.format() == "text" {
		for _, note := range result.AllowedSecretNotes() {
			_, _ = fmt.Fprintln(in.stderr, "note:", output.Plain(note))
		}
	}
	if result, ok := report.(jobSummary); ok && in.format() == "github" {
		return report.Exit(), appendJobSummary(result)
	}
	return report.Exit(), nil
}

// write is the one place where reports are masked.
func (in *invocation) write(w io.Writer, report output.Report, style output.Style) error {
	if err := in.ctx().Err(); err != nil {
		return err
	}
	report.Mask(in.masker.Mask)
	return report.Write(w, style)
}

// jobSummary is a report that can also be shown on the page of a workflow run.
type jobSummary interface{ JobSummary(io.Writer) error }

func appendJobSummary(result jobSummary) error {
	name := os.Getenv("GITHUB_STEP_SUMMARY")
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the job summary: %w", err)
	}
	return errors.Join(result.JobSummary(file), file.Close())
}
