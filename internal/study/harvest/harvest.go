// Package harvest writes raw studies, for the example and the benchmarks. Package study reads only
// the keys that the commands need; the types here have every key that a harvester must write.
package harvest

import (
	"strconv"
	"strings"

	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// Task is one line of a task file.
type Task struct {
	study.Task
	Traps []string `json:"traps"`
	Notes string   `json:"notes"`
}

// Splits gives the split of each task of set v1.
func Splits(tasks []Task) map[string]string {
	plain := make([]study.Task, len(tasks))
	for i, task := range tasks {
		plain[i] = task.Task
	}
	return study.Splits("v1", plain)
}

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

// Snapshot is the harvest of one task.
type Snapshot struct {
	Version     int         `json:"version"`
	TaskID      string      `json:"taskId"`
	HarvestedAt string      `json:"harvestedAt"`
	EngineRuns  []EngineRun `json:"engineRuns"`
	Pages       []Page      `json:"pages"`
}

// EngineRun is one query to one search engine.
type EngineRun struct {
	Engine  string   `json:"engine"`
	Query   string   `json:"query"`
	Status  string   `json:"status"`
	Ms      int      `json:"ms"`
	Results []Result `json:"results"`
}

// Result is one search result.
type Result struct {
	Rank int `json:"rank"`
	study.Result
}

// Page is one fetched page.
type Page struct {
	URL         string   `json:"url"`
	Source      string   `json:"source"`
	From        []string `json:"from"`
	Text        string   `json:"text"`
	Blocks      []Block  `json:"blocks"`
	FetchedAt   string   `json:"fetchedAt"`
	Status      string   `json:"status"`
	HTTPStatus  int      `json:"httpStatus"`
	FinalURL    string   `json:"finalUrl"`
	ContentType string   `json:"contentType"`
	Title       string   `json:"title,omitzero"`
	Error       string   `json:"error,omitzero"`
}

// Block is the UTF-16 units [Start, End) of its page's text.
type Block struct {
	BlockID string `json:"blockId"`
	Heading string `json:"heading,omitzero"`
	Text    string `json:"text"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Hash    string `json:"hash"`
}

// Add records a search result of the snapshot's only engine run, and its page, which has one block
// for each section. A page without sections was not found.
func (s *Snapshot) Add(result study.Result, sections []Section) {
	run := &s.EngineRuns[0]
	rank := len(run.Results) + 1
	run.Results = append(run.Results, Result{rank, result})
	page := Page{
		URL: result.URL, FinalURL: result.URL, Source: "http", From: []string{run.Engine + "#" + strconv.Itoa(rank)},
		FetchedAt: s.HarvestedAt, Status: "ok", HTTPStatus: 200, ContentType: "text/html; charset=utf-8", Title: result.Title,
	}
	if len(sections) == 0 {
		page.Status, page.HTTPStatus, page.Error, page.Title = "error", 404, "HTTP 404", ""
	}
	const gap = "\n\n"
	texts, start := make([]string, len(sections)), 0
	for i, section := range sections {
		text := strings.TrimPrefix(section.Heading+gap, gap) + section.Text
		end := start + wtf8.Units(text)
		page.Blocks = append(page.Blocks, Block{study.BlockID(page.FinalURL, start), section.Heading, text, start, end, study.Hash([]byte(text))})
		texts[i], start = text, end+len(gap)
	}
	page.Text = strings.Join(texts, gap)
	s.Pages = append(s.Pages, page)
}

// NewSnapshot starts the snapshot of one query to one engine.
func NewSnapshot(task study.Task, engine, harvestedAt string) Snapshot {
	return Snapshot{
		Version: 1, TaskID: task.ID, HarvestedAt: harvestedAt,
		EngineRuns: []EngineRun{{Engine: engine, Query: task.Query, Status: "ok"}},
	}
}

// Section is a part of a page, with or without a heading.
type Section struct{ Heading, Text string }

// Label is the judgment of one task's snapshot.
type Label struct {
	Version             int               `json:"version"`
	TaskID              string            `json:"taskId"`
	SnapshotHarvestedAt string            `json:"snapshotHarvestedAt"`
	Labeler             Labeler           `json:"labeler"`
	LabeledAt           string            `json:"labeledAt"`
	Candidates          []study.Candidate `json:"candidates"`
	Gold                []study.Gold      `json:"gold"`
}

// Labeler is who made a label.
type Labeler struct {
	Kind     string `json:"kind"`
	ID       string `json:"id"`
	Reviewed bool   `json:"reviewed"`
}

// NewLabel starts a model's label of a snapshot.
func NewLabel(snapshot Snapshot, labeler string) Label {
	return Label{
		Version: 1, TaskID: snapshot.TaskID, SnapshotHarvestedAt: snapshot.HarvestedAt,
		Labeler: Labeler{Kind: "llm", ID: labeler}, LabeledAt: snapshot.HarvestedAt,
	}
}

// Row is one answer of one judge.
type Row struct {
	study.Row
	Probabilities map[string]float64 `json:"probabilities,omitzero"`
}

// NewRow starts a judge's answer to a rubric for one item of a task.
func NewRow(run, judge string, rubric Rubric, task study.Task, split, item string) Row {
	stage := map[string]string{"noul": "s4", "score": "s6", "choice": "s1"}[rubric.Kind]
	return Row{Row: study.Row{
		RunID: run, Stage: stage, Judge: judge, RubricID: rubric.ID, RubricVersion: rubric.Version, Kind: rubric.Kind,
		TaskID: task.ID, Split: split, Lang: task.Lang, Profile: task.Profile, ItemID: item,
	}}
}

// Answer sets the grade of a score row, or else the probability, and the decision that follows from it.
func (r *Row) Answer(value float64) {
	if r.Kind == "score" {
		r.Grade, r.Decision = &value, strconv.Itoa(int(value+0.5))
	} else {
		r.Prob, r.Decision = &value, strconv.FormatBool(value >= 0.5)
	}
}
