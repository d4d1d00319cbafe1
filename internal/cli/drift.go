package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/drift"
	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
)

func driftCommand() command {
	return command{
		name: "drift", args: "[DIR]", summary: "check whether pages still say what was labelled, and get the text back",
		help: `Looks for every block of the study in DIR by its length and hash, wherever it now stands.
A block is intact, moved, changed, unreachable or unchecked. Give one source, --against or --fetch;
only --fetch uses the network. The exit is 1 if a block is lost, or else 2 if one is unchecked.`,
		formats: []string{"text", "json", "markdown", "html"},
		flags: []cli.Flag{
			&cli.StringFlag{Name: "against", TakesFile: true, Usage: "compare with `SOURCE`: a later harvest's folder, raw or stripped, or a WARC file"},
			switchFlag("fetch", "compare with the live pages"),
			switchFlag("wayback", "with --fetch, look for lost blocks in the Wayback Machine's nearest capture"),
			&cli.StringFlag{Name: "restore", TakesFile: true, Usage: "write the snapshots to the folder `OUT`, with the text of each block that was found"},
			&cli.StringFlag{Name: "min-found", Value: "1", Usage: "pass if at least this `SHARE` of the checked blocks is found, as 0.9 or 90%"},
			switchFlag("allow-private", "with --fetch, also go to private, loopback and link-local addresses"),
			&cli.StringFlag{Name: "cache", TakesFile: true, Usage: "with --fetch, keep responses for a day in `DIR` in place of the user's cache folder"},
			switchFlag("refresh", "with --fetch, use no response that an earlier run cached"),
			&cli.StringFlag{Name: "wayback-url", Value: drift.WaybackURL, Usage: "with --wayback, ask the web archive at `URL`"},
		},
		run: runDrift,
	}
}

func userAgent(purpose string) string {
	return fmt.Sprintf("%s/%s (%s)", fetch.Product, Version, purpose)
}

func runDrift(in *invocation) (output.Exit, error) {
	minFound, err := parseShare(in.String("min-found"))
	if err := errors.Join(err, checkDriftFlags(in)); err != nil {
		return output.Unfinished, err
	}
	report, err := compareDrift(in)
	if err != nil {
		return output.Unfinished, err
	}
	report.MinFound = minFound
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

func checkDriftFlags(in *invocation) error {
	if in.Bool("fetch") == (in.String("against") != "") {
		return errors.New("give one source of pages: --against HARVEST, --against FILE.warc.gz, or --fetch")
	}
	for _, pair := range [][2]string{{"wayback", "fetch"}, {"cache", "fetch"}, {"refresh", "fetch"}, {"wayback-url", "wayback"}} {
		if in.IsSet(pair[0]) && !in.Bool(pair[1]) {
			return fmt.Errorf("--%s works only with --%s", pair[0], pair[1])
		}
	}
	if _, err := fetch.Resolve(nil, in.String("wayback-url")); err != nil {
		return errors.New("--wayback-url must begin with https:// or http://")
	}
	if in.IsSet("restore") && in.String("restore") == "" {
		return errors.New("--restore needs the name of a folder")
	}
	return nil
}

func compareDrift(in *invocation) (*drift.Report, error) {
	published, err := drift.OpenFolder(in.folder(0))
	if err != nil {
		return nil, err
	}
	defer published.Close()
	against := in.String("against")
	var harvest *drift.Folder
	if info, err := os.Stat(against); against != "" && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", against)
	} else if err == nil && info.IsDir() {
		if harvest, err = drift.OpenFolder(against); err != nil {
			return nil, err
		}
		defer harvest.Close()
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is neither a folder nor a regular file\nsave the WARC to a file, since it may be read twice", against)
	}

	comparison := drift.Comparison{Study: published}
	if in.IsSet("restore") {
		if comparison.Restorer, err = drift.NewRestorer(in.String("restore"), published, harvest); err != nil {
			return nil, err
		}
		defer comparison.Restorer.Close()
	}
	var source string
	var unread []output.Gap
	switch {
	case harvest != nil:
		comparison.Source, source = drift.Harvest(harvest), "the harvest in “"+filepath.Base(against)+"”"
	case against != "":
		comparison.Source, unread, err = drift.WARC(in.ctx(), against, published.Addresses())
		source = "the WARC file “" + filepath.Base(against) + "”"
	default:
		var cache *fetch.Cache
		if cache, err = openPageCache(in, published); err == nil {
			defer closePageCache(in, cache)
			source = "the live pages"
			fetchPages(in, &comparison, cache)
		}
	}
	if err != nil {
		return nil, err
	}

	comparison.Progress = in.progress("Finding blocks", int64(published.Snapshots()))
	defer comparison.Progress.Done()
	report, err := comparison.Run(in.ctx())
	if err != nil {
		return nil, err
	}
	report.Source, report.Unread = source, append(report.Unread, unread...)
	return report, nil
}

func fetchPages(in *invocation, comparison *drift.Comparison, cache *fetch.Cache) {
	client := &fetch.Client{
		Transport: fetch.NewTransport(in.Bool("allow-private")), Cache: cache,
		UserAgent: userAgent("checks whether pages cited in a study have changed"), Delay: fetch.Delay, Timeout: fetch.Timeout,
	}
	if in.Bool("wayback") {
		comparison.Wayback = &drift.Wayback{Client: client, URL: in.String("wayback-url")}
	}
	addresses := comparison.Study.Addresses()
	progress := in.progress("Fetching "+output.Count(len(addresses), "page"), int64(len(addresses)))
	defer progress.Done()
	comparison.Source = drift.Live(in.ctx(), client, addresses, progress)
}

// openPageCache goes on without a cache if the default folder cannot be used.
func openPageCache(in *invocation, published *drift.Folder) (cache *fetch.Cache, err error) {
	dir := in.String("cache")
	if dir == "" {
		dir, err = os.UserCacheDir()
		dir = filepath.Join(dir, "pubcheck", "pages")
	}
	if err == nil && published.Holds(dir) {
		err = errors.New("its folder lies inside the study, where page text would be published")
	}
	if err == nil {
		cache, err = fetch.OpenCache(dir, in.Bool("allow-private"), in.Bool("refresh"))
	}
	if err != nil && in.IsSet("cache") {
		return nil, fmt.Errorf("cannot use the cache %s: %w", dir, err)
	} else if err != nil {
		in.warn(fmt.Sprintf("note: no cache is used (%v); choose a folder with --cache", err))
	}
	return cache, nil
}

func closePageCache(in *invocation, cache *fetch.Cache) {
	reused, err := cache.Close()
	if reused > 0 {
		in.warn("note: " + output.Count(reused, "response") + " came from the cache, which keeps them for a day; --refresh fetches them again")
	}
	if err != nil {
		in.warn(fmt.Sprintf("note: not every response could be cached (%v)", err))
	}
}
