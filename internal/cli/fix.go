package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

func fixCommand() command {
	return command{
		name: "fix", args: "[DIR]", summary: "replace the keys, paths, addresses and amounts that are errors",
		help: `A path into the release becomes relative, and any other value a numbered stand-in, the
same in every file. No other byte changes, and warnings and allowed findings stay. If a
data file would become invalid, or a figure would no longer verify, nothing is written.
In place it changes only files that git can restore. The exit code is 1 if a leak is left,
such as one in a file's name, a PDF or an archive. A key must still be revoked.`,
		formats: []string{"text", "json"},
		flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true,
				Usage: "write a fixed copy of the release to the new folder `COPY`, and leave DIR as it is"},
			switchFlag("dry-run", "show the changes, masked, and write nothing"),
			&cli.StringSliceFlag{Name: "only", Usage: "fix only the findings of these `CHECKS`, such as secret,path"},
			&cli.StringSliceFlag{Name: "skip", Usage: "fix all but the findings of these `CHECKS`"},
			knownSecretsFlag(), toleranceFlag(),
		},
		run: runFix,
	}
}

func runFix(in *invocation) (output.Exit, error) {
	// A script's unset variable must not turn a copy into a change in place.
	if in.IsSet("output") && in.String("output") == "" {
		return output.Unfinished, errors.New("-o needs the name of a new folder")
	}
	report, err := in.session().Fix(in.ctx(), in.folder(0), release.FixOptions{
		Check: in.checkOptions(), Copy: in.String("output"), DryRun: in.Bool("dry-run"),
		Verify: release.VerifyOptions{Tolerance: in.Float64("tolerance")},
	})
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(report)
}
