package config

import (
	"errors"
	"fmt"
	"strings"
)

// StripRule says what strip does to the values at some JSON pointers; * is any key or index.
type StripRule struct {
	Line  int
	Files Globs    `yaml:"files,required"`
	Hash  []string `yaml:"hash"`
	Drop  []string `yaml:"drop"`
	Keep  []string `yaml:"keep"`
}

func (r *StripRule) validate() error {
	if len(r.Hash)+len(r.Drop)+len(r.Keep) == 0 {
		return errors.New("this entry of strip needs hash, drop or keep")
	}
	for _, pointers := range [][]string{r.Hash, r.Drop, r.Keep} {
		for _, pointer := range pointers {
			if !strings.HasPrefix(pointer, "/") {
				return fmt.Errorf("%q is not a JSON pointer; write it as /%s", pointer, strings.ReplaceAll(pointer, ".", "/"))
			}
		}
	}
	return nil
}
