package query

import (
	"encoding/json"
	"math"
	"os"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
	"pubcheck/internal/testkit"
)

// The expected values come from scikit-learn, SciPy, statsmodels, NumPy and trec_eval.
func TestReferenceVectors(t *testing.T) {
	raw, err := os.ReadFile(testkit.Shared(t, "stats", "vectors.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name, Query string
		Columns     []string
		Rows        json.RawMessage
		Expect      map[string]*float64
	}
	if err := json.Unmarshal(raw, &cases); err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, c := range cases {
		files := fstest.MapFS{"t.json": {Data: c.Rows}}
		spec := config.Table{Files: []string{"t.json"}}
		if string(c.Rows) == "[]" {
			files["t.json"].Data, spec.Format, spec.Header = nil, "csv", c.Columns
		}
		db, err := Open(t.Context(), files, &config.Config{Data: []config.Named[config.Table]{{Name: "t", Value: spec}}}, nil)
		if err != nil {
			t.Fatal(c.Name, err)
		}
		result, err := db.Select(t.Context(), c.Query)
		if err != nil || len(result.Rows) != 1 || len(result.Columns) != len(c.Expect) || db.Close() != nil {
			t.Errorf("%s: %v, %v", c.Name, result, err)
			continue
		}
		for i, column := range result.Columns {
			if got, want := result.Rows[0][i], c.Expect[column]; !agrees(got, want) {
				expected, _ := json.Marshal(want)
				t.Errorf("%s: %s is %v, want %s", c.Name, column, got, expected)
			}
			compared++
		}
	}
	t.Logf("%d values in %d cases", compared, len(cases))
}

func agrees(got any, want *float64) bool {
	if integer, ok := got.(int64); ok {
		got = float64(integer)
	}
	value, isNumber := got.(float64)
	switch {
	case want == nil || !isNumber:
		return want == nil && got == nil
	case *want == 0:
		return math.Abs(value) <= 1e-12
	}
	return math.Abs(value-*want) <= 1e-7*math.Abs(*want)
}
