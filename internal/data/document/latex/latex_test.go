package latex

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// oneFile is a release in which every name leads to the same text.
type oneFile string

func (oneFile) Has(string) bool { return true }

func (f oneFile) Open(name string) (Source, error) { return Source{Path: name, Text: string(f)}, nil }

// Bytes at random seldom spell a command, so this puts each built-in one into odd company.
func TestAnyOrderOfCommandsEnds(t *testing.T) {
	var commands, environments []string
	for _, name := range slices.Sorted(maps.Keys(builtins().commands)) {
		if kind := builtins().commands[name].kind; kind != "symbol" && kind != "operator" {
			commands = append(commands, `\`+name+" ")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(builtins().environments)) {
		environments = append(environments, `\begin{`+name+`}`, `\end{`+name+`}`)
	}
	glue := strings.Fields(`{ } {} {a} {2} {-2} {\a} [ ] [1] $ & & \\ \\ # #1 ^ _ 1.5 a \a \a {ll} = * , \fi \else \multirow{2}*
		\multicolumn{2}l \begin{tabular}{r@{.}lS} \end{tabular}`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		source := ""
		for range 1 + random.IntN(12) {
			pieces := [][]string{commands, commands, environments, glue, glue, glue, glue}[random.IntN(7)]
			source += pieces[random.IntN(len(pieces))]
		}
		if random.IntN(2) == 0 {
			source = `\begin{tabular}{r@{.}lS}` + source + `\end{tabular}`
		}
		func() {
			defer func() {
				if problem := recover(); problem != nil {
					t.Errorf("%s: %v", source, problem)
				}
			}()
			if paper, err := Read(Source{Text: source}, oneFile("a,1")); (paper == nil) == (err == nil) {
				t.Errorf("%s: got %v and %v", source, paper, err)
			}
		}()
	}
}
