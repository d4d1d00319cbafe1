package query

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// In these forms, each E stands for an expression and each T for a table.
var (
	expressionForms = []string{
		"(E + E)", "(E / E)", "(-E)", "(E > E)", "(E BETWEEN E AND E)", "(E = E)", "(E IS NOT E)", "(E IN (E, E))", "(NOT E)", "(E IN (E))", "((E, E) IN (SELECT E, E FROM T))",
		"(E OR E)", "(E IS TRUE)", "(E IS NULL)", "abs(E)", "max(E, E)", "coalesce(E, E)", "nullif(E, E)", "iif(E, E, E)",
		"CASE E WHEN E THEN E END", "CAST(E AS REAL)", "(SELECT max(E) FROM T)", "(E IN (SELECT E FROM T))",
		"(SELECT E FROM T ORDER BY 1 DESC)", "((E, E) = (E, E))",
	}
	tableForms = []string{
		"t", "d", "(SELECT E AS a, E AS b, ok FROM T)", "(SELECT a, b, ok FROM T UNION SELECT b, E, a FROM T)",
		"(SELECT * FROM T)", "(SELECT DISTINCT a, b, ok FROM T)", "(WITH c(a, b, ok) AS (SELECT E, a, E FROM T) SELECT * FROM c)",
		"(SELECT x.a, y.b, y.ok FROM T x JOIN T y ON x.a = y.b OR x.ok = y.a)",
	}
	statementForms = []string{
		"SELECT sum(E), min(E), count(DISTINCT E), accuracy(E, E) FROM T WHERE E",
		"SELECT 1.0 * (SELECT E AS x FROM T ORDER BY x LIMIT 1 OFFSET 1)",
		"SELECT count(*), avg(E) FROM T GROUP BY iif(1, E, 0) ORDER BY 1, 2",
		"SELECT rank() OVER (PARTITION BY E ORDER BY E) FROM T ORDER BY 1",
		"SELECT x + 0 FROM (SELECT E AS x FROM T UNION ALL SELECT E FROM T ORDER BY 1 LIMIT 3) ORDER BY 1",
	}
)

// fillIn draws what each letter of a form stands for.
func fillIn(r *rapid.T, form string, depth int) string {
	words := strings.SplitAfter(strings.NewReplacer("(", "( ", ")", " )", ",", " ,", "-E", "- E").Replace(form), " ")
	for i, word := range words {
		forms := map[string][]string{"E": {"a", "b", "ok", "1", "9.0", "NULL"}, "T": {"t", "d"}}
		if depth > 0 && rapid.Bool().Draw(r, "nest") {
			forms = map[string][]string{"E": expressionForms, "T": tableForms}
		}
		if choices := forms[strings.TrimSpace(word)]; choices != nil {
			words[i] = fillIn(r, rapid.SampledFrom(choices).Draw(r, "form"), depth-1) + " "
		}
	}
	return strings.Join(words, "")
}

func TestSpellingChangesNoAnswer(t *testing.T) {
	open := func(name, content string) *DB {
		return mustOpen(t, folder(name, content, "pubcheck.yaml", "data: {t: "+name+", d: {sql: 'SELECT b AS a, a AS b, ok FROM t'}}"))
	}
	plain := open("t.csv", "a,b,ok\n9,1,1\n10,9,0\n1,2.5,1\n9,10,\n")
	spelt := open("t.json", `[{"a":"9","b":"1.0","ok":"True"}, {"a":"10","b":9,"ok":"False"},
		{"a":"1","b":"2.50","ok":"TRUE"}, {"a":"9","b":"1e1"}]`)
	withoutPoints := strings.NewReplacer("-0.0", "0", ".0", "")
	rapid.Check(t, func(r *rapid.T) {
		sql := fillIn(r, rapid.SampledFrom(statementForms).Draw(r, "statement"), 2)
		want, got := answer(t, plain, sql), answer(t, spelt, sql)
		if strings.Contains(got, "are equal as numbers but not as text") { // as "1" and "TRUE" are
			return
		}
		if withoutPoints.Replace(got) != withoutPoints.Replace(want) || strings.HasPrefix(want, "error") {
			r.Fatalf("%s\n got %s\nwant %s", sql, got, want)
		}
	})
}
