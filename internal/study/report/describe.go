package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/output"
)

var sectionNames = map[string]string{
	"tasks": "Labelled tasks", "coverage": "Tasks that each judge answered", "gate": "Gate",
	"gateCommon": "Gates on the tasks that all judges share", "score": "Grades", "profile": "Task profiles", "cost": "Cost",
}

// keyNames are the keys that do not explain themselves. One that is empty adds nothing to its figure's name.
var keyNames = map[string]string{
	"slices": "", "mean": "", "acc": "", "rho": "", "all": "all languages", "zh": "Chinese", "en": "English",
	"mixed": "mixed languages", "n": "samples", "auc": "AUC", "auc1": "AUC for relevance 1 or more", "brier": "Brier score",
	"ece": "calibration error", "test": "test set", "calibration": "calibration set", "calibrationTasks": "calibration tasks",
	"testTasks": "test tasks", "calibrationDropped": "share of the calibration set dropped", "dropped": "share dropped",
	"recall1": "recall of relevance 1 or more", "recall2": "recall of relevance 2 or more", "goldN": "samples with evidence",
	"goldRecall": "recall of evidence", "spearman": "Spearman's rho", "ndcg5": "nDCG@5", "ndcg5Common": "nDCG@5 on shared needs",
	"cachedRows": "cached rows", "truncatedRows": "truncated rows", "inputTokens": "input tokens", "outputTokens": "output tokens",
	"avgBatch": "mean batch size", "latencyP50": "median latency", "latencyP95": "95th percentile of latency",
}

// entryTitle names the judge and the rubric of an entry in a list.
func entryTitle(field func(key string) any) string {
	judge, named := field("judge").(string)
	if !named {
		return ""
	}
	if rubric, ok := field("rubricId").(string); ok {
		return fmt.Sprintf("judge %s, rubric %s", judge, rubric)
	}
	return "judge " + judge
}

// origin puts a place in a report into words.
func (at place) origin(from string) *output.Origin {
	if len(at.keys) == 0 {
		return nil
	}
	section, keys := at.keys[0], at.keys[1:]
	group := sectionNames[section]
	switch {
	case at.title != "":
		group, keys = group+": "+at.title, keys[1:]
	case section == "gateCommon" && len(keys) > 1:
		group, keys = group+": rubric "+keys[0], keys[1:]
	}
	if len(keys) == 3 && keys[0] == "confusion" {
		return &output.Origin{From: from, Group: group, Name: fmt.Sprintf("blocks of grade %s and relevance %s", keys[1], keys[2])}
	}
	var words []string
	for _, key := range slices.Backward(keys) {
		if name, known := keyNames[key]; !known {
			words = append(words, key)
		} else if name != "" {
			words = append(words, name)
		}
	}
	// A language goes last: "AUC, Chinese".
	if len(words) > 1 && slices.ContainsFunc(sliceNames[:], func(slice string) bool { return keyNames[slice] == words[0] }) {
		words = append(words[1:], words[0])
	}
	return &output.Origin{From: from, Group: group, Name: cmp.Or(strings.Join(words, ", "), section)}
}
