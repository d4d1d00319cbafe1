package query

import (
	"errors"
	"fmt"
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
	return asWritten(strings.TrimPrefix(strings.TrimPrefix(failure.Error(), failure.Code().Error()), ": "))
}

var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(no such table: |no such column: |no such function: |cannot join using column |near )"?(.*?)"?` +
		`( - should this be a string.*| - column not present in both tables|: syntax error)?$`)
})

// explain rewords an error of SQLite's, and adds what to do about it.
func (db *DB) explain(err error, parsed statement, visible []*source) error {
	if errors.Is(err, sqlite3.TOOBIG) {
		return fmt.Errorf("a value passed the limit of %d MiB", maxValueBytes>>20)
	}
	message := sqliteMessage(err)
	if message == "" {
		return err
	}
	if name, ok := strings.CutPrefix(message, "wrong number of arguments to function "); ok {
		if usage := sqlfunc.Usage(strings.TrimSuffix(name, "()")); usage != "" {
			return fmt.Errorf("%s; write %s", message, usage)
		}
	}
	parts := complaint().FindStringSubmatch(message)
	if parts == nil {
		return errors.New(message)
	}
	switch kind, name := parts[1], parts[2]; kind {
	case "no such table: ":
		if below := find(db.sources, name); below != nil {
			return errBelow(below)
		}
		if len(visible) == 0 {
			return fmt.Errorf("no such table: %s; declare tables under data in pubcheck.yaml", name)
		}
		return fmt.Errorf("no such table: %s%s", name, suggest.Hint(name, namesOf(visible)))
	case "no such function: ":
		return sqlfunc.Unknown(name)
	case "near ":
		if isReservedName(name) {
			return fmt.Errorf(`%s; if %s is a name, put it in double quotes: "%[2]s"`, message, name)
		}
		return errors.New(message)
	case "no such column: ":
		for _, s := range loadedIn(parsed, visible) {
			if s.shown.rows.Rows == 0 && len(s.shown.rows.Columns) <= 2 {
				return fmt.Errorf("no such column: %s; the files of table %q have no rows", name, s.name)
			}
		}
		return unknownColumn(name, parts[3] != "", columnsNamedIn(parsed, visible))
	default:
		others := slices.DeleteFunc(columnsNamedIn(parsed, visible), func(column string) bool { return strings.EqualFold(column, name) })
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
	case quoted:
		hint += " (text goes in single quotes)"
	}
	return fmt.Errorf("no such column: %s%s", name, hint)
}

// isReservedName reports whether a word is one of SQL's keywords that data often uses for a field.
func isReservedName(name string) bool {
	return slices.Contains(strings.Fields("set to from group order index table check default references values case limit in is"), strings.ToLower(name))
}

// loadedIn returns the loaded tables that a statement names.
func loadedIn(parsed statement, visible []*source) []*source {
	return slices.DeleteFunc(slices.Clone(visible), func(s *source) bool {
		return s.shown == nil || !slices.Contains(parsed.names, strings.ToLower(s.name))
	})
}

func columnsNamedIn(parsed statement, visible []*source) (columns []string) {
	for _, s := range loadedIn(parsed, visible) {
		for _, column := range s.shown.rows.Columns {
			columns = append(columns, column.Name)
		}
	}
	return columns
}
