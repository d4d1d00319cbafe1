package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/text/suggest"
)

// Selection holds the name of every check, and whether it is to run.
type Selection map[string]bool

// Select applies --only and --skip, which are lists of names that may themselves hold commas.
func Select(checks []Check, only, skip []string) (Selection, error) {
	selection := Selection{}
	for _, check := range checks {
		for _, rule := range check.Rules {
			selection[rule.Check] = len(only) == 0
		}
	}
	if err := errors.Join(selection.set(only, true), selection.set(skip, false)); err != nil {
		return nil, err
	}
	if len(selection.names(true)) == 0 {
		return nil, errors.New("--only and --skip leave no check to run")
	}
	return selection, nil
}

func (s Selection) set(lists []string, selected bool) error {
	names := strings.ReplaceAll(strings.ToLower(strings.Join(lists, " ")), ",", " ")
	for name := range strings.FieldsSeq(names) {
		if err := s.knows(name); err != nil {
			return err
		}
		s[name] = selected
	}
	return nil
}

func (s Selection) knows(name string) error {
	if _, known := s[name]; known {
		return nil
	}
	all := slices.Sorted(slices.Values(append(s.names(true), s.names(false)...)))
	return fmt.Errorf("unknown check %q%s The checks are %s", name, suggest.Hint(name, all), strings.Join(all, ", "))
}

func (s Selection) names(selected bool) []string {
	var names []string
	for name, value := range s {
		if value == selected {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s Selection) notes() []string {
	if skipped := s.names(false); len(skipped) > 0 {
		return []string{"Checks that were not run: " + strings.Join(skipped, ", ") + "."}
	}
	return nil
}
