package unwrap

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"pubcheck/internal/testkit"
)

func parquetOf[T any](rows []T, options ...parquet.WriterOption) string {
	var out bytes.Buffer
	testkit.Must(0, parquet.Write(&out, rows, options...))
	return out.String()
}

func TestParquetValues(t *testing.T) {
	type row struct {
		Text   string
		Absent *int64
		Whole  float64
		NaN    float64
		Large  uint64
		Price  int64     `parquet:",decimal(2:12)"`
		Day    int32     `parquet:",date"`
		At     time.Time `parquet:",timestamp(millisecond)"`
		Hash   []byte
		Counts map[string]int32
	}
	got, err := openString(parquetOf([]row{
		{"a\"中\n", nil, 2, math.NaN(), math.MaxUint64, -105, 365, time.Unix(60, 5e8), []byte{0xff, 1}, map[string]int32{"k": 1}},
	}))
	want := `{"Text":"a\"中\n","Absent":null,"Whole":2.0,"NaN":null,"Large":18446744073709551615,"Price":-1.05,` +
		`"Day":"1971-01-01","At":"1970-01-01T00:01:00.5Z","Hash":"ff01","Counts":{"k":1}}` + "\n"
	if got != want || err != nil {
		t.Errorf("got  %s(%v)\nwant %s", got, err, want)
	}
}

func TestNestedParquetRowsEqualTheirJSON(t *testing.T) {
	type turn struct {
		Score *int32
		Words []string `parquet:",list"`
	}
	type row struct {
		Turns []turn `parquet:",list"`
		Last  *turn
		Plain []int32
	}
	random := rand.New(rand.NewPCG(4, 5))
	newTurn := func() turn {
		made := turn{Words: strings.Fields("a b c")[:random.IntN(4)]}
		if random.IntN(2) == 0 {
			made.Score = new(random.Int32())
		}
		return made
	}
	var want bytes.Buffer
	rows := make([]row, 2000)
	for i := range rows {
		rows[i] = row{Turns: []turn{newTurn(), newTurn(), newTurn()}[:random.IntN(4)], Plain: []int32{1, 2}[:random.IntN(3)]}
		if random.IntN(2) == 0 {
			rows[i].Last = new(newTurn())
		}
		testkit.Must(0, json.NewEncoder(&want).Encode(rows[i]))
	}
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli} {
		got, err := openString(parquetOf(rows, parquet.Compression(codec), parquet.PageBufferSize(2000), parquet.MaxRowsPerRowGroup(700)))
		if got != want.String() || err != nil {
			t.Errorf("%s: the rows differ (%v)", codec, err)
		}
	}
}

func TestParquetHidesNothing(t *testing.T) {
	type row struct{ Value []byte }
	long := strings.Repeat(needle, 20)
	walkString(parquetOf([]row{{[]byte(needle)}})).expect(t, "f", "")
	walkString(parquetOf([]row{{[]byte(gzipped(long))}})).expect(t, "f binary Parquet value", "")
	walkString(parquetOf([]row{{[]byte("\x80\x04" + needle)}})).expect(t, "f binary Parquet value", "")
	walkString(parquetOf([]row{{}}, parquet.KeyValueMetadata("source", needle))).expect(t, "f Parquet metadata", "")
	if parts := walkString(zipped("t", parquetOf([]row{{}}))).parts; !parts[1].Rows || !parts[1].Member {
		t.Errorf("a table in an archive is %+v", parts[1].Part)
	}
}

func TestDamagedParquetEndsWithoutAPanic(t *testing.T) {
	type row struct {
		Name string  `parquet:",dict"`
		List []int64 `parquet:",list"`
	}
	data := parquetOf([]row{{"a", []int64{1, 2}}, {"b", nil}}, parquet.Compression(&parquet.Snappy))
	noticed := 0
	for i := 4; i < len(data); i++ {
		for _, c := range []string{"\x7f", "\xff"} {
			unread := walkString(data[:i] + c + data[i+1:]).unread
			if noticed += len(unread); strings.Contains(fmt.Sprint(unread), "runtime error") {
				t.Errorf("byte %d as %q: %v", i, c, unread)
			}
		}
	}
	if noticed < len(data)/2 {
		t.Errorf("only %d of %d damaged files are unread", noticed, 2*len(data))
	}
}

// pyarrow's count of nulls leaves out the empty lists of structs.
func TestVersion2PagesThatMiscountTheirNulls(t *testing.T) {
	type call struct{ Tokens int64 }
	type row struct {
		Calls []call `parquet:",list"`
	}
	data := parquetOf([]row{{[]call{{5}}}, {}, {[]call{{7}}}}, parquet.DataPageVersion(2))
	const counted, miscounted = "\x15\x06\x15\x02\x15\x06", "\x15\x06\x15\x00\x15\x06" // values, nulls and rows
	if strings.Count(data, counted) != 1 {
		t.Fatal("the page header is not as expected")
	}
	got, err := openString(strings.Replace(data, counted, miscounted, 1))
	if want := `{"Calls":[{"Tokens":5}]} {"Calls":[]} {"Calls":[{"Tokens":7}]} `; strings.ReplaceAll(got, "\n", " ") != want || err != nil {
		t.Errorf("got %s (%v)", got, err)
	}
}
