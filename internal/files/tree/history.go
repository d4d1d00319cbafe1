package tree

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/output"
)

// The paths of what history holds besides files.
const (
	CommitMessage = "(commit message)"
	TagMessage    = "(tag message)"
	RefNames      = "(branch and tag names)"
)

// History visits everything that the refs, stashes and index of the tree's repositories reach and Files do not
// show: each blob once with the commit that brought it, each former name (as an empty file), and the
// messages of commits and tags. The Files stay valid until Close. What git cannot give is added to
// Unread, so read that and Notes afterwards.
func (t *Tree) History(visit func(File)) { t.visitGit("history", (*history).all, visit) }

// Index is History for the index alone, which is what the next commit publishes.
func (t *Tree) Index(visit func(File)) { t.visitGit("index", (*history).index, visit) }

func (t *Tree) visitGit(what string, find func(*history) error, visit func(File)) {
	for _, repo := range t.repos {
		h := history{Tree: t, repo: repo, visit: visit, blobs: map[string]bool{}, names: map[string]bool{}}
		if err := h.read(find); err != nil {
			t.unread(path.Join(repo.mount, ".git"), fmt.Sprintf("the %s could not be read in full: %v", what, err))
		}
	}
}

// history is one pass over one repository.
type history struct {
	*Tree
	repo         *repository
	visit        func(File)
	blobs, names map[string]bool // those already met
	current      map[string]File // the listed files, by their blob in the index
	pending      []entry
	stashed      map[string]bool // the commits that only a stash reaches
}

// read visits the blobs that find meets.
func (h *history) read(find func(*history) error) error {
	if err := cmp.Or(h.repo.refusal, h.repo.borrowed); err != nil {
		return err
	}
	h.current = map[string]File{}
	for _, file := range h.Files {
		h.current[file.blob] = file
	}
	err := find(h)
	// Packs store old versions as differences from new ones, so git is fastest going backwards.
	slices.Reverse(h.pending)
	h.eachBlob(h.repo, h.pending, func(file File) {
		if file.lfs == "" {
			h.measured(file.Path, file.Commit, file.Size)
		}
		if listed, found := h.current[file.blob]; !found || file.lfs == "" || !hashesTo(listed, sha256.New(), file.lfs) {
			h.visit(file)
		}
	})
	return err
}

func (h *history) all() error {
	if readSetting(filepath.Join(h.repo.commonDir, "shallow")) != "" {
		h.unread(path.Join(h.repo.mount, ".git"),
			"the clone is shallow, so older commits were not examined; run git fetch --unshallow")
	}
	err := h.commits(nil, "--exclude="+stashRef, "--all")
	if h.repo.scope != "." {
		h.note("The folder is part of a larger repository. Only its own history was examined.")
	} else if err == nil {
		err = h.refs()
	}
	if err == nil {
		err = h.index()
	}
	if err == nil {
		err = h.stashes()
	}
	return err
}

const stashRef = "refs/stash"

// stashes visits every stash. Only the latest is a ref; the others are in its log.
func (h *history) stashes() error {
	var stashes []string
	err := h.repo.run("rev-list", "--walk-reflogs", "--ignore-missing", stashRef).each('\n', func(id string) {
		stashes = append(stashes, id)
	})
	if err != nil || len(stashes) == 0 {
		return err
	}
	h.stashed = map[string]bool{}
	return h.commits(stashes, "--stdin", "--not", "--exclude="+stashRef, "--all")
}

// index finds what is staged, since the next commit publishes it whatever the disk holds.
func (h *history) index() error {
	entries, err := h.repo.entries(h.repo.listFiles(h.repo.mount, "--cached", "--stage", "-t"))
	for _, e := range entries {
		if !h.blobs[e.id] {
			e.commit = output.Index
			h.found(e)
		}
	}
	return err
}

// measured records a large blob that a push would send.
func (h *history) measured(name, commit string, size int64) {
	if size > largestLoadedBlob && !h.stashed[commit] {
		h.LargeBlobs = append(h.LargeBlobs, File{Path: name, Commit: commit, Size: size})
	}
}

// commits visits the messages and the files of the commits that rev-list gives for some input and arguments.
func (h *history) commits(input []string, revisions ...string) error {
	var commits []string // parents before children
	args := []string{"rev-list", "--full-history", "--date-order", "--reverse", "--encoding=UTF-8", "--format=%B%x00"}
	err := h.repo.feed(input, slices.Concat(args, revisions, within(h.repo.scope))...).each(0, func(record string) {
		header, message, _ := strings.Cut(strings.TrimPrefix(record, "\n"), "\n")
		commit := strings.TrimPrefix(header, "commit ")
		commits = append(commits, commit)
		if h.stashed != nil {
			h.stashed[commit] = true
		}
		h.text(CommitMessage, commit, message)
	})
	if err != nil {
		return err
	}
	return h.changes(commits)
}

func (h *history) text(name, commit, text string) {
	h.visit(File{
		Path: path.Join(h.repo.mount, name), Size: int64(len(text)), Mode: 0o644, Commit: commit,
		Open: openBytes([]byte(text)),
	})
}

// changes finds what each commit holds that none of its parents does. The fields are a commit's id,
// then for each file ":MODE... ID... STATUS" with a colon for each parent, and its name.
func (h *history) changes(commits []string) error {
	var commit, change string
	args := []string{
		"diff-tree", "--stdin", "-z", "-r", "-c", "--root", "--raw", "--no-abbrev", "--no-renames",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules",
	}
	return h.repo.feed(commits, append(args, within(h.repo.scope)...)...).each(0, func(field string) {
		switch {
		case change != "":
			fields := strings.Fields(change)
			mode, id := fields[len(fields)/2-1], fields[len(fields)-2]
			h.found(entry{name: h.repo.treePath(field), mode: mode, id: id, commit: commit})
			change = ""
		case strings.HasPrefix(field, ":"):
			change = field
		default:
			commit = field
		}
	})
}

func (h *history) found(e entry) {
	if e.mode == modeSubmodule || strings.Trim(e.id, "0") == "" {
		return
	}
	known := h.blobs[e.id] || hasContent(h.current[e.id], e.id)
	if current := h.current[e.id]; known && !h.blobs[e.id] && current.lfs == "" {
		h.measured(e.name, e.commit, current.Size)
	}
	if !known {
		h.pending = append(h.pending, e)
	} else if _, listed := h.find(e.name); !listed && !h.names[e.name] {
		h.visit(File{Path: e.name, Mode: 0o644, Commit: e.commit, Open: openBytes(nil)})
	}
	h.blobs[e.id], h.names[e.name] = true, true
}

// hasContent reports whether a listed file is the blob. Asking git could run a clean filter.
func hasContent(file File, id string) bool {
	if file.Open == nil || file.stored {
		return file.stored
	}
	digest := sha1.New()
	if len(id) == 2*sha256.Size {
		digest = sha256.New()
	}
	_, _ = fmt.Fprintf(digest, "blob %d\x00%s", file.Size+int64(len(file.Link)), file.Link)
	return hashesTo(file, digest, id)
}

func hashesTo(file File, digest hash.Hash, want string) bool {
	content, err := file.Open()
	if err != nil {
		return false
	}
	defer func() { _ = content.Close() }()
	_, err = io.CopyBuffer(digest, struct{ io.Reader }{content}, make([]byte, min(file.Size+1, 64<<10)))
	return err == nil && hex.EncodeToString(digest.Sum(nil)) == want
}

// refs visits the names of all refs, and what they reach other than through a commit.
func (h *history) refs() error {
	var names strings.Builder
	var last string
	var targets []string
	err := h.repo.run("for-each-ref", "--format=%(objectname) %(objecttype) %(refname)").each('\n', func(line string) {
		fields := strings.SplitN(line, " ", 3)
		last = fields[0]
		names.WriteString(fields[2] + "\n")
		if fields[1] != "commit" {
			targets = append(targets, fields[0]+" "+fields[1])
		}
	})
	if last != "" {
		h.text(RefNames, last, names.String())
	}
	for _, target := range targets {
		if id, kind, _ := strings.Cut(target, " "); err == nil {
			err = h.object(id, kind, id)
		}
	}
	return err
}

// object follows a tag, which may point at another tag, a tree or a blob.
func (h *history) object(id, kind, tag string) error {
	switch kind {
	case "blob":
		h.found(entry{name: path.Join(h.repo.mount, "(tagged file)"), id: id, commit: tag})
	case "tree":
		return h.repo.run("ls-tree", "-r", "-z", id).each(0, func(line string) {
			about, name, _ := strings.Cut(line, "\t")
			fields := strings.Fields(about)
			h.found(entry{name: h.repo.treePath(name), mode: fields[0], id: fields[2], commit: tag})
		})
	case "tag":
		if h.blobs[id] {
			return nil
		}
		h.blobs[id] = true
		data, err := h.repo.objects.load(id)
		if err != nil {
			return err
		}
		header, message, _ := strings.Cut(string(data), "\n\n")
		h.text(TagMessage, id, message)
		var target, targetKind string
		if _, err := fmt.Sscanf(header, "object %s\ntype %s\n", &target, &targetKind); err != nil {
			return fmt.Errorf("the tag %.12s is damaged", id)
		}
		return h.object(target, targetKind, id)
	}
	return nil
}
