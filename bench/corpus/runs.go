package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/parquet-go/parquet-go"

	"pubcheck/internal/study/harvest"
)

type run struct {
	Model   string  `json:"model" parquet:"model,dict"`
	ID      string  `json:"id" parquet:"id"`
	Task    string  `json:"task" parquet:"task,dict"`
	OK      bool    `json:"ok" parquet:"ok"`
	Score   float64 `json:"score" parquet:"score"`
	Latency float64 `json:"latency" parquet:"latency"`
	Tokens  int64   `json:"tokens" parquet:"tokens"`
	Request string  `json:"request" parquet:"request"`
}

// Runs writes count results of ten models in no order, as JSON Lines, CSV or Parquet by the name's extension.
// It returns the file's size.
func Runs(name string, count int, seed uint64) (int64, error) {
	w, runs := NewWriter(seed), make([]run, count)
	for i := range runs {
		runs[i] = run{
			Model: fmt.Sprint("model-", w.IntN(10)), ID: fmt.Sprint("q", i/10), Task: pick(w, []string{"math", "code", "chat"}),
			OK: w.IntN(4) > 0, Score: float64(w.IntN(1e5)) / 1e5, Latency: float64(2000+w.IntN(50_000)) / 10,
			Tokens: w.Int64N(4000), Request: w.Chars(hexDigits, 12),
		}
	}
	var content bytes.Buffer
	var err error
	switch filepath.Ext(name) {
	case ".parquet":
		err = parquet.Write(&content, runs, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<17))
	case ".csv":
		content.WriteString("model,id,task,ok,score,latency,tokens,request\n")
		for _, r := range runs {
			fmt.Fprintf(&content, "%s,%s,%s,%t,%g,%g,%d,%s\n", r.Model, r.ID, r.Task, r.OK, r.Score, r.Latency, r.Tokens, r.Request)
		}
	default:
		for _, r := range runs {
			err = cmp.Or(err, json.NewEncoder(&content).Encode(r))
		}
	}
	return int64(content.Len()), cmp.Or(err, harvest.WriteFile(name, content.Bytes()))
}
