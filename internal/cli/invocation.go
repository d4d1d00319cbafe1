package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
)

// invocation is one run of a command. The embedded Context gives the flags' values, and its own
// Context is cancelled by Ctrl-C.
type invocation struct {
	*cli.Context
	args           []string
	stdout, stderr io.Writer
}

// resultFormats are the formats of print.
var resultFormats = []string{"text", "json", "sarif", "github"}

// mask hides keys, addresses and user names in our own output.
func mask(text string) string {
	// A JSON pointer spells the slashes of a key as ~1, where no detector knows a path or a URL.
	if strings.Contains(text, "~1") {
		steps := strings.Split(text, "/")
		for i, step := range steps {
			key := strings.ReplaceAll(step, "~1", "/")
			steps[i] = strings.ReplaceAll(leak.Mask(key), "/", "~1")
		}
		text = strings.Join(steps, "/")
	}
	// The name of an archive member has lost the slash that a home folder starts with.
	if rooted := strings.ReplaceAll(text, "!", "!/"); rooted != text {
		text = strings.ReplaceAll(leak.Mask(rooted), "!/", "!")
	}
	return leak.Mask(text)
}

// safe makes text from the user's files fit to print in a line.
func safe(text string) string { return output.Plain(mask(text)) }

func (in *invocation) ctx() context.Context { return in.Context.Context }

func (in *invocation) format() string { return in.String("format") }

// folder returns the argument at index i. Left out, it is the folder of --config, or the current one.
func (in *invocation) folder(i int) string {
	if i < len(in.args) {
		return in.args[i]
	}
	return filepath.Dir(in.String("config"))
}

// config reads --config, or else the folder's own pubcheck.yaml.
func (in *invocation) config(dir string) (*config.Config, error) {
	if in.IsSet("config") {
		return config.LoadFile(in.String("config"))
	}
	// Opening a named pipe would block.
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", dir)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return config.Load(root.FS())
}

func (in *invocation) style() output.Style {
	return output.Style{Color: output.IsTerminal(in.stdout) && os.Getenv("NO_COLOR") == "", Quiet: in.Bool("quiet")}
}

// progress starts a bar on standard error if a person is watching.
func (in *invocation) progress(label string, total int64) *output.Progress {
	if in.Bool("quiet") {
		return nil
	}
	return output.NewProgress(in.stderr, label, total)
}

// print masks a result about the folder dir, writes it in the chosen format and returns its verdict.
func (in *invocation) print(result *output.Result, dir string) (output.Exit, error) {
	if err := in.ctx().Err(); err != nil {
		return output.Unfinished, err
	}
	result.Strict = in.Bool("strict")
	result.Sort()
	result.Mask(mask)
	var err error
	switch in.format() {
	case "json":
		err = result.JSON(in.stdout)
	case "sarif":
		err = result.SARIF(in.stdout, Version, checkoutPrefix(dir))
	case "github":
		err = errors.Join(result.GitHub(in.stdout, checkoutPrefix(dir)), appendJobSummary(result))
	default:
		err = result.Text(in.stdout, in.style())
	}
	return result.Exit(), err
}

// checkoutPrefix is the way to dir from the root of the checkout that holds it, where CI services start their paths.
func checkoutPrefix(dir string) string {
	dir, err := filepath.Abs(dir)
	for top := dir; err == nil && top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return mask(filepath.ToSlash("." + dir[len(top):]))
		}
	}
	return ""
}

func appendJobSummary(result *output.Result) error {
	name := os.Getenv("GITHUB_STEP_SUMMARY")
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the job summary: %w", err)
	}
	return errors.Join(result.JobSummary(file), file.Close())
}
