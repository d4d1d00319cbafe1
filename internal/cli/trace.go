package cli

import (
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

func traceCommand() command {
	return command{
		name: "trace", args: "[DIR|ARCHIVE]", summary: "find the data behind printed tables, with no configuration",
		help: `Searches the data files for the source of each table in the Markdown, HTML, LaTeX and notebooks:
stored values, statistics of rows, and arithmetic of those. It drafts claims, verifies them, and
says how it found each. A source is inferred from agreement, so read a claim before you rely on it.
It exits 0 if it backed a figure and none disagrees, 1 if one disagrees, and 2 if it backed none.`,
		formats: append(slices.Clone(resultFormats), "html"),
		flags:   []cli.Flag{switchFlag("write", "add the tables and claims that were found to pubcheck.yaml")},
		run:     runTrace,
	}
}

// limitHeap makes the collector work harder near 800 MB. Left alone, it lets the heap of a large search double.
func limitHeap() {
	const most = 800 << 20
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), most))
}

func runTrace(in *invocation) (output.Exit, error) {
	limitHeap()
	options := release.TraceOptions{Write: in.Bool("write")}
	report, err := in.session().Trace(in.ctx(), in.folder(0), options)
	if err != nil {
		return output.Unfinished, err
	}
	return in.print(report)
}
