package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Claim is one query, and the place in a document where its results are printed.
type Claim struct {
	Line   int
	SQL    string            `yaml:"sql,required"`
	Under  []string          `yaml:"under"` // a path of nested headings, captions or labels
	Table  *Axes             `yaml:"table"`
	Text   []string          `yaml:"text"`
	JSON   *string           `yaml:"json"`
	Cells  Cells             `yaml:"cells"`
	Labels map[string]string `yaml:"labels"`
	Skip   []string          `yaml:"skip"`
	Within string            `yaml:"within"`
	// Units add to those of the configuration.
	Units map[string]float64 `yaml:"units"`
	// Partial lets the document print only some of the query's rows.
	Partial bool `yaml:"partial"`
}

// Axes names the query columns whose values label a table's rows and columns.
type Axes struct {
	Rows    []string `yaml:"rows"`
	Columns []string `yaml:"columns"`
}

// Cells gives the templates of a table's cells: one for all of them, or one for each header.
type Cells struct {
	All      string
	ByHeader map[string]string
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
	return validateUnits(c.Units)
}

// Accept records a figure that is known to disagree, or to have no data.
type Accept struct {
	Line    int
	File    string `yaml:"file,required"`
	Text    string `yaml:"text"`
	Pointer string `yaml:"pointer"`
	Reason  string `yaml:"reason,required"`
}

func (a *Accept) validate() error {
	if a.Text == "" && a.Pointer == "" {
		return errors.New("this entry of accept needs \"text\" (words of the document) or \"pointer\" (a place in JSON)")
	}
	return nil
}

func (c *Config) validate() error { return validateUnits(c.Units) }

func validateUnits(units map[string]float64) error {
	for _, unit := range slices.Sorted(maps.Keys(units)) {
		if scale := units[unit]; !(scale > 0) || math.IsInf(scale, 0) {
			return fmt.Errorf("units: %q must be a number above 0", unit)
		}
	}
	return nil
}
