package tree

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/files/ospath"
)

// IsEnvFile reports whether a file is named like those in which keys are kept: .env, .env.local,
// prod.env or .envrc. A template such as .env.example is not.
func IsEnvFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	variant, isVariant := strings.CutPrefix(base, ".env.")
	if !isVariant {
		return strings.HasSuffix(base, ".env") || strings.HasSuffix(base, ".envrc")
	}
	templates := []string{"example", "sample", "template", "tmpl", "tpl", "dist", "default", "schema"}
	words := strings.FieldsFunc(variant, func(r rune) bool { return strings.ContainsRune("._-0123456789", r) })
	return !slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(templates, strings.TrimSuffix(word, "s"))
	})
}

// PrivateEnv returns the .env files that are not published with the tree: those that git ignores or
// exclude covers, and those above its folder in its repository. Their values are known secrets.
func (t *Tree) PrivateEnv() []File {
	if t.verbatim {
		return nil
	}
	if t.partial {
		// The files that the user named may hold the values of a .env that they did not name.
		if repo := t.repositoryOf("."); repo != nil {
			_ = t.addIgnored(repo, ".") // without git, no file is ignored
		}
	}
	var files []File
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.ignored, t.excluded)))) {
		if strings.HasSuffix(name, "/") || !IsEnvFile(name) {
			continue
		}
		files = appendEnv(files, t.Root, name, File{Path: name, Open: t.opener(name)})
	}
	return append(files, envAbove(t.dir)...)
}

// EnvBelow returns the .env files anywhere in a folder, and those above it in its repository.
func EnvBelow(dir string) []File { return envFrom(dir, true) }

// EnvAround returns the .env files at the top of a folder, which need not exist, and those above it in its repository.
func EnvAround(dir string) []File { return envFrom(dir, false) }

func envFrom(dir string, below bool) []File {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil
	}
	absolute = ospath.Resolve(absolute)
	return append(envIn(absolute, filepath.ToSlash(dir), below), envAbove(absolute)...)
}

// envAbove returns the .env files of the folders from dir's parent up to the top of its repository.
func envAbove(dir string) []File {
	var files []File
	top := RepositoryTop(dir)
	for way := ".."; top != "" && dir != top; way += "/.." {
		dir = filepath.Dir(dir)
		files = append(files, envIn(dir, way, false)...)
	}
	return files
}

// envIn returns the .env files of one folder, with paths that start with way.
func envIn(dir, way string, below bool) (files []File) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = root.Close() }()
	Walk(root, ".", func(name string, _ fs.FileInfo, err error) bool {
		if err != nil || !IsEnvFile(name) {
			return below && path.Base(name) != ".git"
		}
		open := func() (io.ReadCloser, error) { return openIn(dir, name) }
		files = appendEnv(files, root, name, File{Path: path.Join(way, name), Open: open})
		return false
	})
	return files
}

// appendEnv adds a file if it is a regular one, or a link to one below root. A link that leads out is added
// without Open, so that it can be named.
func appendEnv(files []File, root *os.Root, name string, file File) []File {
	info, err := root.Stat(name)
	switch {
	case err == nil && info.Mode().IsRegular():
		file.Size, file.Mode = info.Size(), info.Mode()
		return append(files, file)
	case err != nil && !isMissing(err):
		return append(files, File{Path: file.Path, Mode: fs.ModeSymlink})
	}
	return files
}

// openIn opens a file that must lie in a folder.
func openIn(dir, name string) (io.ReadCloser, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, ospath.Cause(err)
	}
	defer func() { _ = root.Close() }()
	return openRegular(root, name)
}
