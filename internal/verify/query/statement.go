package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
)

// realDivision replaces "/". It is spelt as nobody would, so that it can be taken out of column names again.
const realDivision = "*1.00e0/"

// statement is one SELECT, ready for SQLite.
type statement struct {
	sql        string
	names      []string // every word and quoted name, in lower case: the columns that it may read
	allColumns bool     // it returns or joins on columns without naming them
}

var errNotSelect = errors.New("only a SELECT is allowed")

// parse checks what can be checked without tables, and makes every division real.
func parse(sql string) (statement, error) {
	if len(sql) > maxStatementBytes {
		return statement{}, fmt.Errorf("the query is longer than the limit of %d MiB", maxStatementBytes>>20)
	}
	if strings.ContainsRune(sql, 0) {
		return statement{}, errors.New("the query holds a NUL character")
	}
	tokens := tokenize(sql)
	for len(tokens) > 0 && tokens[len(tokens)-1].text == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return statement{}, errors.New("the query is empty; write a SELECT")
	}
	if !tokens[0].is("select", "with", "values") {
		return statement{}, fmt.Errorf("%w, and this starts with %s", errNotSelect, record.Quote(tokens[0].text))
	}

	var parsed statement
	var text strings.Builder
	var calls []token // what stands before each open parenthesis
	copied := 0
	for i, t := range tokens {
		before := tokens[max(i-1, 0)]
		if len(calls) > 0 && readsClock(calls[len(calls)-1], tokens[:i], t) {
			return statement{}, errors.New("the clock and the time zone differ between runs; write the date into the query")
		}
		switch {
		case t.text == ";":
			return statement{}, fmt.Errorf("%w, and only one: there is more after the semicolon", errNotSelect)
		case t.is("insert", "update", "delete", "into"):
			return statement{}, fmt.Errorf(`%w; if %s is a name, put it in double quotes`, errNotSelect, t.text)
		case t.text == "(":
			calls = append(calls, before)
		case t.text == ")" && len(calls) == 0:
			return statement{}, errors.New(`near ")": syntax error; no parenthesis is open`)
		case t.text == ")":
			calls = calls[:len(calls)-1]
		case t.text == "/":
			text.WriteString(sql[copied:t.start] + realDivision)
			copied = t.start + 1
		case t.is("natural"), t.text == "*" && len(calls) == 0 && before.is("select", "distinct", "all", ",", "."):
			parsed.allColumns = true
		case t.kind == word, t.kind == quotedName:
			parsed.names = append(parsed.names, t.name())
		}
	}
	last := tokens[len(tokens)-1]
	parsed.sql = text.String() + sql[copied:last.start+len(last.text)]
	return parsed, nil
}

// Inline gives a statement with the derived tables that it reads written out in a WITH clause.
func Inline(sql string, tables []config.Named[config.Table]) string {
	outer, err := parse(sql)
	if err != nil {
		return sql
	}
	var clauses []string
	for _, t := range slices.Backward(tables) {
		if inner, err := parse(t.Value.SQL); err == nil && slices.Contains(outer.names, strings.ToLower(t.Name)) {
			outer.names = append(outer.names, inner.names...)
			clauses = append(clauses, quoteName(t.Name)+" AS ("+asWritten(inner.sql)+")")
		}
	}
	if len(clauses) == 0 {
		return sql
	}
	return "WITH " + strings.Join(clauses, ", ") + " SELECT * FROM (" + asWritten(outer.sql) + ")"
}

// readsClock reports whether a token among the arguments of a call makes it depend on the time or the machine.
func readsClock(function token, before []token, t token) bool {
	if !function.is("date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff") {
		return false
	}
	opener := len(before) - 1 // where "(" stands in a call without a time, which means now
	if function.is("strftime") {
		opener--
	}
	return t.text == ")" && before[opener].text == "(" || t.is("'now'", "'localtime'", "'utc'")
}

// asWritten undoes parse in a name or message that SQLite made from the statement.
func asWritten(text string) string { return strings.ReplaceAll(text, realDivision, "/") }

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
