package sqlfunc

import (
	"errors"
	"fmt"
	"math"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/stats"
)

// total is sum, avg and total. It stands in for SQLite's own, which count a text such as 'n/a' or 'True' as 0.
type total struct {
	name     string
	count    int64
	integers int64
	floats   stats.Sum
	inexact  bool // a value was no integer
	overflow bool
}

func (t *total) Step(ctx sqlite3.Context, arguments ...sqlite3.Value) { t.add(ctx, arguments[0], 1) }
func (t *total) Inverse(ctx sqlite3.Context, arguments ...sqlite3.Value) {
	t.add(ctx, arguments[0], -1)
}

func (t *total) add(ctx sqlite3.Context, value sqlite3.Value, sign int64) {
	kind := value.Type()
	if kind == sqlite3.TEXT {
		kind = value.NumericType()
	}
	switch kind {
	case sqlite3.NULL:
		return
	case sqlite3.INTEGER:
		term := sign * value.Int64()
		if next := t.integers + term; next > t.integers == (term > 0) {
			t.integers = next
		} else {
			t.floats.Add(float64(term))
			t.overflow = true
		}
	case sqlite3.FLOAT:
		t.floats.Add(float64(sign) * value.Float())
		t.inexact = true
	default:
		ctx.ResultError(fmt.Errorf("%s: %s is not a number; compare it (x = 'True'), leave it out (nullif(x, 'n/a')) or read it with number(x)",
			t.name, record.Quote(value.Text())))
	}
	t.count += sign
}

func (t *total) Value(ctx sqlite3.Context) {
	all := t.floats
	all.Add(float64(t.integers))
	switch sum := all.Value(); {
	case math.IsNaN(sum), t.count == 0 && t.name != "total":
	case t.name == "avg":
		ctx.ResultFloat(sum / float64(t.count))
	case t.name == "total" || t.inexact:
		ctx.ResultFloat(sum)
	case t.overflow:
		ctx.ResultError(errors.New("sum: integer overflow; use total"))
	default:
		ctx.ResultInt64(t.integers)
	}
}
