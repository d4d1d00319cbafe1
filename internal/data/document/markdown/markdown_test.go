package markdown

import (
	"errors"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct {
		source string
		want   error
	}{
		{repeat("x", MaxSize+1), ErrTooLarge},
		{repeat("> - ", maxNesting) + "a", errTooDeep},
		{repeat("|-", 2000) + "\n" + repeat("a\n", 2000), errTooRagged},
		{repeat("[a]: b\n", 20_000), errTooMany},
		{repeat("[a]: b\n\n", 20_000), nil},
		{"a|b\n-|-\n" + repeat("`\\|`|b\n", 20_000), errTooMany},
		{repeat("- ", maxNesting) + "a", nil},
		{repeat("![a ", 100_000), errTooDense},
		{repeat("*a ", 100_000), errTooDense},
		{repeat(repeat("*a ", 5000)+"\n\n", 20), errTooDense},
		{repeat("-", 2*maxNesting) + "\n" + repeat("- [a](b) *c*\n", 20_000), nil},
		{repeat("some_model_name 0.5\n", 20_000), nil},
	} {
		if _, err := Parse([]byte(c.source)); !errors.Is(err, c.want) {
			t.Errorf("%.20q: got %v, want %v", c.source, err, c.want)
		}
	}
}
