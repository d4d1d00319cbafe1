package cli

import (
	"github.com/urfave/cli/v2"

	"pubcheck/internal/check"
	"pubcheck/internal/check/all"
	"pubcheck/internal/output"
)

func checkCommand() command {
	return command{
		name: "pubcheck", args: "[PATH...]", summary: "say whether a release may go public",
		help: `Looks for keys, home folders, e-mail addresses, account data and page text, inside
archives too, and validates the data, the citation file and the links. PATH is a folder
(by default the current one), a release archive, or any number of files. In a git
repository it examines what is tracked, and what is untracked but not ignored.`,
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
		knownSecretsFlag(),
	}
}

func rawFlag() cli.Flag {
	return &cli.StringFlag{Name: "raw", TakesFile: true, Usage: "report passages of the private harvest in `DIR`"}
}

func knownSecretsFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "known-secrets", TakesFile: true, Usage: "search for the values in `FILE`, one a line or NAME=value"}
}

func runCheck(in *invocation) (output.Exit, error) {
	subject, err := in.openSubject()
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.close()
	result, err := in.inspect(subject, in.String("raw"), in.Bool("history"))
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(result, subject.dir)
}

// inspect runs the checks. raw is the private harvest, or "".
func (in *invocation) inspect(subject *subject, raw string, history bool) (*output.Result, error) {
	selection, err := check.Select(all.Checks(all.Inputs{}), in.StringSlice("only"), in.StringSlice("skip"))
	if err != nil {
		return nil, err
	}
	inputs, err := in.checkInputs(subject, raw)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, file := range subject.Files {
		size += file.Size
	}
	progress := in.progress("checking", size)
	defer progress.Done()
	result, err := check.Run(in.ctx(), all.Checks(inputs), subject.Tree, check.Options{
		Config: subject.config, Selection: selection, Whole: subject.whole, History: history, Progress: progress,
		ListAll: subject.listAll,
	})
	switch {
	case err != nil:
		return nil, err
	case subject.InGit && !history:
		result.Notes = append(result.Notes, "Git history was not examined; pubcheck --history does that.")
	case !subject.InGit && in.Bool("history"):
		result.Unread = append(result.Unread, output.Gap{Path: ".", Reason: "--history was given, but this is not in a git repository"})
	}
	return result, nil
}

func strictFlag() cli.Flag { return switchFlag("strict", "fail on warnings too") }
