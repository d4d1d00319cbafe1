package tree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/transform"
)

// Restorable returns nil if git's index holds a listed file as the disk has it now, so that git restore
// would undo a change. Otherwise it says what to do.
func (t *Tree) Restorable(name string) error {
	file, _ := t.find(name)
	info, err := t.Root.Lstat(name)
	switch {
	case err != nil || file.deleted:
		return errors.New("git tracks it, but it is not on the disk; run git rm or git restore")
	case file.blob == "":
		return errors.New("git does not track it, so a change could not be undone; git add it, or use -o COPY")
	}
	file.Size = info.Size()
	if !hasContent(file, file.blob) && !hasContentWithCRLF(file) && !t.hasContentInLFS(file) {
		return errors.New("it has changes that git could not restore; git add it, or use -o COPY")
	}
	return nil
}

// hasContentWithCRLF knows a file whose line ends git converts.
func hasContentWithCRLF(file File) bool {
	open := file.Open
	file.Open = func() (io.ReadCloser, error) {
		stored, err := open()
		return struct {
			io.Reader
			io.Closer
		}{transform.NewReader(stored, toLF{}), stored}, err
	}
	content, err := file.Open()
	if err != nil {
		return false
	}
	defer func() { _ = content.Close() }()
	file.Size, err = io.Copy(io.Discard, content)
	return err == nil && hasContent(file, file.blob)
}

type toLF struct{ transform.NopResetter }

func (toLF) Transform(out, in []byte, atEOF bool) (written, read int, err error) {
	for ; read < len(in); read++ {
		isLast := read == len(in)-1
		switch {
		case in[read] == '\r' && isLast && !atEOF:
			return written, read, transform.ErrShortSrc
		case in[read] == '\r' && !isLast && in[read+1] == '\n':
		case written == len(out):
			return written, read, transform.ErrShortDst
		default:
			out[written] = in[read]
			written++
		}
	}
	return written, read, nil
}

func (t *Tree) hasContentInLFS(file File) bool {
	repo := t.repositoryOf(path.Dir(file.Path))
	if repo == nil || repo.borrowed != nil {
		return false
	}
	pointer, err := repo.objects.load(file.blob)
	if err != nil {
		return false
	}
	var stored File
	repo.followPointer(&stored, pointer)
	return stored.Open != nil && hashesTo(file, sha256.New(), stored.lfs)
}

// With returns the tree as it would be with other content in some of its files. It is not closed.
func (t *Tree) With(changed map[string]File) *Tree {
	view := *t
	view.Files, view.Unread, view.Notes = slices.Clone(t.Files), slices.Clone(t.Unread), slices.Clone(t.Notes)
	for i, file := range view.Files {
		if other, found := changed[file.Path]; found {
			view.Files[i].Size, view.Files[i].Open = other.Size, other.Open
		}
	}
	return &view
}

// Dir is the folder's absolute path, without links.
func (t *Tree) Dir() string { return t.dir }

// CloneNames lists the names that git clone would give the folder, one for each remote.
func (t *Tree) CloneNames() (names []string) {
	for _, repo := range t.repos {
		if repo.scope != "." || repo.mount != "." {
			continue
		}
		// Without a remote the command fails, and there is no name.
		_ = repo.run("config", "--local", "--get-regexp", `^remote\..*\.url$`).each('\n', func(line string) {
			url := strings.TrimSuffix(strings.TrimRight(line, "/"), ".git")
			names = append(names, url[strings.LastIndexAny(url, `/\: `)+1:])
		})
	}
	return names
}

// RequireAll adds to Unread what git tracks and a copy or an archive would lack, unless exclude covers it or
// it is among the sorted paths that were removed on purpose.
func (t *Tree) RequireAll(removed []string) {
	t.removed = removed
	for _, name := range t.Deleted() {
		t.unread(name, "git tracks it, but it is not on the disk; git restore brings it back, and git rm takes it out")
	}
	for _, name := range t.absent {
		t.Notes = slices.DeleteFunc(t.Notes, func(note string) bool { return note == fmt.Sprintf(absentNote, name) })
		t.unread(name, "the submodule is not checked out, so its files would be missing; "+
			"run git submodule update --init --recursive, or list it under exclude")
	}
}
