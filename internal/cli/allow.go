package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
)

func allowCommand() command {
	return command{
		name: "allow", args: "[DIR]", summary: "add today's findings to the allow list, for a first adoption",
		help: `Runs the checks and appends the fingerprint of each error to allow in pubcheck.yaml,
so that later runs fail only on new ones. An allowed leak is still a leak: revoke
keys first.`,
		formats: []string{"text", "json"},
		flags: append(scopeFlags(),
			&cli.StringFlag{Name: "reason", Usage: "the `TEXT` that says why they may stay (required)"},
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
	allowed, err := in.session().Allow(in.ctx(), subject, in.checkOptions(), reason)
	if err != nil {
		return output.Unfinished, err
	}
	exit, err := in.print(allowed)
	if err == nil && allowed.Unread > 0 {
		err = fmt.Errorf("%s could not be read in full; run pubcheck to see which", output.Count(allowed.Unread, "file"))
	}
	return exit, err
}
