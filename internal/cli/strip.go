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
		help: `Reads the private study in RAW and writes its public form to OUT: snapshots with hashes in place
of page text, ledgers without money, and keys, addresses and home folders redacted everywhere.
Other JSON and JSON Lines files are published under the strip rules of --config, else of OUT's
pubcheck.yaml, else of RAW's. Whatever is not known to be publishable is left out, with a warning.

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
