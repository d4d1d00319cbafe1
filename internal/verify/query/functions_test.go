package query

import "testing"

const scored = "WITH t(y, p, doc) AS (VALUES (1, 0.9, 'a'), (0, 0.8, 'b'), (1, 0.8, 'c'), (0, 0.1, 'd'), (NULL, 0.5, 'e'), (1, NULL, 'f')) "

func TestFunctions(t *testing.T) {
	expect(t, mustOpen(t, folder("pubcheck.yaml", "units: {us: 0.001}")),
		scored+"SELECT roc_auc(y, p), average_precision(y, p), brier(y, p), ece(y, p, 2) FROM t", "0.875 0.833333 0.175 0.15",
		scored+"SELECT accuracy(y, p > 0.5), precision(y, p > 0.5), recall(y, p > 0.5), f1(y, p > 0.5, 'macro') FROM t", "0.75 0.666667 1.0 0.733333",
		scored+"SELECT ap_at(y, p, NULL, doc), rr_at(y, p, 1, doc), precision_at(y, p, 10, doc), recall_at(y, p, 2, doc) FROM t", "0.666667 1.0 0.2 0.666667",
		scored+"SELECT roc_auc(y, p), median(p), sum(p), total(p) FROM t WHERE 0", "NULL NULL NULL 0.0",
		scored+"SELECT roc_auc(y, p), stddev_samp(y) FROM t WHERE doc = 'a'", "NULL NULL",
		scored+"SELECT median(p) OVER (ROWS 1 PRECEDING), sum(y) OVER (ROWS 1 PRECEDING) FROM t", "0.9 1 | 0.85 1 | 0.8 1 | 0.45 1 | 0.3 0 | 0.5 1",
		scored+"SELECT DISTINCT percentile(p, 100) OVER (), avg(y) OVER () FROM t", "0.9 0.6",
		scored+"SELECT sum(DISTINCT y), median(DISTINCT p), avg(p) FILTER (WHERE y) FROM t", "1 0.65 0.85",
		"SELECT accuracy(column1, column2) FROM (VALUES (2, '2'), (2.0, 2), (7, '007'), ('a', 'a'))", "0.75",
		"SELECT sum(column1), avg(column1) FROM (VALUES ('1'), (2))", "3 1.5",
		"SELECT wilson_low(0, 5), wilson_high(5, 5), wilson_low(NULL, 5), fisher_p(3, 0, 0, 3), mcnemar_p(0, 3), pass_at_k(4, 1, 2)", "0.0 1.0 NULL 0.1 0.25 0.5",
		"SELECT number('75.5us'), number('12%'), number('soon'), number(3), number(NULL)", "0.0755 0.12 NULL 3 NULL",
		`SELECT 'q12' REGEXP '^q\d+$', regexp('^x', 'q'), NULL REGEXP 'a'`, "1 0 NULL",
	)
}

func TestInvalidArgumentsAreErrors(t *testing.T) {
	expect(t, mustOpen(t, folder()),
		"SELECT roc_auc(2, 0.5)", `error: roc_auc: y must be 0 or 1, not "2"`,
		"SELECT brier(1, 1.5)", "error: p must be from 0 to 1",
		"SELECT f1('yes', 'no')", "error: 'macro'",
		"SELECT f1(1, 1, 'mean')", "error: average must be one of 'binary', 'macro', 'micro', 'weighted'",
		"SELECT percentile(1, 101)", "error: p must be from 0 to 100",
		"SELECT median('fast')", `error: "fast" is not a number`,
		"SELECT sum('yes')", `error: "yes" is not a number`,
		"SELECT sum(column1) FROM (VALUES (9223372036854775807), (1))", "error: overflow",
		"SELECT t_low(1, 95)", "error: such as 0.95",
		"SELECT wilson_low(6, 5)", "error: k is 6, which is more than n, 5",
		"SELECT wilson_low(1, 5, 95)", "error: such as 0.95",
		"SELECT fisher_p(1, 2, 3, -4)", "error: d must be a whole number",
		"SELECT pass_at_k(3, 4, 1)", "error: more than n",
		"SELECT precision_at(1, 1, NULL, 'a')", "error: not NULL",
		"SELECT 'a' REGEXP '('", "error: regexp: ",
		scored+"SELECT percentile(p, 100 * p) FROM t", "error: p must be the same in every row",
		scored+"SELECT ap_at(y, p, 5, 'a') FROM t", `error: doc "a" is repeated`,
	)
}
