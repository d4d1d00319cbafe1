package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
)

// commandLine is what was typed, sorted out. urfave/cli reads flags only before the first argument
// and takes any path that is named like a subcommand for one, so it gets only the flags.
type commandLine struct {
	command
	flags, args []string
}

func parseLine(start command, words []string) commandLine {
	line := commandLine{command: start}
	for i := 0; i < len(words); i++ {
		word := words[i]
		sub, isSubcommand := line.subcommand(word)
		switch {
		case word == "--":
			line.args = append(line.args, words[i+1:]...)
			return line
		case len(word) > 1 && word[0] == '-':
			line.flags = append(line.flags, word)
			if line.takesValue(strings.TrimLeft(word, "-")) && i+1 < len(words) {
				i++
				line.flags = append(line.flags, words[i])
			}
		case isSubcommand && len(line.args) == 0:
			sub.name = line.name + " " + sub.name
			line.command = sub
		default:
			line.args = append(line.args, word)
		}
	}
	return line
}

// takesValue looks in subcommands too, since their flags may stand before their name.
func (c command) takesValue(name string) bool {
	for _, flag := range c.allFlags() {
		if slices.Contains(flag.Names(), name) {
			return flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	return slices.ContainsFunc(c.subcommands, func(sub command) bool { return sub.takesValue(name) })
}

func (l commandLine) run(ctx context.Context, in *invocation) (exit output.Exit, err error) {
	app := &cli.App{
		Name: l.name, Flags: l.allFlags(), Writer: in.stdout, ErrWriter: in.stderr,
		HideHelp: true, HideVersion: true, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return l.flagError(err) },
		Action: func(parsed *cli.Context) error {
			in.Context = parsed
			exit, err = l.dispatch(in)
			return err
		},
	}
	// urfave/cli would answer a help flag itself, in its own layout.
	isHelp := func(flag string) bool { return flag == "-h" || flag == "--help" || flag == "-help" }
	if slices.ContainsFunc(l.flags, isHelp) {
		_, err := io.WriteString(in.stdout, l.helpText())
		return output.Passed, err
	}
	err = app.RunContext(ctx, append([]string{l.name}, l.flags...))
	return exit, err
}

func (l commandLine) dispatch(in *invocation) (output.Exit, error) {
	if in.Bool("version") {
		_, err := fmt.Fprintln(in.stdout, "pubcheck", Version)
		return output.Passed, err
	}
	if !slices.Contains(l.formats, in.format()) {
		return output.Unfinished,
			l.usageError("unknown format %q; choose from %s", in.format(), strings.Join(l.formats, ", "))
	}
	// An unset variable in a script must not turn a check off.
	for _, flag := range l.allFlags() {
		flag, isText := flag.(*cli.StringFlag)
		isPath := isText && flag.TakesFile
		if isPath && in.IsSet(flag.Name) && in.String(flag.Name) == "" {
			return output.Unfinished, l.usageError("--%s is empty", flag.Name)
		}
	}
	names := strings.Fields(l.command.args)
	if len(l.args) < len(names) && !strings.HasPrefix(names[len(l.args)], "[") {
		return output.Unfinished, l.usageError("%s is missing", names[len(l.args)])
	}
	if len(l.args) > len(names) && !strings.Contains(l.command.args, "...") {
		return output.Unfinished, l.usageError("one argument too many: %q", l.args[len(names)])
	}
	return l.command.run(in)
}

func (l commandLine) flagError(err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return l.usageError("%v", err)
	}
	var known []string
	for _, flag := range l.allFlags() {
		known = append(known, "--"+flag.Names()[0])
	}
	return l.usageError("unknown flag --%s%s", name, suggest.Hint("--"+name, known))
}

func (l commandLine) usageError(format string, args ...any) error {
	for _, arg := range l.args {
		if l.mistaken == nil {
			break
		}
		if err := l.mistaken(arg); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s\nusage: %s; see %s --help", fmt.Sprintf(format, args...), l.usage(), l.name)
}
