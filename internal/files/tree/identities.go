package tree

import (
	"cmp"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Identities is what git knows of the people behind a folder.
type Identities struct {
	// Authors, Committers and Trailers hold each "Name <address>" once.
	Authors, Committers, Trailers []string
	Remotes                       []Remote
	// Versions are the files that were asked for, as commits have them.
	Versions []Version
	Shallow  bool
}

// Remote is one address of a remote repository.
type Remote struct{ Name, URL string }

// Version is the content that a file had in some commit.
type Version struct {
	Name string
	Text []byte
}

// Identities reads all commits of the repository that holds the folder, or else of those that lie in it:
// a submodule's authors are other people. It also gives the versions of some files at the top of either.
// After an error it holds what was read.
func (t *Tree) Identities(files []string) (Identities, error) {
	repos := t.repos
	if top := RepositoryTop(t.dir); top != "" && !t.verbatim {
		repos = []*repository{t.repositoryOf(".")}
	}
	var found Identities
	var errs []error
	for _, repo := range repos {
		if repo.borrowed != nil {
			errs = append(errs, repo.borrowed)
			continue
		}
		errs = append(errs, repo.readPeople(&found), repo.readRemotes(&found), repo.readVersions(&found, files))
		found.Shallow = found.Shallow || readSetting(filepath.Join(repo.commonDir, "shallow")) != ""
	}
	return found, cmp.Or(errs...)
}

func (r *repository) readPeople(found *Identities) error {
	seen := map[*[]string]map[string]bool{&found.Authors: {}, &found.Committers: {}, &found.Trailers: {}}
	add := func(list *[]string, person string) {
		if !seen[list][person] {
			seen[list][person], *list = true, append(*list, person)
		}
	}
	commits := r.run("rev-list", "--all", "--encoding=UTF-8", "--format=%an <%ae>%n%cn <%ce>%n%B%x00")
	return commits.each(0, func(record string) {
		_, record, _ = strings.Cut(strings.TrimPrefix(record, "\n"), "\n") // after the commit's id
		author, record, _ := strings.Cut(record, "\n")
		committer, message, _ := strings.Cut(record, "\n")
		add(&found.Authors, author)
		add(&found.Committers, committer)
		for line := range strings.Lines(message) {
			key, person, _ := strings.Cut(line, ":")
			switch strings.ToLower(strings.TrimSpace(key)) {
			case "co-authored-by", "signed-off-by", "co-developed-by":
				add(&found.Trailers, strings.TrimSpace(person))
			}
		}
	})
}

func (r *repository) readRemotes(found *Identities) error {
	return r.run("config", "--local", "--no-includes", "--list", "-z").each(0, func(setting string) {
		key, url, _ := strings.Cut(setting, "\n")
		name, isRemote := strings.CutPrefix(key, "remote.")
		if kind := path.Ext(name); isRemote && (kind == ".url" || kind == ".pushurl") {
			found.Remotes = append(found.Remotes, Remote{strings.TrimSuffix(name, kind), url})
		}
	})
}

func (r *repository) readVersions(found *Identities, files []string) error {
	const mostVersions, largest = 100, 1 << 20 // of each file, from the newest
	var paths []string
	for _, name := range files {
		paths = append(paths, name, path.Join(r.scope, name))
	}
	args := []string{"rev-list", "--all", "--objects", "--missing=allow-any", "--"}
	for _, name := range paths {
		args = append(args, ":(literal)"+name)
	}
	blobs := map[string][]string{}
	err := r.run(args...).each('\n', func(line string) {
		if id, name, _ := strings.Cut(line, " "); slices.Contains(paths, name) && len(blobs[name]) < mostVersions {
			blobs[name] = append(blobs[name], id)
		}
	})
	for _, name := range slices.Sorted(maps.Keys(blobs)) {
		for _, id := range blobs[name] {
			blob := r.run("cat-file", "blob", id)
			text, failure := io.ReadAll(io.LimitReader(blob, largest))
			_ = blob.Close()
			if failure == nil { // else it is a folder of that name, or a partial clone lacks it
				found.Versions = append(found.Versions, Version{path.Base(name), text})
			}
		}
	}
	return err
}
