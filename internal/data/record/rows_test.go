package record

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMapRowsGivesWhatNextGives(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	text.WriteString("id,note\r\n")
	for i := range 60_000 {
		note := "plain"
		if i/15_000 == 1 && random.IntN(50) == 0 {
			note = "\"two\r\nlines, \"\"quoted\"\"\""
		}
		fmt.Fprintf(&text, "%d,%s\r\n", i, note)
	}
	whole := text.String()
	for _, content := range []string{whole, strings.Replace(whole, "\n45000,", "\n45000,1,", 1)} {
		var want, got bytes.Buffer
		show := func(out *bytes.Buffer, row Row) { fmt.Fprintf(out, "%d %s %s", row.Line, row.Cells, row.Text) }
		table, _ := OpenTable(strings.NewReader(content), TableOptions{Separators: ","})
		row, wantErr := table.Next()
		for ; wantErr == nil; row, wantErr = table.Next() {
			show(&want, row)
		}
		table, _ = OpenTable(strings.NewReader(content), TableOptions{Separators: ","})
		err := MapRows(table, func(rows []Row) ([]Row, error) { return rows, nil }, func(rows []Row) error {
			for _, row := range rows {
				show(&got, row)
			}
			return nil
		})
		if isEnd(wantErr) {
			wantErr = nil
		}
		if !bytes.Equal(got.Bytes(), want.Bytes()) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("got %d bytes and %v, want %d and %v", got.Len(), err, want.Len(), wantErr)
		}
	}
}
