package sqlfunc

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/study"
	printed "pubcheck/internal/verify/number"
)

type function struct {
	name  string
	arity int
	call  sqlite3.ScalarFunction
}

func textFunctions(units map[string]float64) []function {
	return []function{
		{"number", 1, unlessNull(func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
			if kind := arguments[0].Type(); kind == sqlite3.INTEGER || kind == sqlite3.FLOAT {
				ctx.ResultValue(arguments[0])
			} else if value, ok := printed.Parse(arguments[0].Text(), units); ok {
				ctx.ResultFloat(value)
			}
		})},
		{"regexp", 2, unlessNull(matches)},
		{"canonical_url", 1, unlessNull(canonicalURL())},
	}
}

// unlessNull makes a function give NULL for a NULL argument.
func unlessNull(call sqlite3.ScalarFunction) sqlite3.ScalarFunction {
	return func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
		if !slices.ContainsFunc(arguments, func(v sqlite3.Value) bool { return v.Type() == sqlite3.NULL }) {
			call(ctx, arguments...)
		}
	}
}

// matches is regexp(pattern, text), which SQLite also calls for text REGEXP pattern.
func matches(ctx sqlite3.Context, arguments ...sqlite3.Value) {
	pattern, compiled := ctx.GetAuxData(0).(*regexp.Regexp)
	if !compiled {
		var err error
		if pattern, err = regexp.Compile(arguments[0].Text()); err != nil {
			ctx.ResultError(fmt.Errorf("regexp: %w", err))
			return
		}
		ctx.SetAuxData(0, pattern)
	}
	ctx.ResultBool(pattern.Match(arguments[1].RawText()))
}

// canonicalURL remembers recent results, since a join asks for the same URLs many times.
func canonicalURL() sqlite3.ScalarFunction {
	const rememberedBytes = 16 << 20
	known, size := map[string]string{}, 0
	return func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
		raw := arguments[0].RawText()
		canonical, found := known[string(raw)]
		if !found {
			if size += 2*len(raw) + 64; size > rememberedBytes {
				clear(known)
				size = 0
			}
			canonical = study.CanonicalURL(string(raw))
			known[string(raw)] = canonical
		}
		ctx.ResultText(canonical)
	}
}
