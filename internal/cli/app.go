// Package cli defines the commands: their flags, their help and their exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/release"
)

// Version is set when release archives are built.
var Version = "0.2.0-dev"

// command is one thing that a user can type. Help, the reference and completion come from these values.
type command struct {
	name    string
	args    string // as in the usage line: "RAW OUT", "[DIR]", "[PATH...]"; it sets how many are accepted
	summary string
	help    string
	formats []string // the values of --format, the default first
	flags   []cli.Flag
	// subcommands are recognised only as the first argument that is not a flag.
	subcommands []command
	// mistaken, if set, recognises arguments that were meant for another program. Its error replaces a usage error.
	mistaken func(arg string) error
	// run returns the verdict. An error is printed, and the exit is 2 unless the verdict is Failure.
	run func(*invocation) (output.Exit, error)
}

func rootCommand() command {
	root := checkCommand()
	root.subcommands = []command{
		// One line each; keep them in alphabetical order.
		allowCommand(),
		completionCommand(),
		fixCommand(),
		initCommand(),
		releaseCommand(),
		stripCommand(),
		verifyCommand(),
	}
	return root
}

// An interrupted command gets this long to remove its temporary files.
const interruptGrace = 3 * time.Second

// Main runs one of the programs pubcheck, strip and verify, and exits.
func Main(program string) {
	// Garbage is first collected when the heap has doubled. This block is never touched, so it takes no memory,
	// and it spares short runs the collections that would take a fifth of their time.
	headroom := make([]byte, 12<<20)
	// With a handler in place a closed pipe is an error from Write, so clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// The handler stays: timeout and some CI runners send their signal twice, which must not cut clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	go func() {
		<-ctx.Done()
		time.Sleep(interruptGrace)
		os.Exit(int(output.Unfinished))
	}()
	exit := Run(ctx, program, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(headroom)
	os.Exit(int(exit))
}

// Run is a program as a function of its arguments and writers.
func Run(ctx context.Context, program string, args []string, stdout, stderr io.Writer) output.Exit {
	start := rootCommand()
	if named, ok := start.subcommand(program); ok {
		start = named
	}
	line := parseLine(start, args)
	in := &invocation{args: line.args, stdout: stdout, stderr: stderr, masker: new(release.Masker)}
	exit, err := line.run(ctx, in)
	if ctx.Err() != nil {
		exit, err = output.Unfinished, errors.New("interrupted")
	}
	if err == nil {
		return exit
	}
	for i, text := range strings.Split(err.Error(), "\n") {
		prefix := "  "
		if i == 0 {
			prefix = line.name + ": "
		}
		_, _ = fmt.Fprintln(stderr, prefix+in.safe(text))
	}
	if exit == output.Failure {
		return exit
	}
	return output.Unfinished
}

func (c command) subcommand(name string) (command, bool) {
	i := slices.IndexFunc(c.subcommands, func(sub command) bool { return sub.name == name })
	if i < 0 {
		return command{}, false
	}
	return c.subcommands[i], true
}

// allFlags adds the flags that every command takes.
func (c command) allFlags() []cli.Flag {
	return append(slices.Clone(c.flags),
		&cli.StringFlag{Name: "format", Value: c.formats[0], Usage: "output `FORMAT`: " + strings.Join(c.formats, ", ")},
		&cli.StringFlag{Name: "config", TakesFile: true, Usage: "read `FILE` in place of the folder's pubcheck.yaml"},
		switchFlag("quiet", "print only what makes the exit code other than 0", "q"),
		switchFlag("version", "print the version"),
		switchFlag("help", "print this help", "h"),
	)
}

// switchFlag is a flag that takes no value.
func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}
