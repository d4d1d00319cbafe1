package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

func (g *Globs) bind(node *Node, key string) error {
	if err := bindList(node, reflect.ValueOf(g).Elem(), key); err != nil {
		return err
	}
	for i, written := range *g {
		// People write results\*.csv on Windows, and /results as in .gitignore.
		pattern := written
		if !strings.ContainsAny(pattern, "/[]{}") {
			pattern = strings.ReplaceAll(pattern, `\`, "/")
		}
		pattern = path.Clean(strings.TrimPrefix(pattern, "/"))
		if !fs.ValidPath(pattern) || pattern == "." {
			return errorAt(node.Line, "%s: %q must name files inside the folder; ** is all of them", key, written)
		}
		if !doublestar.ValidatePattern(pattern) {
			return errorAt(node.Line, "%s: %q has an unclosed [ or {", key, written)
		}
		(*g)[i] = pattern
	}
	return nil
}

func (c *Config) validate() error {
	for _, unit := range slices.Sorted(maps.Keys(c.Units)) {
		if scale := c.Units[unit]; !(scale > 0) || math.IsInf(scale, 0) {
			return fmt.Errorf("units: %q must be a number above 0", unit)
		}
	}
	return nil
}

func (a *Allow) validate() error {
	if a.Check == "" && a.Rule == "" && a.Fingerprint == "" && len(a.Files) == 0 {
		return errors.New("this entry of allow would pass everything; give check, files or fingerprint")
	}
	return nil
}

func (a *Accept) validate() error {
	if a.Text == "" && a.Pointer == "" {
		return errors.New("this entry of accept needs \"text\" (words of the document) or \"pointer\" (a place in JSON)")
	}
	return nil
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

func (t *Table) validate() error {
	if (len(t.Files) == 0) == (t.SQL == "") {
		return errors.New("a table needs either files or sql")
	}
	return nil
}

func (c *Claim) validate() error {
	places := 0
	for _, given := range []bool{c.Table != nil, len(c.Text) > 0, c.JSON != nil} {
		if given {
			places++
		}
	}
	if places != 1 {
		return errors.New("a claim needs exactly one of table, text and json")
	}
	return nil
}
