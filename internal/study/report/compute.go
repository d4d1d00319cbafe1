// Package report recomputes the report.json of a study's runs from their rows, and compares the two.
package report

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/study"
	"pubcheck/internal/verify/stats"
)

// DefaultMinRecall is the recall at which thresholds are set, unless a report names another.
const DefaultMinRecall = 0.95

// A run may have this many judges, and this many pairs of judge and rubric: each gives dozens of figures.
const maxEntries = 10_000

// Compute returns the report.json of a run that has rows. It has no generatedAt, so the same data gives the same bytes.
func Compute(ctx context.Context, fsys fs.FS, s *study.Study, run *study.Run, minRecall float64) ([]byte, error) {
	t, err := tallyRows(ctx, fsys, run.Rows, newTruths(fsys, s))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run.Rows, err)
	}
	head := object{{"runId", run.Name}, {"minRecall", minRecall}, {"labelers", t.labelers()}}
	return encode(append(head, t.figures(minRecall)...))
}

// tally is what the figures need of a run's rows.
type tally struct {
	judges   []*judge // in order of first appearance
	byName   map[string]*judge
	scoring  []*judge // in order of their first graded row
	entries  int
	labelled []*label // in order of first appearance
	tasks    map[taskKey]int32
}

// taskKey tells tasks apart, also where two sets use one id.
type taskKey struct {
	id    string
	label *label
}

type judge struct {
	name    string
	covered taskSet
	gates   map[string]*gate // by rubric id
	score   score
	profile [sliceCount]struct{ n, correct int }
	cost    cost
}

func tallyRows(ctx context.Context, fsys fs.FS, path string, known truths) (*tally, error) {
	t := &tally{byName: map[string]*judge{}, tasks: map[taskKey]int32{}}
	readers := sync.Pool{New: func() any { return new(rowReader) }}
	err := withContent(fsys, path, func(content io.Reader) error {
		return record.Map(content, record.Options{Format: record.JSONL}, func(batch *record.Batch) (*rowReader, error) {
			reader := readers.Get().(*rowReader)
			return reader, reader.readBatch(batch, known)
		}, func(reader *rowReader) error {
			defer readers.Put(reader)
			for i := range reader.rows {
				t.add(&reader.rows[i])
			}
			if t.entries > maxEntries {
				return fmt.Errorf("the rows pass the limit of %d judges and rubrics in one run", maxEntries)
			}
			return ctx.Err()
		})
	})
	return t, err
}

func (r *rowReader) readBatch(batch *record.Batch, known truths) error {
	r.rows = slices.Grow(r.rows[:0], len(batch.Records))[:len(batch.Records)]
	for i := range batch.Records {
		if err := r.read(&batch.Records[i], &r.rows[i]); err != nil {
			return err
		}
		if err := r.rows[i].lookUp(known); err != nil {
			return fmt.Errorf("its rows cannot be scored: %w", err)
		}
	}
	return nil
}

// withContent hands over a file's content, decompressed and as UTF-8.
func withContent(fsys fs.FS, path string, read func(io.Reader) error) error {
	content, err := unwrap.OpenFile(fsys.Open(path))
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return read(content)
}

func (t *tally) add(r *row) {
	j, task := t.judge(r.judge), t.task(r)
	j.cost.add(r)
	if string(r.stage) == "s4" {
		t.gate(j, r).add(r, task)
	}
	if r.failed {
		return
	}
	j.covered.add(task)
	switch {
	case string(r.stage) == "s6" && !math.IsNaN(r.grade):
		if j.score.tasks.size() == 0 {
			t.scoring = append(t.scoring, j)
		}
		j.score.add(r, task)
	case string(r.stage) == "s1" && len(r.decision) > 0:
		for s := range sliceCount {
			if s.holds(sliceOf(r.lang)) {
				j.profile[s].n++
				j.profile[s].correct += oneIf(string(r.decision) == string(r.profile))
			}
		}
	}
}

func (t *tally) judge(name []byte) *judge {
	j := t.byName[string(name)]
	if j == nil {
		j = &judge{name: string(name), gates: map[string]*gate{}}
		t.byName[j.name], t.judges = j, append(t.judges, j)
		t.entries++
	}
	return j
}

func (t *tally) gate(j *judge, r *row) *gate {
	g := j.gates[string(r.rubricID)]
	if g == nil {
		g = newGate(j.name, string(r.rubricID), string(r.rubricVersion))
		j.gates[g.rubricID] = g
		t.entries++
	}
	return g
}

// task numbers a row's task.
func (t *tally) task(r *row) int32 {
	number, known := t.tasks[taskKey{string(r.taskID), r.label}]
	if !known {
		number = int32(len(t.tasks))
		t.tasks[taskKey{string(r.taskID), r.label}] = number
		if r.label != nil {
			t.labelled = append(t.labelled, r.label)
		}
	}
	return number
}

func (t *tally) labelers() list {
	names, seen := list{}, map[string]bool{}
	for _, l := range t.labelled {
		if !seen[l.labeler] {
			seen[l.labeler], names = true, append(names, l.labeler)
		}
	}
	return names
}

// figures returns the sections of the report that hold figures.
func (t *tally) figures(minRecall float64) object {
	splits := map[string]int{}
	for _, l := range t.labelled {
		splits[l.split]++
	}
	var coverage object
	var profiles, costs list
	var gates []*gate
	for _, j := range t.judges {
		coverage = append(coverage, member{j.name, count(j.covered.size())})
		costs = append(costs, j.cost.figures(j.name))
		if j.profile[all].n > 0 {
			profiles = append(profiles, j.profileFigures())
		}
		for _, rubric := range slices.Sorted(maps.Keys(j.gates)) {
			if g := j.gates[rubric]; len(g.samples) > 0 {
				gates = append(gates, g)
			}
		}
	}

	gateFigures := make(list, len(gates))
	var common object
	var scores list
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	inParallel := func(work func()) { group.Go(func() error { work(); return nil }) }
	inParallel(func() { scores = scoreFigures(t.scoring) })
	inParallel(func() { common = commonGateFigures(gates) })
	for i, g := range gates {
		inParallel(func() { gateFigures[i] = g.figures(minRecall) })
	}
	_ = group.Wait() // nothing fails

	return object{
		{"tasks", object{{"total", count(len(t.labelled))}, {"calibration", count(splits[study.Calibration])},
			{"test", count(splits[study.Test])}}},
		{"coverage", coverage},
		{"gate", gateFigures},
		{"gateCommon", common},
		{"score", scores},
		{"profile", profiles},
		{"cost", costs},
	}
}

func (j *judge) profileFigures() object {
	return object{
		{"judge", j.name},
		{"n", count(j.profile[all].n)},
		{"accuracy", bySlice(func(s slice) object {
			return object{{"acc", stats.Share(j.profile[s].correct, j.profile[s].n)}, {"n", count(j.profile[s].n)}}
		})},
	}
}
