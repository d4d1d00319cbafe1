package main

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"pubcheck/internal/study"
	"pubcheck/internal/study/harvest"
)

// judge says, from 0 to 1, how well a text matches a question.
type judge struct {
	id    string
	match func(question, text string) float64
}

func judges(pages map[string]page) []judge {
	var sections []string
	for _, p := range pages {
		for _, section := range p.Sections {
			sections = append(sections, section.Heading+"\n"+section.Text)
		}
	}
	return []judge{{"overlap", overlap}, {"bm25", newBM25(sections).match}}
}

var runs = regexp.MustCompile(`[a-z0-9]+|\p{Han}+`)

// terms are the words of a text. Chinese has no spaces, so its terms are pairs of characters.
func terms(text string) (all []string) {
	for _, run := range runs.FindAllString(strings.ToLower(text), -1) {
		characters := []rune(run)
		if len(characters) == len(run) || len(characters) == 1 {
			all = append(all, run)
			continue
		}
		for i := range characters[1:] {
			all = append(all, string(characters[i:i+2]))
		}
	}
	return all
}

func distinctTerms(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(terms(text))))
}

// overlap is the share of the question's terms that the text has.
func overlap(question, text string) float64 {
	asked, given, shared := distinctTerms(question), terms(text), 0.0
	for _, term := range asked {
		if slices.Contains(given, term) {
			shared++
		}
	}
	return shared / float64(len(asked))
}

// bm25 holds the statistics of a collection.
type bm25 struct {
	documents, meanLength float64
	documentsWith         map[string]float64
}

func newBM25(documents []string) bm25 {
	index, length := bm25{documents: float64(len(documents)), documentsWith: map[string]float64{}}, 0
	for _, document := range documents {
		length += len(terms(document))
		for _, term := range distinctTerms(document) {
			index.documentsWith[term]++
		}
	}
	index.meanLength = float64(length) / index.documents
	return index
}

// match is Okapi BM25, squeezed into 0 to 1 so that a score of midpoint gives one half. Nothing is tuned.
func (index bm25) match(question, text string) float64 {
	const k1, b, midpoint = 1.2, 0.75, 5
	given, counts, score := terms(text), map[string]float64{}, 0.0
	for _, term := range given {
		counts[term]++
	}
	for _, term := range distinctTerms(question) {
		n, count := index.documentsWith[term], counts[term]
		rarity := math.Log(1 + (index.documents-n+0.5)/(n+0.5))
		score += rarity * count * (k1 + 1) / (count + k1*(1-b+b*float64(len(given))/index.meanLength))
	}
	return score / (score + midpoint)
}

// answer gives the judge's rows for one rubric and task. It sees the snapshot and never the label.
func (j judge) answer(rubric harvest.Rubric, t study.Task, split string, snapshot study.Snapshot) (rows []study.Row) {
	add := func(item string, value float64) *study.Row {
		row := harvest.NewRow(runID, j.id, rubric, t, split, item)
		row.Model = j.id
		harvest.Answer(&row, math.Round(value*1e4)/1e4) // so that every processor writes the same digits
		rows = append(rows, row)
		return &rows[len(rows)-1]
	}
	switch rubric.ID {
	case "gate.relevance.v1":
		for _, result := range snapshot.EngineRuns[0].Results {
			add(result.URL, j.match(t.Goal, result.Title+"\n"+result.Snippet))
		}
	case "gate.constraint.v1":
		for _, result := range snapshot.EngineRuns[0].Results {
			for _, constraint := range t.Constraints {
				add(result.URL, j.match(constraint.Value, result.Title+"\n"+result.Snippet)).ConstraintID = constraint.ID
			}
		}
	case "score.support.v1":
		for _, need := range t.Needs {
			for _, p := range snapshot.Pages {
				for _, block := range p.Blocks {
					add(block.BlockID, 3*j.match(need.Text, block.Text)).NeedID = need.ID
				}
			}
		}
	case "profile.choice.v1":
		profile, share := j.choose(t.Goal, rubric.Options)
		add(t.ID, share).Decision = profile
	}
	return rows
}

// choose returns the option that matches best, the first by name among equals, and its share of all matches.
func (j judge) choose(question string, options map[string]string) (choice string, share float64) {
	best, total := -1.0, 0.0
	for _, name := range slices.Sorted(maps.Keys(options)) {
		match := j.match(question, options[name])
		total += match
		if match > best {
			choice, best = name, match
		}
	}
	if total == 0 {
		return choice, 1 / float64(len(options))
	}
	return choice, best / total
}
