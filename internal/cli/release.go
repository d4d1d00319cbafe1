package cli

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

func releaseCommand() command {
	return command{
		name: "release", args: "[DIR]", summary: "strip, check and verify a folder, and pack it if all pass",
		help: `Runs strip (with --from), then every check, over git's history too, then verify.
With -o it packs exactly the bytes that were checked, with a manifest, and only if
everything passed. A folder with nothing to verify is told so, and may still pass.
--anonymous leaves history out, since the archive has none.`,
		formats: resultFormats,
		flags: []cli.Flag{
			&cli.StringFlag{Name: "from", TakesFile: true,
				Usage: "first strip the private folder `RAW` into DIR, and search for its passages"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true,
				Usage: "pack into `ARCHIVE`: NAME.tar.zst, NAME.tar.gz or NAME.zip"},
			noHistoryFlag(),
			rawFlag(), knownSecretsFlag(), anonymousFlag(), namesFlag(), toleranceFlag(), strictFlag(),
		},
		run: runRelease,
	}
}

func runRelease(in *invocation) (output.Exit, error) {
	options := release.Options{
		From: in.String("from"), Archive: in.String("output"), Check: in.checkOptions(),
		Verify:   release.VerifyOptions{Tolerance: in.Float64("tolerance")},
		Stripped: in.printStep,
	}
	options.Check.History = in.history()
	_, options.Check.ArchiveName = filepath.Split(options.Archive)
	result, err := in.session().Release(in.ctx(), in.folder(0), options)
	if err != nil {
		return release.ExitOf(err), err
	}
	return in.print(result)
}

func noHistoryFlag() cli.Flag {
	return switchFlag("no-history", "leave out git's commits and stashes; its index is still examined")
}

// history reads noHistoryFlag.
func (in *invocation) history() release.History {
	if in.Bool("no-history") {
		return release.IndexOnly
	}
	return release.HistoryIfInGit
}

// printStep prints the report of an earlier step as text. Standard output holds one document, unless it is text.
func (in *invocation) printStep(report output.Report) error {
	w, style := in.stderr, in.style()
	if style.Format == "text" {
		w = in.stdout
	}
	style.Format = "text"
	return in.write(w, report, style)
}
