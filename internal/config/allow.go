package config

import (
	"errors"
)

// Allow lets the findings pass that match all of its fields.
type Allow struct {
	Line        int
	Check       string `yaml:"check"`
	Rule        string `yaml:"rule"`
	Files       Globs  `yaml:"files"`
	Fingerprint string `yaml:"fingerprint"`
	Commit      string `yaml:"commit"`
	Reason      string `yaml:"reason,required"`
}

func (a *Allow) validate() error {
	if a.Check == "" && a.Rule == "" && a.Fingerprint == "" && len(a.Files) == 0 {
		return errors.New("this entry of allow would pass everything; give check, files or fingerprint")
	}
	return nil
}
