package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// module is a library in the binaries.
type module struct {
	path, version string
	files         fs.FS
	packages      []string // the folders of those that are linked
}

// notices gathers the licences of Go and of every module in the binaries, which must travel with them.
func (t target) notices() ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Version}}\t{{.Dir}}\t{{$.Dir}}\n{{end}}{{end}}"
	listing, listErr := t.goTool("list", "-deps", "-f", format, "./cmd/...")
	goroot, envErr := t.goTool("env", "GOROOT")
	if err := errors.Join(listErr, envErr); err != nil {
		return nil, err
	}
	const standard = "The Go standard library"
	modules := map[string]*module{standard: {path: standard, files: os.DirFS(strings.TrimSpace(goroot))}}
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 4 {
			continue
		}
		name, version, root, dir := fields[0], fields[1], fields[2], fields[3]
		if modules[name] == nil {
			modules[name] = &module{path: name, version: version, files: os.DirFS(root)}
		}
		modules[name].packages = append(modules[name].packages, path.Clean("./"+filepath.ToSlash(dir[len(root):])))
	}
	var text bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		if err := modules[name].appendLicenses(&text); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

var licenseName = regexp.MustCompile(`(?i)licen[cs]e|^(copying|copyright|notice|patents)`)

// licenseFiles lists those at the module's root, in its linked packages and in the folders between.
func (m *module) licenseFiles() ([]string, error) {
	folders := map[string]bool{".": true}
	for _, dir := range m.packages {
		for ; !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	var files []string
	err := fs.WalkDir(m.files, ".", func(name string, entry fs.DirEntry, err error) error {
		// All that lies in a folder such as THIRD_PARTY_LICENSES counts.
		isLicense := slices.ContainsFunc(strings.Split(name, "/"), licenseName.MatchString)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !folders[name] && !isLicense:
			return fs.SkipDir
		case !entry.IsDir() && isLicense && path.Ext(name) != ".go":
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

func (m *module) appendLicenses(text *bytes.Buffer) error {
	title := strings.TrimSpace(m.path + " " + m.version)
	files, err := m.licenseFiles()
	if err != nil || len(files) == 0 {
		return errors.Join(fmt.Errorf("found no licence file in %s", title), err)
	}
	for _, file := range files {
		license, err := fs.ReadFile(m.files, file)
		if err != nil {
			return err
		}
		fmt.Fprintf(text, "==== %s: %s ====\n\n", title, file)
		// The MPL asks whoever passes on a program to say how its source can be had.
		if bytes.Contains(license, []byte("Mozilla Public License")) {
			fmt.Fprintf(text, "This library is used unchanged. Its source code is available under the licence below, at\n"+
				"https://%s and with: go mod download %s@%s\n\n", m.path, m.path, m.version)
		}
		fmt.Fprintf(text, "%s\n\n", bytes.TrimSpace(license))
	}
	return nil
}
