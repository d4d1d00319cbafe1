package trace

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
)

// outcome is the claims that trace writes, and what the verifier then says of them.
type outcome struct {
	written        string
	ok, mismatches []int // their lines
	notes          []string
	figures        int
}

func traced(t *testing.T, files map[string]string) (o outcome) {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	done := 0.0
	found, err := Find(t.Context(), Release{FS: fsys, Paths: slices.Sorted(maps.Keys(files)), Config: &config.Config{}}, func(share float64) {
		if share < done || share > 1 {
			t.Errorf("progress went from %v to %v", done, share)
		}
		done = share
	})
	if err != nil {
		t.Fatal(err)
	}
	text, err := found.AddTo(nil)
	if err != nil {
		t.Fatal(err)
	}
	o.written, o.notes = string(text), found.notes()
	for _, table := range found.tables() {
		o.figures += len(table.Sheet.Figures)
	}
	o.verify(t, fsys)
	return o
}

func (o *outcome) verify(t *testing.T, fsys fs.FS) {
	t.Helper()
	cfg, err := config.Read(strings.NewReader(o.written), config.FileName)
	if err != nil {
		t.Fatalf("%v\n%s", err, o.written)
	}
	checker := claim.Open(t.Context(), fsys, cfg)
	defer checker.Close()
	checker.Check(t.Context(), claim.NewAccepts(cfg), false)
	for _, page := range checker.Pages {
		for _, figure := range page.Figures {
			if figure.Status == output.OK {
				o.ok = append(o.ok, figure.Line)
			} else {
				o.mismatches = append(o.mismatches, figure.Line)
			}
		}
	}
}

// decimal matches the figures that the made-up tables print with decimals. No label has one.
var decimal = regexp.MustCompile(`\d+\.\d+`)

// falsified gives a number other last digits.
func falsified(r *rand.Rand, number string) string {
	digits := []byte(number)
	for i, changed := len(digits)-1, 0; i > 0 && changed < 2; i-- {
		if digits[i] != '.' {
			digits[i], changed = '0'+(digits[i]-'0'+byte(3+r.IntN(5)))%10, changed+1
		}
	}
	return string(digits)
}

// amongStrangers adds files that have nothing to do with the table.
func amongStrangers(r *rand.Rand, s *study) map[string]string {
	for i := range 5 {
		name := fmt.Sprintf("misc/%d/curve.csv", i)
		s.write(name, "step,loss,share,ms\n")
		for step := range 100 {
			s.write(name, "%d,%v,%v,%v\n", step, 3*r.Float64(), r.Float64(), 2000*r.Float64())
		}
	}
	return s.files
}

func TestKindsOfTable(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(1, 2))
			s := &study{Rand: r, files: map[string]string{}}
			kinds[name](s)
			files, table := amongStrangers(r, s), s.files["README.md"]

			first := traced(t, files)
			if len(first.ok) != first.figures || len(first.ok) < 5 || len(first.mismatches) > 0 {
				t.Fatalf("backed %d of %d figures, with %d mismatches\n%s\n%s", len(first.ok), first.figures, len(first.mismatches), table, first.written)
			}
			if again := traced(t, files); again.written != first.written {
				t.Errorf("wrote\n%s\nand then\n%s", first.written, again.written)
			}
			for _, number := range decimal.FindAllString(table, -1) {
				if strings.Contains(first.written, number) {
					t.Errorf("the claims hold the printed %s:\n%s", number, first.written)
				}
			}

			places := decimal.FindAllStringIndex(table, -1)
			at := places[len(places)/2]
			files["README.md"] = table[:at[0]] + falsified(r, table[at[0]:at[1]]) + table[at[1]:]
			line := 1 + strings.Count(table[:at[0]], "\n")
			if stale := traced(t, files); !slices.Equal(stale.mismatches, []int{line}) {
				t.Errorf("line %d is stale, but the mismatches are in %v\n%s\n%s", line, stale.mismatches, files["README.md"], stale.written)
			}

			files["README.md"] = decimal.ReplaceAllStringFunc(table, func(number string) string { return falsified(r, number) })
			if decoy, whole := traced(t, files), first.figures-len(places); len(decoy.ok) > whole {
				t.Errorf("backed %d figures, of which only %d are true\n%s\n%s", len(decoy.ok), whole, files["README.md"], decoy.written)
			}
		})
	}
}

func TestUnrelatedTablesAreNotTraced(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 10 {
		s := &study{Rand: r, files: map[string]string{}}
		kinds["seeds in folders"](s)
		delete(s.files, "README.md")
		s.header("Method", "north", "south", "Mean")
		for _, method := range methods {
			s.row(method, "%.1f | %.2f | %.1f", s.between(60, 95), s.between(0.6, 0.95), s.between(60, 95))
		}
		if o := traced(t, amongStrangers(r, s)); len(o.ok)+len(o.mismatches) > 0 {
			t.Errorf("traced\n%s\nas\n%s", s.files["README.md"], o.written)
		}
	}
}

func TestLargeDataIsSearchedOrNamed(t *testing.T) {
	const rows = 90_000 // for each method; together more than are searched one by one
	s := &study{Rand: rand.New(rand.NewPCG(5, 6)), files: map[string]string{"train.log": strings.Repeat("loss: 0.5\n", 120_000)}}
	data := bytes.NewBufferString("method,ms\n")
	s.header("Method", "Mean time")
	for _, method := range methods {
		total, most := 0, 100+s.IntN(900)
		for range rows {
			ms := s.IntN(most)
			total += ms
			fmt.Fprintf(data, "%s,%d\n", method, ms)
		}
		s.row(method, "%.2f", float64(total)/rows)
	}
	s.files["times.csv"] = data.String()
	o := traced(t, s.files)
	notes := strings.Join(o.notes, "\n")
	if len(o.ok) != len(methods) || !regexp.MustCompile(`(?s)left out for size.*train.log.*single rows were not searched.*times.csv`).MatchString(notes) {
		t.Errorf("backed %d figures, with the notes\n%s", len(o.ok), notes)
	}
}
