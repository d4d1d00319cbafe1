package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/study"
	"pubcheck/internal/study/harvest"
)

//go:embed source
var sourceFiles embed.FS

// source is the written part of the example; the files say what their keys mean.
type source struct {
	pages   map[string]page
	edits   map[string]edit
	tasks   []task
	rubrics []harvest.Rubric
}

type page struct {
	URL, Title string
	Nav        bool
	Sections   []harvest.Section
}

type edit struct {
	Prepend *harvest.Section
	Replace []string
	Gone    bool
}

type task struct {
	ID, Profile, Lang, Goal, Query, Constraint string
	Needs, Traps                               []string
	Results                                    []struct {
		Page      string
		Relevance float64
		Meets     bool
		Gold      map[string][]string
	}
}

func readSource() (source, error) {
	var s source
	err := errors.Join(read("pages", &s.pages), read("later", &s.edits), read("tasks", &s.tasks), read("rubrics", &s.rubrics))
	return s, err
}

func read(name string, into any) error {
	text, err := sourceFiles.ReadFile("source/" + name + ".yaml")
	if err != nil {
		return err
	}
	root, err := yaml.Decode(bytes.NewReader(text))
	if err == nil {
		err = json.Unmarshal(root.JSON(), into, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true))
	}
	if err != nil {
		return fmt.Errorf("source/%s.yaml: %w", name, err)
	}
	return nil
}

func (t task) line() study.Task {
	line := study.Task{
		Traps: append([]string{}, t.Traps...), Notes: "Written for the example; the labels are model-labelled.",
		ID: t.ID, Profile: t.Profile, Lang: t.Lang, Goal: t.Goal, Query: t.Query,
		Constraints: []study.Constraint{{ID: "c1", Kind: "entity", Value: t.Constraint, Strength: "hard"}},
	}
	for i, need := range t.Needs {
		line.Needs = append(line.Needs, study.Need{ID: fmt.Sprint("n", i+1), Text: need, Critical: i == 0})
	}
	return line
}

// snapshot harvests a task's pages, after the given edits.
func (s source) snapshot(t task, harvestedAt string, edits map[string]edit) study.Snapshot {
	snapshot := harvest.NewSnapshot(t.line(), "listed", harvestedAt)
	for _, result := range t.Results {
		p := s.pages[result.Page]
		harvest.AddPage(&snapshot, study.Result{URL: p.URL, Title: p.Title, Snippet: p.snippet()}, edits[result.Page].apply(p.Sections))
	}
	return snapshot
}

// snippet is the start of the page, as a search engine might show it.
func (p page) snippet() string {
	if len(p.Sections) == 0 {
		return "This page has moved or was removed."
	}
	const width = 90 // bytes, so Chinese gets a third as many characters
	text := p.Sections[0].Text
	for at, r := range text {
		if at >= width && (r == ' ' || r > 0x2E80) {
			return text[:at] + " …"
		}
	}
	return text
}

func (e edit) apply(sections []harvest.Section) []harvest.Section {
	if e.Gone {
		return nil
	}
	sections = slices.Clone(sections)
	for i := range sections {
		sections[i].Text = strings.NewReplacer(e.Replace...).Replace(sections[i].Text)
	}
	if e.Prepend != nil {
		sections = slices.Insert(sections, 0, *e.Prepend)
	}
	return sections
}

// label turns the headings that the source names into the blocks of a snapshot.
func (s source) label(t task, snapshot study.Snapshot) (study.Label, error) {
	label := harvest.NewLabel(snapshot, "model-labelled")
	for _, result := range t.Results {
		p, satisfied := s.pages[result.Page], "no"
		if p.URL == "" {
			return label, fmt.Errorf("task %s: there is no page %s", t.ID, result.Page)
		}
		if result.Meets {
			satisfied = "yes"
		}
		label.Candidates = append(label.Candidates, study.Candidate{
			URL: p.URL, Relevance: result.Relevance, NavPage: p.Nav,
			ConstraintChecks: []study.ConstraintCheck{{ConstraintID: "c1", Satisfied: satisfied}},
		})
	}
	for _, need := range t.line().Needs {
		gold := study.Gold{NeedID: need.ID}
		for i, result := range t.Results {
			p := snapshot.Pages[i]
			for _, heading := range result.Gold[need.ID] {
				at := slices.IndexFunc(p.Blocks, func(b study.Block) bool { return b.Heading == heading })
				if at < 0 {
					return label, fmt.Errorf("task %s: page %s has no section %q", t.ID, result.Page, heading)
				}
				gold.Evidence = append(gold.Evidence, study.Evidence{URL: p.URL, BlockID: p.Blocks[at].BlockID, Hash: p.Blocks[at].Hash})
			}
		}
		label.Gold = append(label.Gold, gold)
	}
	return label, nil
}
