package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// URLAtStart, as the url of a strip rule, says that each text starts with the URL of its page.
const URLAtStart = "start"

// StripRule says what strip does to the values at some JSON pointers; * is any key or index.
type StripRule struct {
	Line  int
	Files Globs    `yaml:"files,required"`
	Seal  []string `yaml:"seal"`
	Hash  []string `yaml:"hash"`
	Drop  []string `yaml:"drop"`
	Keep  []string `yaml:"keep"`
	// URL is a pointer to the address of a sealed text's page, or URLAtStart.
	URL string `yaml:"url"`
	// Public lists the fingerprints of what looks like a secret in a sealed text's links, but is on the page for all.
	Public []string `yaml:"public"`
	// When limits the rule to the places where each sibling key, or pointer, has one of these values.
	When map[string][]string `yaml:"when"`
}

func (r *StripRule) validate() error {
	pointers := slices.Concat(r.Seal, r.Hash, r.Drop, r.Keep)
	switch {
	case len(pointers) == 0:
		return errors.New("this entry of strip needs seal, hash, drop or keep")
	case len(r.Seal) > 0 && r.URL == "":
		return errors.New("seal needs url: a pointer such as /url, or start if each text starts with its URL")
	case len(r.Seal) == 0 && (r.URL != "" || r.Public != nil):
		return errors.New("url and public belong to seal, which this entry of strip lacks")
	case r.URL != "" && r.URL != URLAtStart:
		pointers = append(pointers, r.URL)
	}
	for _, pointer := range pointers {
		if !strings.HasPrefix(pointer, "/") {
			return fmt.Errorf("%q is not a JSON pointer; write it as /%s", pointer, strings.ReplaceAll(pointer, ".", "/"))
		}
	}
	for key, values := range r.When {
		if len(values) == 0 {
			return fmt.Errorf("when: %s needs a value", key)
		}
	}
	return nil
}
