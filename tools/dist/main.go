// Dist builds the release archives and their checksums. From the repository's root:
//
//	go run ./tools/dist [-version 1.2.3] [-targets linux/amd64,windows/amd64] [-out dist]
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"pubcheck/internal/cli"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/files/tree"
)

func main() {
	version := flag.String("version", cli.Version, "what --version prints; a leading v is dropped")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64",
		"the systems to build for")
	out := flag.String("out", "dist", "the folder for the archives and SHA256SUMS")
	flag.Parse()
	if err := run(strings.TrimPrefix(*version, "v"), strings.Split(*targets, ","), *out); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(version string, targets []string, out string) error {
	if !regexp.MustCompile(`^[0-9][\w.+-]*$`).MatchString(version) {
		return fmt.Errorf("%q is not a version such as 1.2.3", version)
	}
	if _, err := os.Stat(filepath.Join("cmd", "pubcheck")); err != nil {
		return errors.New("start this in the repository's root")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, name := range targets {
		system, architecture, ok := strings.Cut(name, "/")
		if !ok {
			return fmt.Errorf("%q is not a target such as linux/amd64", name)
		}
		t := target{system, architecture}
		archive := t.archiveName(version)
		if err := t.build(version, filepath.Join(out, archive)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		data, err := os.ReadFile(filepath.Join(out, archive))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), archive)
		fmt.Println(filepath.Join(out, archive))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

type target struct{ system, architecture string }

func (t target) archiveName(version string) string {
	extension := ".tar.gz"
	if t.system == "windows" {
		extension = ".zip"
	}
	return "pubcheck-" + version + "-" + t.system + "-" + t.architecture + extension
}

// goTool runs the go command for this target, and returns what it prints.
func (t target) goTool(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.architecture)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	return string(printed), err
}

func (t target) build(version, archive string) (err error) {
	stage, err := os.MkdirTemp("", "pubcheck-dist-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	// Without paths and git's state, the same source and Go version give the same bytes.
	flags := "-s -w -X pubcheck/internal/cli.Version=" + version
	_, err = t.goTool("build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", stage, "./cmd/...")
	if err != nil {
		return err
	}
	suffix := map[string]string{"windows": ".exe"}[t.system]
	// A plain strip on PATH would hide that of binutils, and break C builds.
	for _, name := range []string{"strip" + suffix, "verify" + suffix} {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(stage, "pubcheck-"+name)); err != nil {
			return err
		}
	}
	license, licenseErr := os.ReadFile("LICENSE")
	notices, noticesErr := t.notices()
	if err := errors.Join(licenseErr, noticesErr,
		os.WriteFile(filepath.Join(stage, "LICENSE"), license, 0o644),
		os.WriteFile(filepath.Join(stage, "THIRD-PARTY-NOTICES.txt"), notices, 0o644),
	); err != nil {
		return err
	}
	return packFolder(stage, archive)
}

func packFolder(dir, archive string) error {
	folder, err := tree.OpenUnpacked(dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	_, err = pack.Write(context.Background(), archive, folder.Files, pack.Sums(folder.Files))
	return err
}
