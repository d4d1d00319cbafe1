package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/files/glob"
)

// Allow lets the findings pass that match all of its fields. A list matches if any of its items does.
type Allow struct {
	Line         int
	Check        string   `yaml:"check"`
	Rule         string   `yaml:"rule"`
	Files        Globs    `yaml:"files"`
	Values       []string `yaml:"value"` // patterns for an address, a login or a path
	Fingerprints []string `yaml:"fingerprint"`
	Commit       string   `yaml:"commit"`
	History      bool     `yaml:"history"` // only findings in git's history
	Reason       string   `yaml:"reason,required"`
}

func (a *Allow) validate() error {
	a.Fingerprints = slices.DeleteFunc(a.Fingerprints, func(fingerprint string) bool { return fingerprint == "" })
	if a.Check == "" && a.Rule == "" && len(a.Fingerprints)+len(a.Files)+len(a.Values) == 0 {
		return errors.New("this entry of allow would pass everything; give check, files, value or fingerprint")
	}
	if len(a.Values) > 0 && !slices.Contains([]string{"", "email", "path"}, a.Check) {
		return fmt.Errorf("value is for the checks email and path; allow a finding of %s by its fingerprint", a.Check)
	}
	for _, pattern := range a.Values {
		if strings.TrimSpace(pattern) == "" {
			return errors.New(`value is empty; give a pattern such as "*@example.org"`)
		}
		if err := glob.Check(strings.ReplaceAll(pattern, `\`, "/")); err != nil {
			return fmt.Errorf("value: %w", err)
		}
	}
	return nil
}
