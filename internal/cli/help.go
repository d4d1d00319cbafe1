package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

const exitHelp = "\nExit: 0 all was examined and nothing failed; 1 something failed; 2 the job is not done.\n"

func (c command) usage() string { return strings.TrimSpace(c.name+" "+c.args) + " [FLAGS]" }

func (c command) helpText() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format, args...) }
	write("%s: %s\n\nUsage:\n  %s\n", c.name, c.summary, c.usage())
	if c.help != "" {
		write("\n%s\n", strings.TrimSpace(c.help))
	}
	if len(c.subcommands) > 0 {
		write("\nCommands:\n")
	}
	for _, sub := range c.subcommands {
		write("  %s %s %s\t%s\n", c.name, sub.name, sub.args, sub.summary)
		for _, inner := range sub.subcommands {
			write("  %s %s %s %s\t%s\n", c.name, sub.name, inner.name, inner.args, inner.summary)
		}
	}
	write("\nFlags:\n")
	for _, flag := range c.allFlags() {
		// urfave/cli spells a repeatable flag twice.
		names, usage, _ := strings.Cut(flag.String(), "\t")
		names, _, _ = strings.Cut(names, " [ ")
		write("  %s\t%s\n", names, usage)
	}
	write(exitHelp)
	_ = table.Flush() // a strings.Builder does not fail
	return out.String()
}
