package cli

import (
	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
	"pubcheck/internal/strip"
)

func stripCommand() command {
	return command{
		name: "strip", args: "RAW OUT", summary: "make the publishable form of a private folder",
		help: `Writes the public form of the private folder RAW to OUT. Rules in pubcheck.yaml (--config, else
OUT's, else RAW's) seal, hash or drop fields of JSON, JSON Lines, CSV and Parquet; a study needs none.
Keys, addresses and home folders are redacted everywhere. A file that no rule names is left out,
with a warning. Text that a rule seems to have missed, or that quotes a private page, stops the run.

RAW is never changed, and may lie inside OUT. A later run removes the files whose source is gone,
and refuses to replace one that was edited. A run that fails leaves OUT as it was.`,
		formats:  []string{"text", "json"},
		flags:    []cli.Flag{switchFlag("dry-run", "check RAW and list what would change, but write nothing")},
		mistaken: strip.RefuseProgram,
		run:      runStrip,
	}
}

func runStrip(in *invocation) (output.Exit, error) {
	stripped, err := in.session().Strip(in.ctx(), in.args[0], in.args[1], in.Bool("dry-run"))
	if err != nil {
		return release.ExitOf(err), err
	}
	return in.print(stripped)
}
