package schema

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
)

// numberRules compare in float64 where that gives v5's exact answer. Rounding keeps order, so only
// equal floats leave doubt, and none if both numbers have at most 15 digits.
type numberRules struct {
	integer    bool
	bounds     []bound
	multipleOf *big.Rat
}

type bound struct {
	limit            float64
	upper, exclusive bool
	short            bool // the limit has at most 15 digits
}

const shortDigits = 15

func newNumberRules(s *jsonschema.Schema) numberRules {
	rules := numberRules{multipleOf: s.MultipleOf}
	rules.integer = slices.Contains(s.Types, "integer") && !slices.Contains(s.Types, "number")
	add := func(exact *big.Rat, upper, exclusive bool) {
		if exact == nil {
			return
		}
		limit, _ := exact.Float64()
		rounded, ok := new(big.Rat).SetString(strconv.FormatFloat(limit, 'e', shortDigits-1, 64))
		rules.bounds = append(rules.bounds, bound{limit, upper, exclusive, ok && rounded.Cmp(exact) == 0})
	}
	add(s.Minimum, false, false)
	add(s.ExclusiveMinimum, false, true)
	add(s.Maximum, true, false)
	add(s.ExclusiveMaximum, true, true)
	return rules
}

func (r *numberRules) check(number []byte) verdict {
	if (!r.integer && r.bounds == nil && r.multipleOf == nil) || r.clearlyWithin(number) {
		return yes
	}
	f := record.Float(number)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0) || len(number) > maxMagnitude:
		return unsure
	case r.integer && f != math.Trunc(f):
		return no
	case r.integer && !isShort(number) && bytes.ContainsAny(number, ".eE"):
		return unsure
	}
	for _, b := range r.bounds {
		switch {
		case f != b.limit && (f > b.limit) == b.upper:
			return no
		case f != b.limit:
		case !b.short || !isShort(number):
			return unsure
		case b.exclusive:
			return no
		}
	}
	if r.multipleOf == nil {
		return yes
	}
	exact, _ := new(big.Rat).SetString(string(bounded(number)))
	return holds(exact.Quo(exact, r.multipleOf).IsInt())
}

// clearlyWithin settles the usual long fraction, such as a probability, by its first digits.
func (r *numberRules) clearlyWithin(number []byte) bool {
	const head, margin = 8, 1e-3 // head holds at least four decimals
	if r.integer || r.multipleOf != nil || len(number) <= shortDigits || !slices.Contains(number[:4], '.') || hasLetter(number) {
		return false
	}
	f := record.Float(number[:head])
	return !slices.ContainsFunc(r.bounds, func(b bound) bool {
		return (b.upper && f > b.limit-margin) || (!b.upper && f < b.limit+margin)
	})
}

// isShort reports whether a number has at most 15 digits and no exponent.
func isShort(number []byte) bool { return len(number) <= shortDigits && !hasLetter(number) }

func hasLetter(number []byte) bool {
	return slices.ContainsFunc(number, func(c byte) bool { return c > '9' })
}
