package claim

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/number"
	"pubcheck/internal/verify/query"
)

// maxVariants bounds the extra queries that one claim's mismatches may cost.
const maxVariants = 8

// variant is a claim's query under a near convention.
type variant struct{ hint, sql string }

// addHints says which near convention, if any, would make each mismatched number agree.
func (c *check) addHints(tables []config.Named[config.Table], run func(sql string) (query.Result, error)) {
	var open []*Figure
	for i := range c.figures {
		if f := &c.figures[i]; f.Status == output.Mismatch && f.number != nil && f.number.Bound == 0 {
			open = append(open, f)
		}
	}
	hint := func(find func(*Figure) string) {
		open = slices.DeleteFunc(open, func(f *Figure) bool {
			text := find(f)
			if text != "" {
				f.Message += "; agrees " + text
			}
			return text != ""
		})
	}
	hint(c.boundHint)
	if hint(scaleHint); len(open) == 0 {
		return
	}
	for _, v := range variantsOf(query.Inline(c.claim.SQL, tables)) {
		if len(open) == 0 {
			return
		}
		other := &check{}
		var err error
		if other.result, err = run(v.sql); err != nil || len(other.result.Columns) != len(c.result.Columns) {
			continue
		}
		rows := map[string][]any{}
		for row, values := range other.result.Rows {
			rows[other.keyOf(row, c.keys)] = values
		}
		hint(func(f *Figure) string {
			if row := rows[c.keyOf(f.value.row, c.keys)]; row != nil {
				if value, ok := asFloat(row[f.value.column]); ok && f.number.Agrees(value, f.within) {
					return v.hint
				}
			}
			return ""
		})
	}
	hint(roundingHint)
}

func (c *check) boundHint(f *Figure) string {
	value, _ := asFloat(f.Computed)
	if bounded, ok := withBound(c.doc.Text, *f.number); ok && bounded.Agrees(value, f.within) {
		return "as a bound, if the template leaves the sign out"
	}
	return ""
}

// scaleHint tries the usual slips of unit and sign. Anything shrinks to a printed 0, so that gets none.
func scaleHint(f *Figure) string {
	value, _ := asFloat(f.Computed)
	for _, slip := range []struct {
		hint  string
		value float64
	}{
		{"times 100", value * 100}, {"divided by 100", value / 100},
		{"times 1000", value * 1000}, {"divided by 1000", value / 1000},
		{"divided by a million", value / 1e6}, {"divided by a billion", value / 1e9}, {"with the opposite sign", -value},
	} {
		if f.number.Value() != 0 && f.number.Agrees(slip.value, number.Tolerance{}) {
			return slip.hint
		}
	}
	return ""
}

// roundingHint is only for decimals: a count that is off by one was not rounded.
func roundingHint(f *Figure) string {
	value, _ := asFloat(f.Computed)
	printed := f.number.Value()
	switch cut := math.Abs(value) - math.Abs(printed); {
	case value != math.Trunc(value) && value*printed > 0 && cut > 0 && cut < f.number.Step()*0.999:
		return "when cut off instead of rounded"
	case value > 0 && value < 1 && f.number.Step() < 0.1 && f.number.Agrees(1-value, number.Tolerance{}):
		return "with 1 minus the value"
	}
	return ""
}

// variantsOf lists the query with one family of functions replaced, or given another option.
func variantsOf(sql string) []variant {
	var variants []variant
	for _, pair := range [][2]string{
		{"stddev_pop", "stddev_samp"}, {"var_pop", "var_samp"}, {"wilson", "clopper_pearson"}, {"sem", "stddev_samp"},
		{"pearson", "spearman"}, {"pass_at_k", "pass_hat_k"}, {"avg", "median"},
	} {
		for i, name := range pair {
			call := regexp.MustCompile(`(?i)\b` + name + `(_low|_high)?\s*\(`)
			if other := pair[1-i]; call.MatchString(sql) {
				variants = append(variants, variant{"with " + other, call.ReplaceAllString(sql, other+"${1}(")})
			}
		}
	}
	for _, option := range []struct {
		functions string
		position  int
		choices   []string
	}{
		{"percentile", 2, []string{"linear", "nearest-rank", "lower", "higher"}},
		{"precision|recall|f1", 2, []string{"macro", "micro", "weighted", "binary"}},
		{"fisher_p", 4, []string{"two-sided", "less", "greater"}},
		{"mcnemar_p", 2, []string{"exact", "chi2", "chi2-corrected"}},
		{"mann_whitney_p|wilcoxon_p", 2, []string{"auto", "asymptotic"}},
		{"ece", 3, []string{"left", "right"}},
	} {
		call := regexp.MustCompile(`(?i)\b(` + option.functions + `)\s*\(`)
		for _, choice := range option.choices {
			if changed := withArgument(sql, call, option.position, "'"+choice+"'"); changed != sql {
				variants = append(variants, variant{fmt.Sprintf("with the option '%s'", choice), changed})
			}
		}
	}
	return variants[:min(len(variants), maxVariants)]
}

// withArgument sets the last, optional argument of each call. Positions start at 0.
func withArgument(sql string, call *regexp.Regexp, position int, argument string) string {
	for _, found := range slices.Backward(call.FindAllStringIndex(sql, -1)) {
		ends := argumentEnds(sql, found[1])
		if len(ends) == 0 {
			continue
		}
		added := ", " + argument
		if len(ends) < position { // only ece has an option before its last
			added = ", 10" + added
		}
		sql = sql[:ends[min(len(ends), position)-1]] + added + sql[ends[len(ends)-1]:]
	}
	return sql
}

// argumentEnds gives the offsets of a call's commas and of its closing bracket.
func argumentEnds(sql string, at int) []int {
	var ends []int
	for depth := 0; at < len(sql); at++ {
		switch c := sql[at]; {
		case c == '\'' || c == '"':
			at += 1 + strings.IndexByte(sql[at+1:], c)
		case c == '(':
			depth++
		case c == ')' && depth == 0:
			return append(ends, at)
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			ends = append(ends, at)
		}
	}
	return nil
}
