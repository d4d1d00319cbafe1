package corpus

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"pubcheck/internal/study/harvest"
	"pubcheck/internal/verify/stats"
)

type judgment struct {
	Judge     string  `json:"judge"`
	RubricID  string  `json:"rubricId"`
	TaskID    string  `json:"taskId"`
	Lang      string  `json:"lang"`
	ItemID    string  `json:"itemId"`
	Prob      float64 `json:"prob"`
	LatencyMs int     `json:"latencyMs"`
	RequestID string  `json:"requestId"`
}

type labelledItem struct {
	TaskID    string `json:"taskId"`
	ItemID    string `json:"itemId"`
	Relevance int    `json:"relevance"`
}

// Judgments writes rows.jsonl with count answers of ten judges in no order, labels.jsonl with a tenth as
// many labels, and a README.md with each judge's AUC. It returns the size of the two data files.
func Judgments(dir string, count int) (int64, error) {
	const judges, itemsPerTask = 10, 50
	w := NewWriter(7)
	items := make([]labelledItem, count/judges)
	labelBytes, labelErr := harvest.WriteLines(filepath.Join(dir, "labels.jsonl"), func(lines *harvest.Lines) {
		for i := range items {
			items[i] = labelledItem{fmt.Sprintf("task-%05d", i/itemsPerTask), fmt.Sprintf("%s/%d", w.URL(), i), w.IntN(4)}
			lines.Add(items[i])
		}
	})

	var positive [judges][]bool
	var prob [judges][]float64
	rowBytes, rowErr := harvest.WriteLines(filepath.Join(dir, "rows.jsonl"), func(lines *harvest.Lines) {
		for _, n := range w.Perm(judges * len(items)) {
			judge, item := n%judges, items[n/judges]
			p := math.Round(1e4/(1+math.Exp(1.5-float64(item.Relevance)-(1+float64(judge)/3)*w.NormFloat64()))) / 1e4
			positive[judge], prob[judge] = append(positive[judge], item.Relevance >= 2), append(prob[judge], p)
			lines.Add(judgment{
				fmt.Sprint("judge-", judge), "gate.single.v1", item.TaskID, pick(w, []string{"en", "zh", "mixed"}),
				item.ItemID, p, 200 + w.IntN(2000), w.Chars(hexDigits, 8),
			})
		}
	})

	readme := "# Results\n\n| Judge | AUC |\n|---|---|\n"
	for judge := range judges {
		readme += fmt.Sprintf("| judge-%d | %.6f |\n", judge, stats.AUC(positive[judge], prob[judge]))
	}
	return labelBytes + rowBytes, errors.Join(labelErr, rowErr, os.WriteFile(filepath.Join(dir, "README.md"), []byte(readme), 0o666))
}
