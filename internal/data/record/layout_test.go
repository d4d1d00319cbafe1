package record

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomRow is made of so few parts that its layouts recur, and is sometimes damaged.
func randomRow(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	members := make([]string, random.IntN(5))
	for i := range members {
		value := pick("1", `"text"`, ` "é"`, `"]}\"\\"`, "null", `"a_longer | string ~ {"`)
		if depth > 0 && random.IntN(3) == 0 {
			value = fmt.Sprintf(pick("%s", "[%s]", "[1,\n%s]"), randomRow(random, depth-1))
		}
		members[i] = pick(`"a":`, `"b":`, `"c":`, `"\u0061":`, ` "b" :`, `"a_key_of_many_bytes_1":`, `"a_key_of_many_bytes_2":`) + value
	}
	row := "{" + strings.Join(members, ",") + "}"
	if at := random.IntN(20 * len(row)); at < len(row) {
		return row[:at] + pick("", ",", `"`, "\n") + row[at+1:]
	}
	return row
}

func TestLayoutsChangeNoResult(t *testing.T) {
	var keysOf func(s *Scanner) string
	keysOf = func(s *Scanner) (keys string) {
		if s.Peek() != Object {
			return string(s.Value())
		}
		for s.Enter(Object); s.NextKey(); {
			keys += string(s.Key())
			keys += keysOf(s)
		}
		return keys
	}
	random := rand.New(rand.NewPCG(3, 4))
	var taught Scanner
	for i := range 30000 {
		if i%3000 == 0 {
			taught = Scanner{}
		}
		row := []byte(randomRow(random, 2))
		for _, read := range []func(*Scanner) string{keysOf, func(s *Scanner) string { return string(s.Value()) }} {
			var fresh Scanner
			fresh.Reset(row)
			taught.Reset(row)
			if got, want := fmt.Sprint(read(&taught), taught.End(), taught.marks), fmt.Sprint(read(&fresh), fresh.End(), fresh.marks); got != want {
				t.Fatalf("%s: got %s, want %s", row, got, want)
			}
		}
	}
	if taught.count < 100 {
		t.Errorf("only %d layouts were learnt", taught.count)
	}
}

func TestFramingEndsWhereTheScannerDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		row := randomRow(random, 2)
		if s := new(Scanner); row[0] != '{' || !s.Valid([]byte(row)) {
			continue
		}
		var state framing
		data := []byte(row + `,"more"]`)
		end, _ := state.scan(data[:random.IntN(len(row))], 0)
		if end, whole := state.scan(data, end); !whole || end != len(row) {
			t.Fatalf("%s: ends at %d, whole is %v", row, end, whole)
		}
	}
}
