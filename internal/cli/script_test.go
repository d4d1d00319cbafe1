package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pubcheck/internal/testkit"
)

func TestMain(m *testing.M) {
	programs := map[string]func(){}
	for _, name := range []string{"pubcheck", "strip", "verify"} {
		programs[name] = func() { Main(name) }
	}
	testscript.Main(m, programs)
}

// scriptCommands are the commands that scripts have beyond testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits":  exitsCommand,
	"expand": expandCommand,
	"cptree": cptreeCommand,
}

// TestScripts runs testdata/AREA/*.txtar. Scripts get $KEY, $KEY2, $EMAIL, $PERSON and $PERSON_HOME as things
// to leak, $REPO as this repository, and $SHARED under the condition [shared].
func TestScripts(t *testing.T) {
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		scripts, _ := filepath.Glob(filepath.Join("testdata", area.Name(), "*.txtar"))
		if len(scripts) > 0 {
			t.Run(area.Name(), func(t *testing.T) { testscript.Run(t, scriptParams(t, scripts...)) })
		}
	}
}

func scriptParams(t *testing.T, scripts ...string) testscript.Params {
	shared, present := testkit.SharedDir(t)
	variables := map[string]string{
		"KEY": testkit.Key(1), "KEY2": testkit.Key(2), "EMAIL": testkit.Email(),
		"PERSON": testkit.User(), "PERSON_HOME": testkit.Home(), "REPO": testkit.Root(t), "SHARED": shared,
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.org",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.org",
		// The race detector otherwise waits a second at every exit.
		"GORACE": "atexit_sleep_ms=0",
	}
	return testscript.Params{
		Files: scripts,
		Cmds:  scriptCommands,
		Setup: func(env *testscript.Env) error {
			for name, value := range variables {
				env.Setenv(name, value)
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "shared":
				return present, nil
			case "root":
				return os.Geteuid() == 0, nil
			}
			return false, fs.ErrInvalid
		},
	}
}

// exits CODE PROGRAM ARGS... runs a program and demands that exit code.
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// expand FILE... puts the values of variables in place of their names.
func expandCommand(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o666))
	}
}

// cptree FROM TO makes a writable copy of a folder.
func cptreeCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
