package glob

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, name, want string }{
		{"r/*.csv", "r/a.csv", "[]"},
		{"r/*.csv", "r/d/a.csv", ""},
		{"r/*.csv", "r/.a.csv", ""},
		{"r/.*.csv", "r/.a.csv", "[]"},
		{"**/a.csv", "a.csv", "[]"},
		{"**/a.csv", ".cache/a.csv", ""},
		{"r/**", "r", ""},
		{"r/**", "r/x/y", "[]"},
		{"{model}_{seed}.csv", "a_b_1.csv", "[{model a_b} {seed 1}]"},
		{"{run}/{run}_{k}.csv", "a/a_b_c.csv", "[{run a} {k b_c}]"},
		{"{run}/{run}.csv", "a/b.csv", ""},
		{"{a/{x},b}.csv", "a/1.csv", "[{x 1}]"},
		{"r.jsonl{,.gz}", "r.jsonl", "[]"},
		{"z.zip!{m}/?.csv", "z.zip!a/é.csv", "[{m a}]"},
		{"[!a-c]x", "dx", "[]"},
		{"[!a-c]x", "bx", ""},
		{"run[1].csv", "run[1].csv", "[]"},
		{`a/\[*\].csv`, "a/[x].csv", "[]"},
		{`r\{m}\*.csv`, "r/a/b.csv", "[{m a}]"},
		{strings.Repeat("*a", 40) + "b", "b" + strings.Repeat("a", 200), ""},
		{strings.Repeat("**/a/", 40) + "b", "b/" + strings.Repeat("a/", 200) + "c", ""},
	} {
		p, err := Compile(Clean(c.pattern))
		if err != nil {
			t.Fatal(c.pattern, err)
		}
		got := ""
		if parts, ok := p.Match(c.name); ok {
			got = fmt.Sprint(parts)
		}
		if got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.pattern, c.name, got, c.want)
		}
	}
	for _, pattern := range []string{"a[", "a[]", "{a", "a{}", "[a/b]", strings.Repeat("{a,b}", 20)} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%s compiles", pattern)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"scratch", "scratch/a/b", true},
		{"scratch", "scratchy", false},
		{"scratch/**", "scratch", true},
		{"*.zip", "a.zip!b/c", true},
		{"**/*.csv", "a.zip!.b.csv", true},
		{"{scratch}/**", "scratch/a", true},
		{"{scratch}/**", "data/a", false},
		{"{{project}}", "{{project}}/a", true},
		{"{{project}}", "data/a", false},
	} {
		if Covers(c.pattern, c.name) != c.want || NewSet([]string{c.pattern}).Covers(c.name) != c.want {
			t.Errorf("%s on %s: want %v", c.pattern, c.name, c.want)
		}
	}
}

func randomPath(random *rand.Rand, pieces ...string) string {
	names := make([]string, 1+random.IntN(3))
	for i := range names {
		for range 1 + random.IntN(3) {
			names[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return strings.Join(names, "/")
}

func TestAgreesWithPathMatchAndWithItsIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var patterns []string
	for range 300 {
		patterns = append(patterns, randomPath(random, "a", "b", "é", "*", "?", "[a-b]", "[^a]"))
	}
	set := NewSet(patterns)
	for range 200 {
		name := randomPath(random, "a", "b", "é")
		var want []int
		for i, pattern := range patterns {
			if Covers(pattern, name) {
				want = append(want, i)
			}
			expected, _ := path.Match(strings.ReplaceAll(pattern, "[^a]", "[^a/]"), name)
			if _, got := covering(pattern).Match(name); got != expected && !strings.Contains(pattern, "**") {
				t.Fatalf("%s on %s: got %v", pattern, name, got)
			}
		}
		if got := set.Covering(name); !slices.Equal(got, want) {
			t.Fatalf("%s: the index gives %v, want %v", name, got, want)
		}
	}
}

func TestIndexSpreadsSimilarPatterns(t *testing.T) {
	var patterns []string
	for i := range 10_000 {
		patterns = append(patterns, fmt.Sprintf("**/results/*-shard%05d.json", i))
	}
	for piece, indexes := range NewSet(patterns).byPiece {
		if len(indexes) > 10 {
			t.Fatalf("%d patterns are tried on each path with %q", len(indexes), piece)
		}
	}
}

func TestFind(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	fsys := fstest.MapFS{"r/a/x.csv": {}, "r/.b/x.csv": {}, "r/latest": link("a"), "r/a/loop": link(".."), "s/x.csv": link("gone")}
	for pattern, want := range map[string]string{
		"r/{run}/x.csv": "[{r/a/x.csv [{run a}] false} {r/latest/x.csv [{run latest}] false}] <nil>",
		"r/**/x.csv":    "[{r/a/x.csv [] false}] <nil>",
		"r/?":           "[{r/a [] true}] <nil>",
		"s/*":           "[] s/x.csv is a link to a file that does not exist",
	} {
		p, _ := Compile(pattern)
		if got := fmt.Sprintln(p.Find(fsys)); got != want+"\n" {
			t.Errorf("%s: got %s", pattern, got)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`a/{b,{c}}/**/[!a-]?\*{n}`, "a/b/c!d")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		if p, err := Compile(pattern); err == nil {
			p.covers(name)
		}
		if name != "" && NewSet([]string{pattern}).Covers(name) != Covers(pattern, name) {
			t.Fatal("the index disagrees")
		}
	})
}
