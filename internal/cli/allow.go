package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

func allowCommand() command {
	return command{
		name: "allow", args: "[DIR]", summary: "add today's findings to the allow list, for a first adoption",
		help: `Runs the checks, over git's history too, and adds a few entries to allow in pubcheck.yaml
that pass today's errors, so that later runs fail only on new ones. Many addresses at one
domain, or paths with one login, become one value in the files that hold them. A secret is
allowed only by its --fingerprint. An allowed leak is still a leak: revoke keys first.`,
		formats: []string{"text", "json"},
		flags: append(scopeFlags(),
			&cli.StringFlag{Name: "reason", Usage: "the `TEXT` that says why they may stay (required)"},
			&cli.StringSliceFlag{Name: "fingerprint",
				Usage: "allow only the finding with these `DIGITS`, and its value in other files"},
			noHistoryFlag(),
			switchFlag("strict", "add the warnings too"),
		),
		run: runAllow,
	}
}

func runAllow(in *invocation) (output.Exit, error) {
	reason := strings.TrimSpace(in.String("reason"))
	if reason == "" {
		return output.Unfinished, errors.New(`say why the findings may stay: --reason "present before adoption"`)
	}
	subject, err := in.open(in.args...)
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.Close()
	if !subject.Whole || subject.IsArchive() {
		return output.Unfinished, fmt.Errorf("%s is not a folder", in.args[0])
	}
	options := release.AllowOptions{Check: in.checkOptions(), Reason: reason, Fingerprints: in.StringSlice("fingerprint")}
	if options.Check.History == release.NoHistory && !in.Bool("staged") {
		options.Check.History = in.history()
	}
	allowed, err := in.session().Allow(in.ctx(), subject, options)
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(allowed)
}
