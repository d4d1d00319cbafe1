package query

import (
	"pubcheck/internal/config"
)

// maxVariants bounds the extra queries that one claim's mismatches may cost.
const maxVariants = 8

// Variant is a statement under a near convention, with the words that say which.
type Variant struct{ Hint, SQL string }

// relatives are the functions that people take for each other.
var relatives = [][2]string{
	{"stddev_pop", "stddev_samp"}, {"var_pop", "var_samp"}, {"wilson", "clopper_pearson"}, {"sem", "stddev_samp"},
	{"pearson", "spearman"}, {"pass_at_k", "pass_hat_k"}, {"avg", "median"},
}

// conventions are the last, optional arguments of functions. The position counts from 0.
var conventions = []struct {
	functions []string
	position  int
	choices   []string
}{
	{[]string{"percentile"}, 2, []string{"linear", "nearest-rank", "lower", "higher"}},
	{[]string{"precision", "recall", "f1"}, 2, []string{"macro", "micro", "weighted", "binary"}},
	{[]string{"fisher_p"}, 4, []string{"two-sided", "less", "greater"}},
	{[]string{"mcnemar_p"}, 2, []string{"exact", "chi2", "chi2-corrected"}},
	{[]string{"mann_whitney_p", "wilcoxon_p"}, 2, []string{"auto", "asymptotic"}},
	{[]string{"ece"}, 3, []string{"left", "right"}},
}

// Variants lists a statement, and the derived tables that it reads, with one function replaced by a
// related one or given another option.
func Variants(sql string, tables []config.Named[config.Table]) []Variant {
	sql = Inline(sql, tables)
	var variants []Variant
	add := func(hint, changed string) {
		if changed != sql && len(variants) < maxVariants {
			variants = append(variants, Variant{hint, changed})
		}
	}
	for _, pair := range relatives {
		add("with "+pair[1], renameCalls(sql, pair[0], pair[1]))
		add("with "+pair[0], renameCalls(sql, pair[1], pair[0]))
	}
	for _, option := range conventions {
		for _, choice := range option.choices {
			add("with the option '"+choice+"'", setOption(sql, option.functions, option.position, "'"+choice+"'"))
		}
	}
	return variants
}

// callsOf gives the indexes of the tokens that name a call of some functions, the last first.
func callsOf(tokens []token, functions ...string) []int {
	var found []int
	for i := len(tokens) - 2; i >= 0; i-- {
		if tokens[i].is(functions...) && tokens[i+1].is("(") {
			found = append(found, i)
		}
	}
	return found
}

// renameCalls also renames the two ends of an interval.
func renameCalls(sql, from, to string) string {
	tokens := tokenize(sql)
	for _, i := range callsOf(tokens, from, from+"_low", from+"_high") {
		sql = sql[:tokens[i].start] + to + sql[tokens[i].start+len(from):]
	}
	return sql
}

func setOption(sql string, functions []string, position int, option string) string {
	tokens := tokenize(sql)
	next := len(sql) // where the last change starts
	for _, i := range callsOf(tokens, functions...) {
		ends := argumentEnds(tokens[i+2:])
		if len(ends) == 0 || ends[len(ends)-1] > next {
			continue
		}
		added := ", " + option
		if len(ends) < position { // only ece has an option before its last
			added = ", 10" + added
		}
		next = ends[min(len(ends), position)-1]
		sql = sql[:next] + added + sql[ends[len(ends)-1]:]
	}
	return sql
}

// argumentEnds gives the offsets of a call's commas and of its closing bracket.
func argumentEnds(arguments []token) []int {
	var ends []int
	depth := 0
	for _, t := range arguments {
		switch {
		case t.is("("):
			depth++
		case t.is(")") && depth == 0:
			return append(ends, t.start)
		case t.is(")"):
			depth--
		case t.is(",") && depth == 0:
			ends = append(ends, t.start)
		}
	}
	return nil
}
