package query

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/query/sqlfunc"
)

// sqliteMessage returns the words of an error of SQLite's, or "" for any other error.
func sqliteMessage(err error) string {
	var failure *sqlite3.Error
	if !errors.As(err, &failure) {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(failure.Error(), failure.Code().Error()), ": ")
}

var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(no such (?:table|column|function): |cannot join using column |near )"?(.*?)"?` +
		`( - should this be a string.*| - column not present in both tables|: syntax error)?$`)
})

// explain rewords an error of SQLite's, and adds what to do about it.
func (j *job) explain(err error) error {
	if errors.Is(err, sqlite3.TOOBIG) {
		return fmt.Errorf("a value passed the limit of %d MiB", maxValueBytes>>20)
	}
	message := sqliteMessage(err)
	if message == "" {
		return err
	}
	if name, ok := strings.CutPrefix(message, "wrong number of arguments to function "); ok {
		if f := sqlfunc.Find(strings.ToLower(strings.TrimSuffix(name, "()"))); f != nil {
			return fmt.Errorf("%s; write %s", message, f.Usage())
		}
	}
	parts := complaint().FindStringSubmatch(message)
	if parts == nil {
		return errors.New(message)
	}
	switch kind, name := parts[1], parts[2]; kind {
	case "no such table: ":
		if below := find(j.db.definitions, strings.TrimPrefix(name, "main.")); below != nil {
			return fmt.Errorf("table %q is not above this one; a derived table reads only those above it", below.name)
		}
		if len(j.visible) == 0 {
			return fmt.Errorf("no such table: %s; declare tables under data in pubcheck.yaml", name)
		}
		return fmt.Errorf("no such table: %s%s", name, suggest.Hint(name, namesOf(j.visible)))
	case "no such function: ":
		return sqlfunc.Unknown(name, slices.Concat(calculating, givingNumbers, givingText, otherFunctions,
			slices.Sorted(maps.Keys(j.db.functions))))
	case "near ":
		if isReservedName(name) {
			return fmt.Errorf(`%s; if %s is a name, put it in double quotes: "%[2]s"`, message, name)
		}
		return errors.New(message)
	case "no such column: ":
		for _, tableName := range j.statement.tables {
			if t := j.tables[tableName]; t != nil && t.rows.Rows == 0 && len(t.rows.Files) > 0 && len(t.columns) <= 2 {
				return fmt.Errorf("no such column: %s; the files of table %q have no rows", name, tableName)
			}
		}
		return unknownColumn(name, parts[3] != "", j.columnNames())
	default:
		others := slices.DeleteFunc(j.columnNames(), func(column string) bool { return strings.EqualFold(column, name) })
		return fmt.Errorf("%s%s", message, suggest.Hint(name, others))
	}
}

func unknownColumn(name string, quoted bool, known []string) error {
	bare := name[strings.LastIndexByte(name, '.')+1:]
	flattened := strings.ReplaceAll(name, ".", "_")
	hint := suggest.Hint(bare, known)
	switch nearest := suggest.Nearest(bare, known); {
	case flattened != name && slices.Contains(known, flattened):
		hint = suggest.Hint(flattened, known)
	case strings.EqualFold(nearest, bare):
		hint = fmt.Sprintf("; %q belongs to another table of the query, or a subquery does not select it", nearest)
	case countAlike(known, strings.HasPrefix, bare+"_") > 1:
		hint += "; if pandas' to_json wrote the file, set format: pandas"
	case countAlike(known, strings.HasSuffix, "_"+bare) > 1:
		hint += `; if each key of the file is a row, set at: "/{name}"`
	case quoted:
		hint += " (text goes in single quotes)"
	}
	return fmt.Errorf("no such column: %s%s", name, hint)
}

func countAlike(names []string, has func(name, part string) bool, part string) int {
	return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !has(strings.ToLower(name), strings.ToLower(part)) }))
}

// isReservedName reports whether a word is one of SQL's keywords that data often uses for a field.
func isReservedName(name string) bool {
	const keywords = "set to from group order index table check default references values case limit in is"
	return slices.Contains(strings.Fields(keywords), strings.ToLower(name))
}

func (j *job) columnNames() (names []string) {
	for _, name := range j.statement.tables {
		if t := j.tables[name]; t != nil {
			names = append(names, t.rows.Names()...)
		}
	}
	return names
}

var otherFunctions = strings.Fields("coalesce count ifnull iif json_extract json_group_array max min nullif")
