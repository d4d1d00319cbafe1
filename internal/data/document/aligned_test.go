package document

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// grids spells a document's tables: cells parted by |, rows by ;, the header ended by ==.
func grids(doc *Document) string {
	var tables []string
	for _, table := range doc.Tables {
		text := ""
		for r, row := range table.Rows {
			var cells []string
			for _, cell := range row {
				if cell == nil {
					cell = &Cell{}
				}
				cells = append(cells, strings.TrimSpace(doc.Slice(cell.Span)))
			}
			if r == table.HeaderRows {
				text += " == "
			} else if r > 0 {
				text += "; "
			}
			text += strings.Join(cells, "|")
		}
		tables = append(tables, text)
	}
	return strings.Join(tables, "\n")
}

func TestAlignedTables(t *testing.T) {
	for _, c := range []struct{ name, block, want string }{
		{"plain", `
Results on 3 seeds:
Model      Top 1   Time
small net  71.2    3.1 s
large      80.5    12 s
All runs ended.`, "Model|Top 1|Time == small net|71.2|3.1 s; large|80.5|12 s"},
		{"badly aligned", "name  score\na very long name  0.5\nb\t0.25", "name|score == a very long name|0.5; b|0.25"},
		{"rules", "Model   Mean ± SD\n-----   ---------\na       0.5 ± 0.1\n=================\nall     0.6 ± 0.2",
			"Model|Mean ± SD == a|0.5 ± 0.1; all|0.6 ± 0.2"},
		{"pandas", `
         acc  loss
model
a       0.91 -0.25
b        NaN  0.50`, "|acc|loss; model|| == a|0.91|-0.25; b|NaN|0.50"},
		{"one column of pandas", "    acc\na  0.91\nb  0.50", "|acc == a|0.91; b|0.50"},
		{"scikit-learn", `
              precision    recall   support

         cat       0.50      1.00         1
         dog       0.75      0.25         4

    accuracy                 0.60         5
   macro avg       0.62      0.63         5`,
			"|precision|recall|support == cat|0.50|1.00|1; dog|0.75|0.25|4; accuracy||0.60|5; macro avg|0.62|0.63|5"},
		{"R", `
            Estimate Std. Error t value
(Intercept)  37.2851     1.8776  19.858
wt           -5.3445     0.5591  -9.559`, "|Estimate|Std. Error|t value == (Intercept)|37.2851|1.8776|19.858; wt|-5.3445|0.5591|-9.559"},
		{"a tibble", "# A tibble: 2 × 2\n  model   acc\n  <chr> <dbl>\n1 a      0.5 \n2 b      0.25",
			"|model|acc; |<chr>|<dbl> == 1|a|0.5; 2|b|0.25"},
		{"knitr", "##   model  acc\n## 1     a 0.50\n## 2     b 0.25", "|model|acc == 1|a|0.50; 2|b|0.25"},
		{"NaN in pandas", "      A     B   C\n0   1.0  15.0 NaN\n1  13.0   6.0 NaN", "|A|B|C == 0|1.0|15.0|NaN; 1|13.0|6.0|NaN"},
		{"a pivot of pandas", "shots     1     5\nmodel\na      0.25  0.75", "shots|1|5; model|| == a|0.25|0.75"},
		{"one space in the header", "model acc\na     0.50", "model|acc == a|0.50"},
		{"Polars", "│ m   ┆ acc │\n│ --- ┆ --- │\n│ str ┆ f64 │\n╞═════╪═════╡\n│ a   ┆ 0.5 │", "m|acc; str|f64 == a|0.5"},
		{"Spark", "+---+----+\n|  m| acc|\n+---+----+\n|abc|0.25|\n+---+----+", "m|acc == abc|0.25"},
		{"numbers as headers", "k     1     5\nours  0.25  0.75", "k|1|5 == ours|0.25|0.75"},
		{"bars", "┌───┬───┐\n│ a │ b │\n├───┼───┤\n│ x │ 1 │\n│ y │   │\n└───┴───┘", "a|b == x|1; y|"},
		{"two tables", "m  a\nx  1\n\nm  b\ny  2", "m|a == x|1\nm|b == y|2"},
		{"no header", "accuracy  0.91\nloss      0.25", ""},
		{"an array", "array([[ 0.5,  1. ,  2. ],\n       [ 1.5  2.5  3.5]])", ""},
		{"code", "x = f(1, 2)\nfor i in range(10):\n    y += 2 * i", ""},
	} {
		if got := grids(parse(t, Markdown, "```\n"+c.block+"\n```")); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAlignedCellsLieInTheirTableAndInOrder(t *testing.T) {
	pieces := []string{" ", " ", "  ", "   ", "\t", "\n", "\n", "a", "模型", "1", "0.5", "-2", " | ", "│", "---", "±", "\u0301"}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		block := ""
		for range random.IntN(40) {
			block += pieces[random.IntN(len(pieces))]
		}
		for _, table := range parse(t, HTML, "<pre>"+block).Tables {
			found++
			for _, row := range table.Rows {
				at := table.Start
				for _, cell := range row {
					if cell.End > cell.Start && (cell.Start < at || cell.End > table.End) {
						t.Fatalf("%q: a cell at %v, after %d", block, cell.Span, at)
					}
					at = max(at, cell.End)
				}
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d blocks were tables", found)
	}
}
