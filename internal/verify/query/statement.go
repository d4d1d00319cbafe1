package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
)

const maxStatementBytes = 1 << 20

// statement is one SELECT, as it was written.
type statement struct {
	sql    string // without a final semicolon or comment
	tokens []token
	tree   *selection
	// unparsed is why there is no tree. SQLite's own account of a syntax error comes first.
	unparsed error

	tables      []string // in lower case, as are all names
	names       []string // the columns that it may read
	exposesStar bool     // it needs columns that it does not name, even if its result is not read
}

var errNotSelect = errors.New("only a SELECT is allowed")

// parse checks what can be checked without tables.
func parse(sql string) (*statement, error) {
	if len(sql) > maxStatementBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d MiB", maxStatementBytes>>20)
	}
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("the query holds a NUL character")
	}
	tokens := tokenize(sql)
	for len(tokens) > 0 && tokens[len(tokens)-1].text == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return nil, errors.New("the query is empty; write a SELECT")
	}
	if !tokens[0].is("select", "with", "values") {
		return nil, fmt.Errorf("%w, and this starts with %s", errNotSelect, record.Quote(tokens[0].text))
	}
	if err := vetTokens(tokens); err != nil {
		return nil, err
	}

	s, p := &statement{sql: sql[:tokens[len(tokens)-1].end()], tokens: tokens}, &parser{tokens: tokens}
	tree := p.selection()
	if p.at < len(tokens) {
		p.fail()
	}
	if p.err != nil {
		s.unparsed = p.err
		return s, nil
	}
	s.tree, s.exposesStar = tree, p.exposesStar
	s.tables = slices.Compact(slices.Sorted(slices.Values(p.tables)))
	for i, t := range tokens {
		isColumnInQuotes := t.kind == literal && tokens[i-1].is(".", "(", ",")
		if t.kind == word || t.kind == quotedName || isColumnInQuotes {
			s.names = append(s.names, t.name())
		}
	}
	return s, nil
}

func vetTokens(tokens []token) error {
	var calls []token // what stands before each open parenthesis
	for i, t := range tokens {
		if len(calls) > 0 && readsClock(calls[len(calls)-1], tokens[:i], t) {
			return errors.New("the clock and the time zone differ between runs; write the date into the query")
		}
		switch {
		case t.text == ";":
			return fmt.Errorf("%w, and only one: there is more after the semicolon", errNotSelect)
		case t.is("insert", "update", "delete", "into"):
			return fmt.Errorf(`%w; if %s is a name, put it in double quotes`, errNotSelect, t.text)
		case t.is("?", ":", "@") || t.text[0] == '$':
			return errors.New(`a query has no parameters; quote a name that holds ?, :, @ or $ with "…"`)
		case t.text == "(":
			calls = append(calls, tokens[i-1])
		case t.text == ")" && len(calls) == 0:
			return errors.New(`near ")": syntax error; no parenthesis is open`)
		case t.text == ")":
			calls = calls[:len(calls)-1]
		}
	}
	return nil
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

// text is a part of the statement as it was written.
func (s *statement) text(part span) string {
	return s.sql[s.tokens[part.from].start:s.tokens[part.to-1].end()]
}

// Inline gives a statement with the derived tables that it reads written out in a WITH clause.
func Inline(sql string, tables []config.Named[config.Table]) string {
	outer, err := parse(sql)
	if err != nil {
		return sql
	}
	var clauses []string
	for _, t := range slices.Backward(tables) {
		if inner, err := parse(t.Value.SQL); err == nil && slices.Contains(outer.tables, strings.ToLower(t.Name)) {
			outer.tables = append(outer.tables, inner.tables...)
			clauses = append(clauses, quoteName(t.Name)+" AS ("+inner.sql+")")
		}
	}
	if len(clauses) == 0 {
		return sql
	}
	return "WITH " + strings.Join(clauses, ", ") + " SELECT * FROM (" + outer.sql + ")"
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
