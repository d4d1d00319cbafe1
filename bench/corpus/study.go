package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"

	"pubcheck/internal/study"
	"pubcheck/internal/study/harvest"
)

// Where Study puts its one run.
const (
	RunDir   = "results/bench-1"
	RowsPath = RunDir + "/results.jsonl.gz"
)

const (
	pagesPerTask  = 8
	rowsPerTask   = 1000
	usualSnapshot = 250_000
	moment        = "2026-01-01T00:00:00.000Z"
)

// Study describes a raw study: tasks, rubrics, snapshots, labels, and a run without its report.json.
type Study struct {
	// SnapshotBytes is about the size of all snapshots together. With 0, pages are a few lines each.
	SnapshotBytes int
	// Rows is the number of result rows, a thousand to a task at most. With 0 there is no run.
	Rows int
	// Tasks is the number of tasks. By default there are enough for the rows, and for snapshots of 250 kB.
	Tasks int
	// Edit, if set, may change each page's paragraphs. The same Study with an Edit is a later harvest.
	Edit func(paragraphs []string) []string
}

// Sizes are the bytes that a study holds, before compression.
type Sizes struct{ Snapshots, Rows int64 }

// Write writes the study into dir.
func (s Study) Write(dir string) (sizes Sizes, err error) {
	count := cmp.Or(s.Tasks, max(s.SnapshotBytes/usualSnapshot, (s.Rows+rowsPerTask-1)/rowsPerTask, 2))
	w, folder := NewWriter(4), harvest.Folder(dir)
	var tasks []task
	var lines []study.Task
	for n := range count {
		// A page's text stands in its snapshot twice, once whole and once in blocks.
		t := w.task(n, s.SnapshotBytes/count/pagesPerTask*100/225, s.Edit)
		size, err := folder.WriteSnapshot(t.snapshot)
		if err := errors.Join(err, folder.WriteLabel(t.label)); err != nil {
			return sizes, err
		}
		sizes.Snapshots += size
		t.snapshot = study.Snapshot{}
		tasks, lines = append(tasks, t), append(lines, t.Task)
	}
	if err := folder.WriteTasks(lines, rubrics()); err != nil || s.Rows == 0 {
		return sizes, err
	}

	splits, meta := study.Splits("v1", lines), harvest.Meta{StartedAt: moment}
	sizes.Rows, err = harvest.WriteLines(filepath.Join(dir, RowsPath), func(lines *harvest.Lines) {
		for n, t := range tasks {
			for _, row := range w.rows(t, splits[t.ID], s.Rows*(n+1)/count-s.Rows*n/count) {
				lines.Add(row)
				meta.Count(row)
			}
		}
	})
	_, metaErr := harvest.WriteJSON(filepath.Join(dir, RunDir, "meta.json"), meta, "  ")
	return sizes, errors.Join(err, metaErr)
}

type task struct {
	study.Task
	snapshot study.Snapshot
	label    study.Label
	blocks   [][]string // the block ids of each candidate
}

func (w *Writer) task(n, pageBytes int, edit func([]string) []string) task {
	t := task{Task: study.Task{
		Traps: []string{"older versions"}, Notes: "Generated for a benchmark.",
		ID:      fmt.Sprintf("%c%c-%03d", 'a'+n/26000, 'a'+n/1000%26, n%1000),
		Profile: pick(w, profiles()), Lang: pick(w, []string{"en", "zh", "mixed"}), Goal: w.Paragraph(1), Query: w.Word() + " " + w.Word(),
		Needs:       []study.Need{{ID: "n1", Text: w.Paragraph(1), Critical: true}, {ID: "n2", Text: w.Paragraph(1)}},
		Constraints: []study.Constraint{{ID: "c1", Kind: "entity", Value: w.Word(), Strength: "hard"}},
	}}
	t.snapshot = harvest.NewSnapshot(t.Task, "generated", moment)
	t.label = harvest.NewLabel(t.snapshot, "generated")
	t.label.Gold = []study.Gold{{NeedID: "n1"}, {NeedID: "n2"}}
	for range pagesPerTask {
		result := study.Result{URL: w.URL(), Title: w.Word() + " " + w.Word(), Snippet: w.Paragraph(100)}
		harvest.AddPage(&t.snapshot, result, w.sections(pageBytes, edit))
		blocks := t.snapshot.Pages[len(t.blocks)].Blocks
		var ids []string
		for _, block := range blocks {
			ids = append(ids, block.BlockID)
		}
		t.blocks = append(t.blocks, ids)

		relevance, choice := w.IntN(4), w.Float64()
		t.label.Candidates = append(t.label.Candidates, study.Candidate{
			URL: result.URL, Relevance: float64(relevance), NavPage: w.IntN(8) == 0,
			ConstraintChecks: []study.ConstraintCheck{{ConstraintID: "c1", Satisfied: pick(w, []string{"yes", "no", "unknown"})}},
		})
		if relevance >= 2 && len(blocks) > 0 {
			gold, block := &t.label.Gold[relevance-2], blocks[int(choice*float64(len(blocks)))]
			gold.Evidence = append(gold.Evidence, study.Evidence{URL: result.URL, BlockID: block.BlockID, Hash: block.Hash})
		}
	}
	return t
}

// sections makes a page of at least four paragraphs, and about size bytes.
func (w *Writer) sections(size int, edit func([]string) []string) []harvest.Section {
	var paragraphs []string
	for written := 0; written < size || len(paragraphs) < 4; {
		paragraph := w.Paragraph(min(300+w.IntN(800), size/4+1))
		paragraphs, written = append(paragraphs, paragraph), written+len(paragraph)
	}
	if edit != nil {
		paragraphs = edit(paragraphs)
	}
	sections := make([]harvest.Section, len(paragraphs))
	for i, paragraph := range paragraphs {
		sections[i].Text = paragraph
		if i%3 == 0 && size > 0 {
			sections[i].Heading = "Section " + strconv.Itoa(len(paragraph))
		}
	}
	return sections
}

func profiles() []string {
	return []string{"docs_code", "news_fact", "academic", "experience", "compare", "general"}
}

// rubrics lists the gates, then the score and the choice.
func rubrics() []harvest.Rubric {
	var all []harvest.Rubric
	add := func(id, kind string) *harvest.Rubric {
		all = append(all, harvest.Rubric{ID: id + ".v1", Version: "v1", Lang: "zh", Kind: kind, Description: "基准测试。", Instructions: "{candidate}"})
		return &all[len(all)-1]
	}
	for _, gate := range []string{"single", "relevance", "constraint", "nav"} {
		add("gate."+gate, "noul")
	}
	add("score.support", "score").Criteria = []string{"无", "低", "中", "高"}
	choice := add("profile.choice", "choice")
	choice.Options = map[string]string{}
	for _, profile := range profiles() {
		choice.Options[profile] = profile
	}
	return all
}

// rows returns count answers for a task. Judges take turns at all its questions, each with more noise than the last.
func (w *Writer) rows(t task, split string, count int) []study.Row {
	rows, all := make([]study.Row, 0, count+200), rubrics()
	for judge := 0; len(rows) < count; judge++ {
		name, noise := "judge-"+strconv.Itoa(judge), 0.3+0.1*float64(judge)
		for _, rubric := range all {
			rows = append(rows, w.request(w.answers(t, harvest.NewRow("bench-1", name, rubric, t.Task, split, t.ID), noise))...)
		}
	}
	return rows[:count]
}

// answers asks one rubric of every item that it applies to.
func (w *Writer) answers(t task, row study.Row, noise float64) (rows []study.Row) {
	row.Model = row.Judge + "-1"
	if row.Kind == "choice" {
		harvest.Answer(&row, w.Float64())
		row.Decision = pick(w, []string{t.Profile, pick(w, profiles())})
		return []study.Row{row}
	}
	if row.RubricID == "gate.constraint.v1" {
		row.ConstraintID = "c1"
	}
	for i, candidate := range t.label.Candidates {
		guess := func() float64 { return 1 / (1 + math.Exp(1.5-candidate.Relevance-4*noise*w.NormFloat64())) }
		if row.Kind == "noul" {
			row.ItemID = candidate.URL
			harvest.Answer(&row, guess())
			rows = append(rows, row)
			continue
		}
		for _, id := range t.blocks[i][:min(len(t.blocks[i]), 4)] {
			for _, need := range t.Needs {
				row.ItemID, row.NeedID = id, need.ID
				harvest.Answer(&row, math.Round(3000*guess())/1000)
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// request marks rows as the answers to one request. One request in a hundred fails.
func (w *Writer) request(rows []study.Row) []study.Row {
	id, latency, size := w.Chars(hexDigits, 8), float64(200+w.IntN(2000)), float64(len(rows))
	failed, cached := w.IntN(100) == 0, w.IntN(10) == 0
	for i := range rows {
		row := &rows[i]
		if failed {
			row.Prob, row.Grade, row.Decision, row.Error = nil, nil, "", "HTTP 503"
			continue
		}
		row.RequestID, row.LatencyMs, row.BatchSize, row.Cached = row.Judge+"-"+id, latency, &size, cached
		if i == 0 {
			row.Usage = &study.Usage{InputTokens: float64(500 + w.IntN(20000)), OutputTokens: size}
		}
	}
	return rows
}
