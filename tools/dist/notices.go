package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// notices gathers the licences of Go and of every module in the binaries, which must travel with them.
func (t target) notices() ([]byte, error) {
	modules, listErr := t.goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\n{{end}}{{end}}", "./cmd/...")
	goroot, envErr := t.goTool("env", "GOROOT")
	if err := errors.Join(listErr, envErr); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines("The Go standard library\t" + goroot + modules))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if err := appendLicenses(&text, name, os.DirFS(dir)); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

func appendLicenses(text *bytes.Buffer, name string, module fs.FS) error {
	files, err := doublestar.Glob(module, "{licen[cs]e,copying,notice,unlicense}*", doublestar.WithCaseInsensitive(), doublestar.WithFilesOnly())
	if err != nil || len(files) == 0 {
		return errors.Join(fmt.Errorf("found no licence file in %s", name), err)
	}
	slices.Sort(files)
	for _, file := range files {
		license, err := fs.ReadFile(module, file)
		if err != nil {
			return err
		}
		fmt.Fprintf(text, "==== %s: %s ====\n\n%s\n\n", name, file, bytes.TrimSpace(license))
	}
	return nil
}
