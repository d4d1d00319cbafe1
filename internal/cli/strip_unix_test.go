//go:build unix

package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/output"
)

// withSnapshots gives a raw study enough snapshots for a run to be caught at work.
func withSnapshots(raw studyFolder, snippet string) {
	content := strings.Replace(raw.read(snapshotFile), "How to descale", snippet, 1)
	for i := range 200 {
		raw.write(fmt.Sprintf("data/candidates.v3/%d.json", i), content)
	}
}

func TestStoppedStripIsFinishedByTheNextRun(t *testing.T) {
	for _, c := range []struct {
		name, once string
		signal     syscall.Signal
	}{
		{"killed while converting", "*-tmp-*/*-tmp-5", syscall.SIGKILL},
		{"killed while committing", "*-tmp-*/*journal", syscall.SIGKILL},
		{"interrupted", "*-tmp-*/*-tmp-5", syscall.SIGINT},
	} {
		t.Run(c.name, func(t *testing.T) {
			raw := newRawStudy(t)
			withSnapshots(raw, "first")
			out := raw.stripped()
			old := out.files()
			withSnapshots(raw, "second")
			updated := raw.stripped().files()

			command := exec.Command("pubcheck", "strip", raw.dir, out.dir)
			raw.must(command.Start())
			ended := make(chan bool, 1)
			go func() { ended <- command.Wait() == nil }()
			for len(ended) == 0 {
				if seen, _ := filepath.Glob(filepath.Join(out.dir, c.once)); len(seen) > 0 {
					_ = command.Process.Signal(c.signal) // it may have ended by now
					break
				}
			}
			<-ended
			for name, content := range out.files() {
				if temporary := strings.Contains(name, "-tmp-"); temporary && c.signal == syscall.SIGINT {
					t.Errorf("%s is left", name)
				} else if !temporary && content != old[name] && content != updated[name] {
					t.Errorf("%s is neither the old file nor the new one", name)
				}
			}

			// What the stopped run wrote is still known to be strip's when RAW has moved on.
			withSnapshots(raw, "third")
			raw.run(output.Passed, "strip", raw.dir, out.dir)
			out.equals(raw.stripped().files())
		})
	}
}

func TestStripWithoutSpaceOrReader(t *testing.T) {
	raw := newRawStudy(t)
	out := raw.stripped()
	before := out.files()
	raw.edit(labelFile, "fits", "changed")
	raw.must(syscall.Mkfifo(raw.path("data/labels.v1/pipe.json"), 0o666))

	// A limit on the size of files fails a write as a full disk does.
	command := exec.Command("sh", "-c", `ulimit -f 1 && exec pubcheck strip "$0" "$1"`, raw.dir, out.dir)
	printed, _ := command.CombinedOutput()
	if out.says(string(printed), "cannot write ", "file too large"); command.ProcessState.ExitCode() != 2 {
		t.Errorf("exit %d, want 2", command.ProcessState.ExitCode())
	}
	out.equals(before)

	reader, writer, err := os.Pipe()
	raw.must(err)
	raw.must(reader.Close())
	command = exec.Command("pubcheck", "strip", raw.dir, out.dir)
	command.Stdout, command.Stderr = writer, writer
	_ = command.Run() // it cannot say that it is done
	raw.must(writer.Close())
	out.equals(raw.stripped().files())
}

func TestOneRunAtATimeWritesAFolder(t *testing.T) {
	raw := newRawStudy(t)
	out, restored := raw.stripped(), t.TempDir()
	before := out.files()
	raw.edit(labelFile, "fits", "changed")
	for _, dir := range []string{out.dir, restored} {
		root, err := os.OpenRoot(dir)
		raw.must(err)
		release, err := atomicfile.Claim(root)
		raw.must(errors.Join(err, root.Close()))
		t.Cleanup(release)
	}
	const busy = "another run of pubcheck is writing to it"
	raw.says(raw.run(output.Unfinished, "strip", raw.dir, out.dir), busy)
	raw.says(raw.run(output.Unfinished, "release", out.dir, "--from", raw.dir), busy)
	expectVerify(t, output.Unfinished, busy, "drift", out.dir, "--against", raw.dir, "--restore", restored)
	raw.run(output.Passed, "strip", raw.dir, out.dir, "--dry-run")
	out.equals(before)
}
