package drift

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"pubcheck/internal/output"
)

//go:embed page.html
var pageTemplate string

type htmlView struct {
	*Report
	Verdict  string
	Outcome  string
	Shares   []shareView
	Extras   []string
	Counts   []statusCount
	Weakened []needView
	Tasks    []taskView
}

type shareView struct{ Figure, Label, Detail string }

type needView struct {
	Need
	Anchor int
	Class  string
	Phrase string
}

type taskView struct {
	ID    string
	Lost  bool
	Needs []needView
	Pages []pageView
}

type pageView struct {
	URL, Counts, Remarks string
	Lost                 bool
	Strip                template.HTML
}

// HTML writes one page that needs no other file, no script and no network.
func (r *Report) HTML(w io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{"grouped": output.Grouped[int], "plain": output.Plain}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	total := r.Summary
	view := htmlView{
		Report: r, Verdict: r.verdict(), Extras: slices.Concat(total.extras(), r.Notes), Counts: total.counts(),
		Outcome: map[output.Exit]string{output.Passed: "passed", output.Failure: "failed", output.Unfinished: "unfinished"}[r.Exit()],
		Shares: []shareView{
			newShareView("of needs still have evidence", total.NeedsWithEvidence, total.needsChecked(), total.NeedsUnchecked),
			newShareView("of blocks were found", total.found(), total.checked(), total.Unchecked),
		},
	}
	anchors := map[string]int{}
	task := func(id string) *taskView {
		if _, known := anchors[id]; !known {
			anchors[id], view.Tasks = len(view.Tasks), append(view.Tasks, taskView{ID: id})
		}
		return &view.Tasks[anchors[id]]
	}
	for _, p := range r.Pages {
		t := task(p.TaskID)
		t.Lost = t.Lost || p.Status.lost()
		t.Pages = append(t.Pages, pageView{p.URL, p.tally().phrase(), p.remarks(), p.Status.lost(), strip(p.Blocks)})
	}
	for _, need := range r.Needs {
		if need.Gold > 0 {
			t := task(need.TaskID)
			t.Needs = append(t.Needs, newNeedView(need, 0))
		}
	}
	for _, need := range r.weakened() {
		view.Weakened = append(view.Weakened, newNeedView(need, anchors[need.TaskID]))
	}
	buffered := bufio.NewWriter(w)
	if err := page.Execute(buffered, view); err != nil {
		return err
	}
	return buffered.Flush()
}

func newShareView(label string, part, whole, unchecked int) shareView {
	if whole == 0 {
		return shareView{"–", label, "none was checked"}
	}
	return shareView{percent(part, whole), label, output.Grouped(part) + " of " + output.Grouped(whole) + leftOut(unchecked)}
}

func newNeedView(need Need, anchor int) needView {
	view := needView{Need: need, Anchor: anchor, Phrase: need.phrase(), Class: "whole"}
	switch {
	case need.lost():
		view.Class = "gone"
	case need.Found+need.Unchecked < need.Gold:
		view.Class = "fewer"
	case need.Found == 0:
		view.Class = "unknown"
	}
	return view
}

// strip draws each block as wide as its text is long. A study has too many for the template engine.
func strip(blocks []Block) template.HTML {
	var html []byte
	for _, block := range blocks {
		class, title := string(block.Status), fmt.Sprintf("%s: %s, %d units at %d", output.Plain(block.BlockID), block.Status, block.Length, block.Start)
		if block.Status == Moved {
			title += fmt.Sprintf(", now at %d", *block.NewStart)
		}
		if block.Live != "" {
			class, title = class+" archived", title+" in the archive; live: "+string(block.Live)
		}
		if block.Gold {
			class, title = class+" gold", title+", gold"
		}
		html = fmt.Appendf(html, `<i class="%s" style="flex-grow:%d" title="%s"></i>`, class, max(block.Length, 1), template.HTMLEscapeString(title))
	}
	return template.HTML(html)
}
