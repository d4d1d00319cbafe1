package cli

import (
	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

func checkCommand() command {
	return command{
		name: "pubcheck", args: "[PATH...]", summary: "say whether a release may go public",
		help: `Looks for keys, home folders, e-mail addresses, account data and page text, inside
archives too, and validates the data, the citation file and the links. PATH is a folder
(by default the current one), a release archive, or any number of files. In a git
repository it examines what is tracked, and what is untracked but not ignored.
--anonymous learns the authors from git, its remotes and the citation file.`,
		formats: resultFormats,
		flags:   append(scopeFlags(), strictFlag()),
		run:     runCheck,
	}
}

// scopeFlags say what the checks look at, and for what.
func scopeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "only", Usage: "run only these `CHECKS`, such as secret,path"},
		&cli.StringSliceFlag{Name: "skip", Usage: "run all but these `CHECKS`"},
		rawFlag(),
		switchFlag("history", "also examine every old file and commit message in git"),
		switchFlag("staged", "examine git's index in place of the files on the disk"),
		knownSecretsFlag(), anonymousFlag(), namesFlag(),
	}
}

func rawFlag() cli.Flag {
	return &cli.StringFlag{Name: "raw", TakesFile: true, Usage: "report passages of the private harvest in `DIR`"}
}

func knownSecretsFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "known-secrets", TakesFile: true,
		Usage: "search for the values in `FILE`, one a line or NAME=value"}
}

func anonymousFlag() cli.Flag {
	return switchFlag("anonymous", "for double-blind review: report whatever identifies an author")
}

func namesFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "names", TakesFile: true,
		Usage: "--anonymous, also for each name, login, address or affiliation in `FILE`"}
}

// checkOptions reads scopeFlags and strictFlag.
func (in *invocation) checkOptions() release.CheckOptions {
	options := release.CheckOptions{
		Only: in.StringSlice("only"), Skip: in.StringSlice("skip"), Strict: in.Bool("strict"),
		Raw: in.String("raw"), KnownSecrets: in.StringSlice("known-secrets"),
		Anonymous: in.Bool("anonymous"), Names: in.StringSlice("names"),
	}
	if in.Bool("history") {
		options.History = release.HistoryRequired
	}
	return options
}

func runCheck(in *invocation) (output.Exit, error) {
	subject, err := in.open(in.args...)
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.Close()
	result, err := in.session().Check(in.ctx(), subject, in.checkOptions())
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(result)
}

func strictFlag() cli.Flag { return switchFlag("strict", "fail on warnings too") }
