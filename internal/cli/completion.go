package cli

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

// The scripts hold all that they offer and never call pubcheck, so pressing Tab cannot start a job.
//
//go:embed completion/*.tmpl
var completionScripts embed.FS

const shells = "bash fish zsh"

func completionCommand() command {
	return command{
		name: "completion", args: "SHELL", summary: "print the completion script for bash, zsh or fish",
		help: `Load it from your shell's start-up file, and in zsh after compinit:

  eval "$(pubcheck completion bash)"
  eval "$(pubcheck completion zsh)"
  pubcheck completion fish | source`,
		formats: []string{"text"},
		run:     runCompletion,
	}
}

func runCompletion(in *invocation) (output.Exit, error) {
	if !slices.Contains(strings.Fields(shells), in.args[0]) {
		return output.Unfinished, fmt.Errorf("there is no completion for %q; choose from %s", in.args[0],
			strings.ReplaceAll(shells, " ", ", "))
	}
	script, err := template.ParseFS(completionScripts, "completion/"+in.args[0]+".tmpl")
	if err != nil {
		return output.Unfinished, err
	}
	root := rootCommand()
	return output.Passed, script.Execute(in.stdout, completions(root.name, root))
}

// completion is what may follow one command. Its lists are words of ours with spaces between.
type completion struct {
	Path  string // the words that name the command, joined by slashes
	Flags string
	// Words may be the first argument, and Files says that paths may be arguments.
	Words string
	Files bool
	// Values has an entry for each flag that takes one.
	Values []flagValues
}

type flagValues struct {
	Flag, Words string
	Files       bool
}

// completions lists a command, and then all those below it.
func completions(path string, c command) []completion {
	own := completion{Path: path, Files: c.args != "SHELL"}
	var flags, words []string
	for _, flag := range c.allFlags() {
		for _, name := range flag.Names() {
			name = "--"[:min(len(name), 2)] + name
			flags = append(flags, name)
			if flag.(cli.DocGenerationFlag).TakesValue() {
				own.Values = append(own.Values, valuesOf(c, name, flag))
			}
		}
	}
	var below []completion
	for _, sub := range c.subcommands {
		words, below = append(words, sub.name), append(below, completions(path+"/"+sub.name, sub)...)
	}
	own.Flags, own.Words = strings.Join(flags, " "), strings.Join(words, " ")
	if !own.Files {
		own.Words = shells
	}
	return append([]completion{own}, below...)
}

func valuesOf(c command, name string, flag cli.Flag) flagValues {
	values := flagValues{Flag: name}
	switch flag := flag.(type) {
	case *cli.StringFlag:
		values.Files = flag.TakesFile
	case *cli.StringSliceFlag:
		values.Files = flag.TakesFile
	}
	switch name {
	case "--format":
		values.Words = strings.Join(c.formats, " ")
	case "--only", "--skip":
		var names []string
		for _, check := range release.Checks(release.Inputs{}) {
			for _, rule := range check.Rules {
				names = append(names, rule.Check)
			}
		}
		values.Words = strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
	}
	return values
}
