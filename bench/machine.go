package main

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// hardware describes this machine without naming it.
func hardware() string {
	model := "unknown processor"
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if match := regexp.MustCompile(`(?m)^model name\s*: (.+)$`).FindSubmatch(info); match != nil {
			model = string(match[1])
		}
	} else if brand, err := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output(); err == nil {
		model = strings.TrimSpace(string(brand))
	}
	return fmt.Sprintf("%s, %d cores, %s/%s", model, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
}

// version returns the tool's version number, or false if it is not installed.
func (t Tool) version(ctx context.Context, dir string) (string, bool) {
	programs := slices.Concat(t.Needs, t.Command[:1])
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return "", false
		}
	}
	command := t.Version
	if command == nil {
		command = []string{programs[0], "--version"}
	}
	ask := exec.CommandContext(ctx, command[0], command[1:]...)
	ask.Dir = dir
	answer, err := ask.Output()
	if err != nil && t.Version != nil {
		return "", false
	}
	if number := regexp.MustCompile(`\d+(\.\d+)+`).Find(answer); number != nil {
		return string(number), true
	}
	// A peer from go install knows its version only through the module that it was built from.
	if info, err := buildinfo.ReadFile(ask.Path); err == nil {
		return strings.TrimPrefix(info.Main.Version, "v"), true
	}
	return "unknown", true
}
