// Package harvest writes raw studies, for the example and the benchmarks.
package harvest

import (
	"strconv"
	"strings"

	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// Rubric is one question that judges are asked.
type Rubric struct {
	ID           string            `json:"id"`
	Version      string            `json:"version"`
	Lang         string            `json:"lang"`
	Kind         string            `json:"kind"`
	Description  string            `json:"description"`
	Instructions string            `json:"instructions"`
	Criteria     []string          `json:"criteria,omitzero"`
	Options      map[string]string `json:"options,omitzero"`
}

// AddPage records a search result of the snapshot's only engine run, and its page, which has one block
// for each section. A page without sections was not found.
func AddPage(s *study.Snapshot, result study.Result, sections []Section) {
	run := &s.EngineRuns[0]
	rank := len(run.Results) + 1
	result.Rank = rank
	run.Results = append(run.Results, result)
	page := study.Page{
		URL: result.URL, FinalURL: result.URL, Source: "http", From: []string{run.Engine + "#" + strconv.Itoa(rank)},
		FetchedAt: s.HarvestedAt, Status: "ok", HTTPStatus: 200, ContentType: "text/html; charset=utf-8",
		Title: result.Title,
	}
	if len(sections) == 0 {
		page.Status, page.HTTPStatus, page.Error, page.Title = "error", 404, "HTTP 404", ""
	}
	const gap = "\n\n"
	texts, start := make([]string, len(sections)), 0
	for i, section := range sections {
		text := strings.TrimPrefix(section.Heading+gap, gap) + section.Text
		end := start + wtf8.Units(text)
		page.Blocks = append(page.Blocks, study.Block{
			BlockID: study.BlockID(page.FinalURL, start), Heading: section.Heading, Text: text,
			Start: start, End: end, Hash: study.Hash([]byte(text)),
		})
		texts[i], start = text, end+len(gap)
	}
	page.Text = strings.Join(texts, gap)
	s.Pages = append(s.Pages, page)
}

// NewSnapshot starts the snapshot of one query to one engine.
func NewSnapshot(task study.Task, engine, harvestedAt string) study.Snapshot {
	return study.Snapshot{
		Version: 1, TaskID: task.ID, HarvestedAt: harvestedAt,
		EngineRuns: []study.EngineRun{{Engine: engine, Query: task.Query, Status: "ok", Ms: 0}},
	}
}

// Section is a part of a page, with or without a heading.
type Section struct{ Heading, Text string }

// NewLabel starts a model's label of a snapshot.
func NewLabel(snapshot study.Snapshot, labeler string) study.Label {
	return study.Label{
		Version: 1, TaskID: snapshot.TaskID, SnapshotHarvestedAt: snapshot.HarvestedAt,
		Labeler: study.Labeler{Kind: "llm", ID: labeler}, LabeledAt: snapshot.HarvestedAt,
	}
}

// NewRow starts a judge's answer to a rubric for one item of a task.
func NewRow(run, judge string, rubric Rubric, task study.Task, split, item string) study.Row {
	stage := map[string]string{"noul": "s4", "score": "s6", "choice": "s1"}[rubric.Kind]
	return study.Row{
		RunID: run, Stage: stage, Judge: judge, RubricID: rubric.ID, RubricVersion: rubric.Version, Kind: rubric.Kind,
		TaskID: task.ID, Split: split, Lang: task.Lang, Profile: task.Profile, ItemID: item,
	}
}

// Answer sets the grade of a score row, or else the probability, and the decision that follows from it.
func Answer(r *study.Row, value float64) {
	if r.Kind == "score" {
		r.Grade, r.Decision = &value, strconv.Itoa(int(value+0.5))
	} else {
		r.Prob, r.Decision = &value, strconv.FormatBool(value >= 0.5)
	}
}
