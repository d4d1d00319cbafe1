package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"pubcheck/bench/corpus"
	"pubcheck/internal/study"
	"pubcheck/internal/study/harvest"
	"pubcheck/internal/text/wtf8"
)

// driftJobs compare a published study with a later harvest. A finding is a lost block.
func driftJobs() []Job {
	shift := func(paragraphs []string) []string {
		return slices.Insert(paragraphs, 0, "Three new paragraphs,", "so that the same ones", "get a heading.")
	}
	edit := func(paragraphs []string) []string {
		paragraphs[1] = "This paragraph was replaced."
		return paragraphs
	}
	return []Job{
		driftStudyJob("drift-shifted", 20*MB, shift),
		driftStudyJob("drift-edited", 2*MB, edit),
		{Name: "drift-rewritten", Prepare: prepareRewrittenPage},
		restoreJob(),
	}
}

func driftStudyJob(name string, usualBytes int, edit func([]string) []string) Job {
	return Job{Name: name, Prepare: func(w Workspace) (Setup, error) {
		_, err := corpus.Study{SnapshotBytes: w.Size.Of(usualBytes)}.Write(w.Path("raw"))
		sizes, laterErr := corpus.Study{SnapshotBytes: w.Size.Of(usualBytes), Edit: edit}.Write(w.Path("later"))
		return Setup{InputBytes: sizes.Snapshots, Tools: []Tool{driftTool()}}, errors.Join(err, laterErr, publishRaw(w))
	}}
}

// prepareRewrittenPage makes one page of which no block survives. The large one has the
// harvester's cap of 200,000 units.
func prepareRewrittenPage(w Workspace) (Setup, error) {
	const snapshot = "data/candidates.v1/dc-01.json"
	var size int64
	for seed, folder := range []string{"raw", "later"} {
		page := harvest.NewSnapshot(study.Task{ID: "dc-01", Query: "page"}, "generated", "2026-01-01T00:00:00.000Z")
		harvest.AddPage(&page, study.Result{URL: "https://example.org/page"}, packedBlocks(corpus.NewWriter(uint64(seed)), w.Size.Of(20_000)))
		var err error
		size, err = harvest.Folder(w.Path(folder)).WriteSnapshot(page)
		if err != nil {
			return Setup{}, err
		}
	}
	baseline := w.Path("every_window")
	err := errors.Join(publishRaw(w), prepareWith("go", "build", "-o", baseline, "./bench/peers/every_window.go"))
	return Setup{InputBytes: size, Tools: []Tool{driftTool(), {
		Name: "tenth-of-every-window", Command: []string{baseline, "published/" + snapshot, "later/" + snapshot},
		Version: []string{"go", "version"}, Findings: countItems,
	}}}, err
}

// packedBlocks packs paragraphs as the harvester does: into blocks of up to 1,200 units.
func packedBlocks(w *corpus.Writer, units int) []harvest.Section {
	blocks := []harvest.Section{{Text: w.Paragraph(100)}}
	for written := wtf8.Units(blocks[0].Text); written < units; {
		paragraph, open := w.Paragraph(60+w.IntN(400)), &blocks[len(blocks)-1].Text
		if wtf8.Units(*open+paragraph) > 1200 {
			blocks = append(blocks, harvest.Section{Text: paragraph})
		} else {
			*open += "\n\n" + paragraph
		}
		written += wtf8.Units(paragraph) + len("\n\n")
	}
	return blocks
}

func publishRaw(w Workspace) error {
	return prepareWith(w.Pubcheck, "strip", w.Path("raw"), w.Path("published"))
}

func prepareWith(program string, arguments ...string) error {
	if out, err := exec.Command(program, arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func driftTool() Tool {
	return Tool{
		Name:    "pubcheck",
		Command: []string{"pubcheck", "verify", "drift", "published", "--against", "later", "--format", "json"},
		Exits:   []int{0, 1},
		Findings: func(stdout []byte) (int, error) {
			var report struct{ Summary struct{ Changed int } }
			err := json.Unmarshal(stdout, &report)
			return report.Summary.Changed, err
		},
	}
}
