package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

const defaultTolerance = 1e-6

func verifyCommand() command {
	return command{
		name: "verify", args: "[DIR|ARCHIVE]", summary: "recompute the published numbers from the published data",
		help: `Compares the figures in your documents with the claims of pubcheck.yaml, recomputes each
run's report.json, and holds the files against the manifest if there is one. It reads only
what would be published, and never passes without having compared a figure.`,
		formats: append(slices.Clone(resultFormats), "html"),
		flags: []cli.Flag{
			toleranceFlag(),
			switchFlag("update", "rewrite the numbers of claims that disagree, and no other byte"),
			switchFlag("coverage", "also list the numbers in the documents that no claim backs"),
			&cli.StringSliceFlag{Name: "coverage-under", Usage: "--coverage for one `PART` only: a heading, caption or \\label, or tables (repeatable)"},
			switchFlag("strict", "also fail on warnings, on unverifiable runs and on what --coverage lists"),
		},
		subcommands: []command{
			traceCommand(),
			driftCommand(),
			probeCommand(),
			queryCommand(),
		},
		run: runVerify,
	}
}

func toleranceFlag() cli.Flag {
	return &cli.Float64Flag{Name: "tolerance", Value: defaultTolerance, Usage: "the `DIFFERENCE` allowed in report.json; claims go by their printed digits"}
}

func runVerify(in *invocation) (output.Exit, error) {
	report, err := in.session().Verify(in.ctx(), in.folder(0), release.VerifyOptions{
		Tolerance: in.Float64("tolerance"), Update: in.Bool("update"),
		Coverage: in.Bool("coverage") || in.IsSet("coverage-under"), CoverageUnder: in.StringSlice("coverage-under"),
		Pages: in.format() == "html", Strict: in.Bool("strict"),
	})
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(report)
}
