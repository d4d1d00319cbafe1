package tree

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// repository is a git repository that holds the tree's folder, or lies in it.
type repository struct {
	top     string // its work tree, absolute
	scope   string // the tree's folder as seen from top, or "."
	mount   string // top as seen from the tree's folder, or "."
	index   string // the index file, if it is not the usual one
	objects objects

	gitDir, commonDir string      // they differ in a linked work tree
	refusal           error       // why git may not be run
	borrowed          error       // why it may not be asked for objects
	stuck             func() bool // hasPipe, asked once
}

func isRepositoryMarker(info fs.FileInfo) bool {
	const longestGitFile = 4096
	return !info.Mode().IsRegular() || info.Size() < longestGitFile
}

// RepositoryTop returns the nearest folder with a .git that holds an absolute path, or "".
func RepositoryTop(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// repositoryOf returns the nearest repository that holds a folder of the tree, or nil.
func (t *Tree) repositoryOf(dir string) *repository {
	top := RepositoryTop(filepath.Join(t.dir, dir))
	if top == "" {
		return nil
	}
	if i := slices.IndexFunc(t.repos, func(r *repository) bool { return r.top == top }); i >= 0 {
		return t.repos[i]
	}
	repo := &repository{top: top, scope: ".", mount: "."}
	if mount, err := relative(t.dir, top); err == nil {
		repo.mount = mount
	} else {
		repo.scope, _ = relative(top, t.dir) // one of the two holds the other
	}
	repo.objects.repo, repo.stuck = repo, sync.OnceValue(repo.hasPipe)
	if repo.scope == "." {
		repo.locate(t.dir)
	} else {
		repo.locate(top)
	}
	t.repos = append(t.repos, repo)
	return repo
}

// treePath turns a path of git's into one of the tree's.
func (r *repository) treePath(name string) string {
	if r.scope != "." {
		return path.Clean("./" + strings.TrimPrefix(name, r.scope))
	}
	return path.Join(r.mount, name)
}

// gitPath is the inverse of treePath.
func (r *repository) gitPath(name string) string {
	if r.mount != "." {
		return path.Clean("./" + strings.TrimPrefix(name, r.mount))
	}
	return path.Join(r.scope, name)
}

// within limits a command to one folder. Git matches a path against every entry, so the top gets none.
func within(dir string) []string {
	if dir == "." {
		return nil
	}
	return []string{"--", ":(literal)" + dir}
}

// command prepares git for a repository whose configuration may be a stranger's. Only plumbing is
// ever run, which starts no filter, pager, hook or signature check; the rest is turned off here.
func (r *repository) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{
		"--no-pager", "--no-replace-objects", "--work-tree=.",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "safe.bareRepository=explicit",
		"-c", "core.untrackedCache=false", "-c", "core.commitGraph=false", "-c", "advice.graftFileDeprecated=false",
		"-c", "core.deltaBaseCacheLimit=32m", "-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=16m",
		"-c", "core.bigFileThreshold=8m",
	}, args...)...)
	cmd.Dir = r.top
	// A hook's environment names its own repository, which need not be this one.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG")
	})
	cmd.Env = append(cmd.Env, "LC_ALL=C", "GIT_FLUSH=0", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_GRAFT_FILE="+os.DevNull,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.top))
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	return cmd
}

// After a short silence of git's, a named pipe is looked for as the cause. After a long one, git is ended anyway.
const shortSilence, longestSilence = time.Second, 2 * time.Minute

// process is a running git command; reading it gives its output, then its failure.
type process struct {
	repo   *repository
	cmd    *exec.Cmd
	out    io.ReadCloser
	stderr bytes.Buffer
	err    error
}

func (r *repository) run(args ...string) *process { return r.start(r.command(args...)) }

func (r *repository) start(cmd *exec.Cmd) *process {
	p := &process{repo: r, cmd: cmd, err: r.refusal}
	if p.err != nil {
		return p
	}
	cmd.Stderr = &p.stderr
	p.out, p.err = cmd.StdoutPipe()
	if p.err == nil {
		p.err = cmd.Start()
	}
	if errors.Is(p.err, exec.ErrNotFound) {
		p.err = errors.New("git is not installed")
	}
	return p
}

func (p *process) Read(buffer []byte) (int, error) {
	if p.err != nil {
		return 0, p.err
	}
	early := time.AfterFunc(shortSilence, func() {
		if p.repo.stuck() {
			_ = p.cmd.Process.Kill()
		}
	})
	late := time.AfterFunc(longestSilence, func() { _ = p.cmd.Process.Kill() })
	n, err := p.out.Read(buffer)
	slow, silent := !early.Stop(), !late.Stop()
	if err != nil {
		p.err = err
		failure := p.cmd.Wait()
		switch {
		case silent:
			p.err = errors.New("git gave no answer for two minutes")
		case slow && failure != nil && p.repo.stuck():
			p.err = errors.New("git waits on a named pipe in the place of one of its files")
		case failure != nil:
			p.err = p.explain(failure)
		}
	}
	return n, p.err
}

func (p *process) explain(failure error) error {
	message := failure.Error()
	for line := range strings.Lines(p.stderr.String()) {
		if kind, text, _ := strings.Cut(line, ": "); kind == "fatal" || kind == "error" {
			message = strings.TrimSpace(strings.ReplaceAll(text, p.cmd.Dir, "."))
			break
		}
	}
	if strings.Contains(p.stderr.String(), "safe.directory") {
		message += `; if you trust the folder, run git config --global --add safe.directory "$PWD" in it`
	}
	return errors.New("git says: " + message)
}

// Close ends the command if its output was not read to the end.
func (p *process) Close() error {
	if p.err == nil {
		p.err = fs.ErrClosed
		_, _, _ = p.cmd.Process.Kill(), p.out.Close(), p.cmd.Wait()
	}
	return nil
}

// each calls visit with every field of the output, without its terminator.
func (p *process) each(terminator byte, visit func(string)) error {
	reader := bufio.NewReaderSize(p, 64<<10)
	for {
		field, err := reader.ReadString(terminator)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		visit(field[:len(field)-1])
	}
}

// feed starts a command with lines on its standard input.
func (r *repository) feed(lines []string, args ...string) *process {
	cmd := r.command(args...)
	if len(lines) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	}
	return r.start(cmd)
}
