package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/output"
)

func releaseCommand() command {
	return command{
		name: "release", args: "[DIR]", summary: "strip, check and verify a folder, and pack it if all pass",
		help: `Runs strip (with --from), then every check, over git's history too, then verify.
With -o it packs exactly the bytes that were checked, with a manifest, and only if
everything passed. A folder with nothing to verify is told so, and may still pass.`,
		formats: resultFormats,
		flags: []cli.Flag{
			&cli.StringFlag{Name: "from", TakesFile: true, Usage: "first strip the private folder `RAW` into DIR, and search for its passages"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "pack into `ARCHIVE`: NAME.tar.zst, NAME.tar.gz or NAME.zip"},
			switchFlag("no-history", "do not examine git's history"),
			rawFlag(), knownSecretsFlag(), toleranceFlag(), strictFlag(),
		},
		run: runRelease,
	}
}

func runRelease(in *invocation) (output.Exit, error) {
	dir, raw, archive := in.folder(0), in.String("raw"), in.String("output")
	if in.IsSet("output") {
		if err := pack.CheckName(archive); err != nil {
			return output.Unfinished, err
		}
	}
	if in.IsSet("from") {
		if in.IsSet("raw") {
			return output.Unfinished, errors.New("--from already searches for the passages of RAW; leave out --raw")
		}
		raw = in.String("from")
		if exit, err := in.stripStep(raw, dir); err != nil {
			return exit, err
		}
	}
	subject, err := in.openFolder(dir, archiveWithin(dir, archive)...)
	if err != nil {
		return output.Unfinished, err
	}
	defer subject.close()
	// The hashes are taken first, so that a file which changes during any later step is not packed.
	var sums map[string]pack.Sum
	if archive != "" {
		sums = pack.Sums(subject.Files)
	}
	result, err := in.checkAndVerify(subject, raw)
	if err != nil {
		return output.Unfinished, err
	}
	switch {
	case archive == "":
	case result.Exit() != output.Passed:
		result.Notes = append(result.Notes, archive+" was not written.")
	default:
		packed, err := pack.Write(in.ctx(), archive, subject.Files, sums)
		if err != nil {
			return output.Unfinished, err
		}
		result.Archive = &output.Archive{Path: archive, Files: packed.Files, Bytes: packed.Bytes, BLAKE3: fmt.Sprintf("%x", packed.BLAKE3)}
	}
	return in.print(result, dir)
}

func (in *invocation) stripStep(raw, dir string) (output.Exit, error) {
	stripped, exit, err := in.strip(raw, dir, false)
	if err != nil {
		return exit, err
	}
	// Standard output holds one document, unless it is text.
	report := in.stderr
	if in.Bool("quiet") {
		report = io.Discard
	} else if in.format() == "text" {
		report = in.stdout
	}
	return exit, writeStripped(report, stripped, false)
}

func (in *invocation) checkAndVerify(subject *subject, raw string) (*output.Result, error) {
	result, err := in.inspect(subject, raw, !in.Bool("no-history"))
	if err != nil {
		return nil, err
	}
	verified, _, err := in.verify(subject)
	if err != nil {
		return nil, err
	}
	// The checks have reported the manifest, under the allow list.
	verified.Findings = slices.DeleteFunc(verified.Findings, func(f output.Finding) bool { return f.Check == "manifest" })
	result.Add(verified)
	result.Strict, result.FiguresOptional = in.Bool("strict"), true
	if len(verified.Figures)+len(verified.Unread) == 0 {
		result.Notes = append(result.Notes, "There was nothing to verify: no claims in pubcheck.yaml, and no run with rows.")
	}
	return result, nil
}

// archiveWithin returns the archive's path in the folder, if it lies there: an earlier one is not part of the next.
func archiveWithin(dir, archive string) []string {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		return ospath.Resolve(path)
	}
	below, within := ospath.Below(resolve(dir), filepath.Join(resolve(filepath.Dir(archive)), filepath.Base(archive)))
	if archive == "" || !within {
		return nil
	}
	return []string{filepath.ToSlash(below)}
}
