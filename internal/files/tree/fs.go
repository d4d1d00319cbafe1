package tree

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// FS shows the listed files and no others, so that nothing is computed from data that would not be
// published. Links are followed among them. When the user named parts of the folder, it shows all of it.
func (t *Tree) FS() fs.FS {
	if t.partial {
		return t.Root.FS()
	}
	packed := slices.DeleteFunc(slices.Clone(t.Files), func(file File) bool { return file.Excluded })
	return listing{&Tree{Files: packed}, t.missing()}
}

type listing struct {
	tree    *Tree
	missing []string
}

// Missing lists the files that git tracks and the disk lacks.
func (l listing) Missing() []string { return l.missing }

func (l listing) Open(name string) (fs.File, error) {
	file, err := l.resolve(name)
	if err != nil {
		return nil, err
	}
	about := info{path.Base(name), file}
	if file.Mode.IsDir() {
		return &folder{info: about, entries: l.children(file.Path)}, nil
	}
	content, err := file.Open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	if seekable, ok := content.(randomAccess); ok {
		return struct {
			randomAccess
			info
		}{seekable, about}, nil
	}
	return struct {
		io.ReadCloser
		info
	}{content, about}, nil
}

type randomAccess interface {
	io.ReadSeekCloser
	io.ReaderAt
}

func (l listing) Stat(name string) (fs.FileInfo, error) {
	file, err := l.resolve(name)
	if err != nil {
		return nil, err
	}
	return info{path.Base(name), file}, nil
}

// Resolve follows a path through the links among sorted files, to one of them or to a folder of theirs.
func Resolve(files []File, name string) (File, error) {
	return listing{tree: &Tree{Files: files}}.resolve(name)
}

// resolve finds the file or folder that a path leads to.
func (l listing) resolve(name string) (File, error) {
	const mostLinks = 40
	fail := func(err error) (File, error) { return File{}, &fs.PathError{Op: "open", Path: name, Err: err} }
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return fail(fs.ErrInvalid)
	}
	if file, found := l.tree.find(name); found && file.Link == "" {
		return file, nil
	}
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		at, rest = path.Join(at, rest[0]), rest[1:]
		file, found := l.tree.find(at)
		switch {
		case at == ".." || path.IsAbs(file.Link):
			return fail(errors.New("a link leads out of the folder"))
		case file.Link != "":
			links++
			if links > mostLinks {
				return fail(errors.New("links form a loop"))
			}
			at, rest = path.Dir(at), append(strings.Split(file.Link, "/"), rest...)
		case found && len(rest) == 0:
			return file, nil
		}
	}
	if at != "." && len(l.below(at)) == 0 {
		return fail(fs.ErrNotExist)
	}
	return File{Path: at, Mode: fs.ModeDir | 0o755}, nil
}

func (l listing) below(dir string) []File {
	if dir == "." {
		return l.tree.Files
	}
	first, _ := l.tree.search(dir + "/")
	end, _ := l.tree.search(dir + string('/'+1))
	return l.tree.Files[first:end]
}

func (l listing) children(dir string) []fs.DirEntry {
	var entries []fs.DirEntry
	prefix := strings.TrimPrefix(dir+"/", "./")
	for files := l.below(dir); len(files) > 0; {
		file, count := files[0], 1
		name, _, nested := strings.Cut(file.Path[len(prefix):], "/")
		if nested {
			file, count = File{Mode: fs.ModeDir | 0o755}, len(l.below(prefix+name))
		}
		entries, files = append(entries, fs.FileInfoToDirEntry(info{name, file})), files[count:]
	}
	return entries
}

type info struct {
	name string
	file File
}

func (i info) Stat() (fs.FileInfo, error) { return i, nil }
func (i info) Name() string               { return i.name }
func (i info) Size() int64                { return i.file.Size }
func (i info) Mode() fs.FileMode          { return i.file.Mode }
func (i info) IsDir() bool                { return i.file.Mode.IsDir() }
func (info) ModTime() time.Time           { return time.Time{} }
func (info) Sys() any                     { return nil }

type folder struct {
	info
	entries []fs.DirEntry
}

func (*folder) Close() error { return nil }

func (f *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.file.Path, Err: errors.New("is a folder")}
}

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	entries := f.entries[:n:n]
	f.entries = f.entries[n:]
	return entries, nil
}
