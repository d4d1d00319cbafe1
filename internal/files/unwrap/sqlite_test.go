package unwrap

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/testkit"
)

func TestSQLiteValuesAreJoinedAcrossPages(t *testing.T) {
	const rows, pageSize = 600, 512
	name := filepath.Join(t.TempDir(), "cache.db")
	db := testkit.Must(sqlite3.Open(name))
	script := fmt.Sprintf("pragma page_size = %d; begin; create table t(value);", pageSize)
	for i := range rows {
		script += fmt.Sprintf("insert into t values ('%s %s %s');", strings.Repeat("a", 100), needle, strings.Repeat("z", i))
	}
	noise := testkit.Random(1, testkit.Alnum, 20*pageSize)
	script += fmt.Sprintf("create index i on t(value); create table packed as select x'%x'; commit", gzipped(noise+"the packed value"))
	if err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
	_ = db.Close()
	data := string(testkit.Must(os.ReadFile(name)))
	if got := walkString(data).places("the packed value"); got != "f compressed data within the file" {
		t.Errorf("the gzipped value is in %q", got)
	}
	var joined strings.Builder
	if err := newDatabase(io.NewSectionReader(strings.NewReader(data), 0, int64(len(data))), &joined).write(); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(joined.String(), needle); got < 2*rows || got <= strings.Count(data, needle) || joined.Len() > len(data) {
		t.Errorf("found %d values of %d, in %d bytes of %d", got, 2*rows, joined.Len(), len(data))
	}
}
