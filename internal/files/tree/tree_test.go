//go:build unix

package tree

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// sandbox runs a shell script in a new folder, and returns the folder.
func sandbox(t *testing.T, script string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	cmd := exec.Command("sh", "-ec", `
		export GIT_AUTHOR_NAME=T GIT_AUTHOR_EMAIL=t@example.org GIT_COMMITTER_NAME=T GIT_COMMITTER_EMAIL=t@example.org
		put() { mkdir -p "$(dirname "$1")"; printf %s "${2-$1}" > "$1"; }
		save() { git add -A; git commit -qm "$1"; }
		init() { git init -q -b main --template= "$@"; }
		mkdir r; cd r
		`+script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return filepath.Join(dir, "r")
}

func opened(t *testing.T) func(*Tree, error) *Tree {
	return func(tree *Tree, err error) *Tree {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = tree.Close() })
		return tree
	}
}

// show gives a file's path, its content where that is something else, and a minus if it is excluded.
func show(t *testing.T, files []File) string {
	t.Helper()
	var shown []string
	for _, file := range files {
		content, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(content)
		if _ = content.Close(); err != nil || int64(len(data)) != file.Size {
			t.Fatalf("%s: %d of %d bytes, %v", file.Path, len(data), file.Size, err)
		}
		text := file.Path
		if file.Link != "" {
			text += "->" + file.Link
		} else if !strings.HasSuffix(string(data), file.Path) && !strings.HasSuffix(file.Path, "/"+string(data)) && !strings.Contains(file.Path, ".git") {
			text += fmt.Sprintf("=%.20s", strings.TrimSpace(string(data)))
		}
		if file.Excluded {
			text = "-" + text
		}
		shown = append(shown, text)
	}
	slices.Sort(shown)
	return strings.Join(shown, " ")
}

func expect(t *testing.T, tree *Tree, files []File, want string, remarks ...string) {
	t.Helper()
	if got := show(t, files); got != want {
		t.Errorf("files: %q\n want: %q", got, want)
	}
	said := fmt.Sprint(tree.Unread, tree.Notes)
	if len(tree.Unread)+len(tree.Notes) != len(remarks) || slices.ContainsFunc(remarks, func(r string) bool { return !strings.Contains(said, r) }) {
		t.Errorf("unread and notes: %s\nwant: %q", said, remarks)
	}
}

func TestOpen(t *testing.T) {
	for _, c := range []struct {
		name, script, dir, want string
		remarks                 []string
	}{
		{"plain folder", `put a; put d/b; put .gitignore a; put skip/c; ln -s . loop; ln -s /nowhere out; mkfifo pipe`,
			"", ".gitignore a d/b loop->. out->/nowhere", []string{"pipe a named pipe", "excluded: skip/"}},
		{"repository", `init; put a; put forced.log; put skip/tracked; save one; put .gitignore '*.log'; put new; put x.log; put skip/new`,
			"", "-skip/tracked .gitignore a forced.log new", []string{"git ignores them: x.log", "excluded: skip/new"}},
		{"deleted from the disk", `init; put a; put d/b; put e/c; save one; rm -r a d e; put f/c; ln -s f d; put e`,
			"", "-a -d/b -e/c d->f e f/c", nil},
		{"odd names", `init; put 'a b'; put "$(printf 'c\nd')"; save one; put '? "é'; put ':(top)*/x'`,
			"", ":(top)*/x ? \"é a b c\nd", nil},
		{"sub-folder", `init; put a; put '[s]/b'; put s/c; save one; put '[s]/d'`, "[s]", "b d", nil},
		{"untracked sub-folder", `init; put .gitignore '*.log'; put u/v/a; put u/v/b.log`, "u/v", "a", []string{"them: b.log"}},
		{"linked work tree", `init; put .gitignore x; save one; git worktree add -q ../w; put ../w/x`, "../w", ".gitignore", []string{"them: x"}},
		{"ignored folder", `init; put .gitignore out/; put out/v/a; put out/v/b; put out/v/skip/c; git add -f out/v/a out/v/skip`,
			"out/v", "-skip/c a b", []string{"excluded: skip/"}},
		{"folder that ignores itself", `init; put out/.gitignore '*'; put out/a; git add -f out/.gitignore`, "out", ".gitignore a", nil},
		{"unpacked release", `init; put .gitignore '*.log'; put v1/BLAKE3SUMS; put v1/a.log`, "v1", "BLAKE3SUMS a.log", nil},
		{"nested repository", `init; init n; put n/.gitignore x; put n/x; put n/a`, "", "n/.gitignore n/a", []string{"them: n/x"}},
		{"repository in a plain folder", `init n; put n/.gitignore x; put n/x`, "", "n/.gitignore n/x", nil},
		{"submodules", `init ../m; (cd ../m; put a; save one); init
			for m in here gone; do git -c protocol.file.allow=always submodule -q add ../m $m; done; save one; git submodule -q deinit gone`,
			"", ".gitmodules here/a", []string{"submodule gone is not checked out"}},
		{"damaged repository", `init; put .gitignore x; put x; put .git/index junk`, "", ".gitignore x", []string{"ignored ones too, since git says"}},
		{"bare repository in a clone", `init; init --bare b; rm b/config; put b/a`, "b", "HEAD=ref: refs/heads/main a", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := opened(t)(Open(filepath.Join(sandbox(t, c.script), c.dir), []string{"skip/**"}))
			expect(t, tree, tree.Files, c.want, c.remarks...)
		})
	}
}

func TestWithoutGitEveryFileIsListed(t *testing.T) {
	dir := sandbox(t, `init; put .gitignore x; put x; save one`)
	t.Setenv("PATH", "")
	tree := opened(t)(Open(dir, nil))
	expect(t, tree, slices.Concat(tree.Files, historyOf(t, tree)), ".gitignore x", "since git is not installed", "history could not be read")
}

func TestAnUnreadableFolderIsNamed(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root reads everything")
	}
	for _, start := range []string{"", "init;"} {
		dir := sandbox(t, start+`put a; mkdir shut; chmod 0 shut`)
		tree := opened(t)(Open(dir, nil))
		expect(t, tree, tree.Files, "a", "shut cannot list the folder: permission denied")
	}
}

func TestOfPaths(t *testing.T) {
	dir := sandbox(t, `init; put .gitignore '*.log'; put a.log; put d/b; put d/c.log; put e; put skip/f; put x.env; put .git/info/exclude x.env`)
	tree := opened(t)(OfPaths(dir, []string{"a.log", filepath.Join(dir, "d"), "./d/b", "skip/f"}, []string{"skip"}))
	expect(t, tree, tree.Files, "-skip/f a.log d/b", "them: d/c.log")
	expect(t, tree, tree.PrivateEnv(), "x.env", "them: d/c.log")
	if _, err := OfPaths(dir, []string{"../x"}, nil); err == nil || !strings.Contains(err.Error(), "outside") {
		t.Errorf("a path outside gives %v", err)
	}
}

func TestStagedAndPrivateEnv(t *testing.T) {
	dir := sandbox(t, `init; put .gitignore '.env*'; put a staged; ln -s a l; head -c 5000000 /dev/zero | tr '\0' x > big; git add -A
		put a later; put b; put .env; put .env.example; put u/.env.local; put u/x
		cp .git/index .git/next; GIT_INDEX_FILE=.git/next git rm -q --cached big`)
	tree := opened(t)(Staged(dir, nil))
	expect(t, tree, tree.Files, ".gitignore a=staged big=xxxxxxxxxxxxxxxxxxxx l->a")
	expect(t, tree, tree.PrivateEnv(), ".env u/.env.local")
	if data, err := fs.ReadFile(tree.FS(), "l"); string(data) != "staged" {
		t.Errorf("the link gives %q, %v", data, err)
	}
	t.Setenv("GIT_INDEX_FILE", ".git/next")
	tree = opened(t)(Staged(dir, nil))
	expect(t, tree, tree.Files, ".gitignore a=staged l->a")
}

func TestFS(t *testing.T) {
	dir := sandbox(t, `init; put .gitignore x; put x; put a/b; put a.c; put a/d/e; put gone; save one; rm gone`)
	if err := fstest.TestFS(opened(t)(Open(dir, nil)).FS(), "a/b", "a.c", "a/d/e"); err != nil {
		t.Error(err)
	}
	for name, target := range map[string]string{"folder": "a/d", "up": "../r/a.c", "loop": "loop", "absolute": filepath.Join(dir, "a.c")} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	shown := opened(t)(Open(dir, nil)).FS()
	for name, readable := range map[string]bool{"folder/e": true, "x": false, "gone": false, "up": false, "loop": false, "absolute": false} {
		if _, err := fs.ReadFile(shown, name); (err == nil) != readable {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func historyOf(t *testing.T, tree *Tree) (files []File) {
	t.Helper()
	tree.History(func(file File) { files = append(files, file) })
	return files
}

func TestHistory(t *testing.T) {
	const common = "(branch and tag names)=refs/heads/main"
	pointer := func(name, data string) string {
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(data)))
		return fmt.Sprintf(`printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n' > %s; object=.git/lfs/objects/%s/%s/%s;`,
			sum, len(data), name, sum[:2], sum[2:4], sum)
	}
	for _, c := range []struct {
		name, script, dir, want string
		remarks                 []string
	}{
		{"no commits", `init; put a`, "", "", nil},
		{"each blob once", `init; put a 1; put same; save one; put a 2; put b 1; save two; git rm -q b; git mv same moved; save three; put a 3`,
			"", common + " (commit message)=one (commit message)=three (commit message)=two a=1 a=2 b= same=", nil},
		{"made in a merge", `init; put a 1; save m; git checkout -qb side; put b; save m; git checkout -q main; put c; save m
			git merge -q --no-commit side; put a merged; save m; git branch -qd side; put a 1; save m`,
			"", common + strings.Repeat(" (commit message)=m", 5) + " a=merged", nil},
		{"tags", `init; put a; save m; git tag -am outer v1; git tag -am inner v2 $(echo loose | git hash-object -w --stdin)`,
			"", "(branch and tag names)=refs/heads/main\nrefs (commit message)=m (tag message)=inner (tag message)=outer (tagged file)=loose", nil},
		{"replaced commit", `init; put a old; save one; put a; save two; git replace --graft HEAD; put .git/info/grafts $(git rev-parse HEAD)`,
			"", "(branch and tag names)=refs/heads/main\nrefs (commit message)=one (commit message)=two (commit message)=two a=old", nil},
		{"sub-folder", `init; put s/a old; put b old2; save one; put b; save two; put s/a; save three`,
			"s", "(commit message)=one (commit message)=three a=old", []string{"part of a larger repository"}},
		{"nested", `init n; cd n; put a old; save one; put a`, "", "n/" + common + " n/(commit message)=one n/a=old", nil},
		{"shallow", `init; put a old; save one; put a; save two; git clone -q --depth 1 "file://$PWD" c; git -C c remote rm origin`,
			"c", common + " (commit message)=two", []string{"is shallow"}},
		{"partial", `init; git config uploadpack.allowFilter true; put a old; save one; put a; put b other; save two; put b; save three
			git clone -q --filter=blob:none "file://$PWD" c; put c/a edited`,
			"c", "(branch and tag names)=refs/heads/main\nrefs (commit message)=one (commit message)=three (commit message)=two a", []string{"{a in commit", "{b in commit"}},
		{"LFS", `init;` + pointer("a", "lost") + `save m;` + pointer("a", "fetched") + `put $object fetched; save m;` + pointer("a", "a") + `save m; put a`,
			"", common + strings.Repeat(" (commit message)=m", 3) + " a=fetched a=version https://git-", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := opened(t)(Open(filepath.Join(sandbox(t, c.script), c.dir), nil))
			expect(t, tree, historyOf(t, tree), c.want, c.remarks...)
		})
	}
}

func TestABlobNamesTheCommitThatBroughtIt(t *testing.T) {
	dir := sandbox(t, `init; put a old; save one; git rev-parse HEAD > ../first; put a; save two; put a old; save three; put a`)
	first, _ := os.ReadFile(filepath.Join(dir, "..", "first"))
	files := slices.DeleteFunc(historyOf(t, opened(t)(Open(dir, nil))), func(f File) bool { return f.Path != "a" || f.Size != 3 })
	if len(files) != 1 || files[0].Commit+"\n" != string(first) {
		t.Errorf("got %+v, want commit %s", files, first)
	}
}

func TestARepositoryRunsNoProgram(t *testing.T) {
	dir := sandbox(t, `init; put a old; put .gitattributes '* filter=x diff=x'; save one; put a; save two; touch a
		put ../elsewhere/other; put ../run "#!/bin/sh
		touch $PWD/../ran"; chmod +x ../run; run=$PWD/../run
		rm .git/objects/$(git rev-parse HEAD~:a | sed 's|..|&/|')
		for hook in post-index-change reference-transaction; do mkdir -p .git/hooks; cp $run .git/hooks/$hook; done
		for key in core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand diff.external diff.x.textconv diff.x.command \
			filter.x.clean filter.x.smudge filter.x.process gpg.program credential.helper remote.o.uploadpack; do git config $key $run; done
		git config log.showSignature true; git config protocol.allow always
		git config remote.o.url "ext::$run"; git config remote.o.promisor true; git config extensions.partialClone o
		git config core.worktree "$PWD/../elsewhere"`)
	for _, open := range []func(string, []string) (*Tree, error){Open, Staged} {
		tree := opened(t)(open(dir, nil))
		show(t, historyOf(t, tree))
		expect(t, tree, tree.Files, ".gitattributes a", "{a in commit")
	}
	if _, err := os.Stat(filepath.Join(dir, "..", "ran")); err == nil {
		t.Error("a program from the repository's configuration was run")
	}
}

func TestLargeBlobsAreThoseThatAPushWouldSend(t *testing.T) {
	tree := opened(t)(Open(sandbox(t, `init; big() { head -c $((5000000 + $2)) /dev/zero > $1; }
		big gone 1; big kept 2; put small; save one; git rm -q gone; save two
		big stashed 3; git stash -qu; big staged 4; git add staged; big untracked 5`), nil))
	historyOf(t, tree)
	var got []string
	for _, blob := range tree.LargeBlobs {
		got = append(got, fmt.Sprint(blob.Path, " ", blob.Size))
	}
	slices.Sort(got)
	if strings.Join(got, ", ") != "gone 5000001, kept 5000002, staged 5000004" {
		t.Errorf("got %q", got)
	}
}
