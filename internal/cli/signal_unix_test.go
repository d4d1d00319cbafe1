//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"pubcheck/internal/output"
)

func TestCtrlCEndsARunawayQuery(t *testing.T) {
	folder := newFolder(t)
	folder.write("README.md", "It has 7 rows.\n")
	pipe := t.TempDir() + "/pubcheck.yaml"
	folder.must(syscall.Mkfifo(pipe, 0o666))
	var printed strings.Builder
	command := exec.Command("verify", folder.dir, "--update", "--config", pipe)
	command.Stderr = &printed
	folder.must(command.Start())
	// The write returns once the command reads its configuration, by when it handles signals.
	folder.must(os.WriteFile(pipe, []byte(`claims: {README.md: [{text: "has {n} rows",
  sql: "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) SELECT count(*) AS n FROM c"}]}`), 0o666))
	folder.must(command.Process.Signal(os.Interrupt))
	if err := command.Wait(); command.ProcessState.ExitCode() != int(output.Unfinished) {
		t.Errorf("it ended with %v", err)
	}
	folder.says(printed.String(), "interrupted")
	folder.holds("README.md", "It has 7 rows.\n")
}

func TestAClosedPipeLeavesWholeFiles(t *testing.T) {
	folder := newFolder(t)
	folder.write("rows.jsonl", `{"a": 1}`)
	unheard := func(args ...string) {
		t.Helper()
		reader, writer, err := os.Pipe()
		folder.must(errors.Join(err, reader.Close()))
		command := exec.Command("pubcheck", args...)
		command.Dir, command.Stdout, command.Stderr = folder.dir, writer, io.Discard
		if err := command.Run(); command.ProcessState.ExitCode() != int(output.Unfinished) {
			t.Errorf("%v ended with %v", args, err)
		}
		folder.must(writer.Close())
	}
	unheard("init")
	folder.holds("pubcheck.yaml", "rows.schema.json")

	folder.write("README.md", "It has 7 rows.\n")
	folder.write("pubcheck.yaml", "claims: {README.md: [{text: 'has {n} rows', sql: SELECT 1 AS n}]}\n")
	unheard("verify", "--update")
	folder.holds("README.md", "It has 1 rows.\n")

	folder.write("broken.json", `{"a": }`)
	unheard("allow", "--reason", "known")
	unheard("release", "-o", "v1.zip")
	folder.run(output.Passed, folder.path("v1.zip"))

	pages := studyOfPages(t, "https://example.org/")
	later := newFolder(t)
	later.write("data/candidates.v1/dc-000.json", `{"pages": [{"url": "https://example.org/", "status": "ok", "text": "`+driftText+`"}]}`)
	unheard("verify", "drift", pages, "--against", later.dir, "--restore", "restored")
	folder.holds("restored/data/candidates.v1/dc-000.json", driftText)
}
