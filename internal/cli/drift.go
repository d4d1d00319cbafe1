package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/net/http/httpguts"

	"pubcheck/internal/drift"
	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

func driftCommand() command {
	return command{
		name: "drift", args: "[DIR|ARCHIVE]", summary: "check whether pages still have the published text, and get it back",
		help: `Looks for every sealed text, and every block of a study, in later copies of its page.
Give the copies with --against or --fetch; only --fetch uses the network. What is found in any
source counts. The exit is 1 if text is lost, or else 2 if some is unchecked.`,
		formats: []string{"text", "json", "markdown", "html"},
		flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "against", TakesFile: true, Usage: "compare with `SOURCE`: a WARC file, or a folder of those, of saved pages or of a later harvest"},
			switchFlag("fetch", "compare with the live pages"),
			switchFlag("wayback", "with --fetch, look for lost text in the Wayback Machine's nearest capture"),
			&cli.StringFlag{Name: "restore", TakesFile: true, Usage: "write the data to the folder `OUT`, with the text that was found"},
			&cli.StringFlag{Name: "min-found", Value: "1", Usage: "pass if this `SHARE` of the checked characters, or of a study's blocks, is found: 0.9 or 90%"},
			&cli.StringFlag{Name: "language", Aliases: []string{"accept-language"}, Usage: "with --fetch, ask for pages in `LANGUAGES`, such as de,en;q=0.8"},
			switchFlag("allow-private", "with --fetch, also go to private, loopback and link-local addresses"),
			&cli.StringFlag{Name: "cache", TakesFile: true, Usage: "with --fetch, keep responses for a day in `DIR` in place of the user's cache folder"},
			switchFlag("refresh", "with --fetch, use no response that an earlier run cached"),
			&cli.StringFlag{Name: "wayback-date", Usage: "with --wayback, look for sealed text near `YYYY-MM-DD`, not in the newest and the oldest capture"},
			&cli.StringFlag{Name: "wayback-url", Value: drift.WaybackURL, Usage: "with --wayback, ask the web archive at `URL`"},
		},
		run: runDrift,
	}
}

func userAgent(purpose string) string {
	return fmt.Sprintf("%s/%s (%s)", fetch.Product, Version, purpose)
}

func runDrift(in *invocation) (output.Exit, error) {
	options := release.DriftOptions{
		Against: in.StringSlice("against"), Restore: in.String("restore"), Language: in.String("language"),
		Fetch: in.Bool("fetch"), Wayback: in.Bool("wayback"), AllowPrivate: in.Bool("allow-private"), Refresh: in.Bool("refresh"),
		Cache: in.String("cache"), WaybackURL: in.String("wayback-url"),
		UserAgent: userAgent("checks whether pages cited in a study have changed"),
	}
	var shareErr, dateErr error
	options.MinFound, shareErr = parseShare(in.String("min-found"))
	options.WaybackDate, dateErr = parseDay(in.String("wayback-date"))
	if err := errors.Join(shareErr, dateErr, checkDriftFlags(in)); err != nil {
		return output.Unfinished, err
	}
	report, err := in.session().Drift(in.ctx(), in.folder(0), options)
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(report)
}

func parseShare(text string) (float64, error) {
	digits, isPercent := strings.CutSuffix(text, "%")
	if isPercent {
		digits += "e-2"
	}
	share, err := strconv.ParseFloat(digits, 64)
	if err == nil && share >= 0 && share <= 1 {
		return share, nil
	}
	return 0, fmt.Errorf("--min-found takes a share from 0 to 1, as 0.9 or 90%%, not %q", text)
}

func parseDay(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil && text != "" {
		return day, fmt.Errorf("--wayback-date takes a day such as 2024-05-31, not %q", text)
	}
	return day, nil
}

func checkDriftFlags(in *invocation) error {
	if !in.Bool("fetch") && len(in.StringSlice("against")) == 0 {
		return errors.New("give a source of pages: --against FILE.warc.gz, --against FOLDER, or --fetch")
	}
	needs := [][2]string{
		{"wayback", "fetch"}, {"cache", "fetch"}, {"refresh", "fetch"}, {"language", "fetch"},
		{"wayback-url", "wayback"}, {"wayback-date", "wayback"},
	}
	for _, pair := range needs {
		if in.IsSet(pair[0]) && !in.Bool(pair[1]) {
			return fmt.Errorf("--%s works only with --%s", pair[0], pair[1])
		}
	}
	if _, err := fetch.Resolve(nil, in.String("wayback-url")); err != nil {
		return errors.New("--wayback-url must begin with https:// or http://")
	}
	if !httpguts.ValidHeaderFieldValue(in.String("language")) {
		return errors.New("--language takes the value of an Accept-Language header, such as de,en;q=0.8")
	}
	if in.IsSet("restore") && in.String("restore") == "" {
		return errors.New("--restore needs the name of a folder")
	}
	return nil
}
