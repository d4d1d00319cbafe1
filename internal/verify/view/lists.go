package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/output"
)

// maxRows keeps a list short enough for a browser. A list that is cut says so.
const maxRows = 5000

func place(path string, line, column int, pointer string) string {
	for _, number := range []int{line, column} {
		if number > 0 {
			path += fmt.Sprintf(":%d", number)
		}
	}
	return strings.TrimSpace(path + " " + pointer)
}

func placeOf(f output.Figure) string { return place(f.Path, f.Line, f.Column, f.Pointer) }

func (w *writer) row(status output.Status, label, where, target, text string) {
	w.printf(`<li><span class="figure %s">%s</span><div>`, status, label)
	if target != "" {
		w.printf(`<a href="#%s">%s</a>`, target, where)
	} else {
		w.printf(`<b>%s</b>`, where)
	}
	w.printf(" %s</div>\n", text)
}

// problems lists all that is neither fine nor merely unbacked, with links to the figures.
func (w *writer) problems(result *output.Result, sheets []*sheet) {
	list := &writer{mask: w.mask}
	listed := 0
	figure := func(f output.Figure, where, target, text string) {
		listed++
		if listed <= maxRows {
			list.row(f.Status, wording(f.Status), where, target, text)
		}
	}
	inSheets := map[string]bool{}
	for _, s := range sheets {
		for i, f := range s.page.Figures {
			if isProblem(f.Status) {
				figure(f.Figure, w.mask(placeOf(f.Figure)), s.markOf[i].anchor(), w.mask(f.Describe()))
				inSheets[place(w.mask(f.Path), f.Line, f.Column, "")] = true
			}
		}
	}
	for i, f := range result.Figures {
		switch {
		case !isProblem(f.Status):
		case f.Origin != nil:
			figure(f, placeOf(f), rowAnchor(i), f.Describe())
		case !inSheets[place(f.Path, f.Line, f.Column, "")]:
			figure(f, placeOf(f), "", f.Describe())
		}
	}
	if listed > maxRows {
		list.row(output.Uncovered, "more", output.Count(listed-maxRows, "other figure"), "", "are listed by --format json.")
	}
	for _, f := range result.Findings {
		status := output.Accepted
		if f.Severity == output.Error {
			status = output.Mismatch
		}
		list.row(status, string(f.Severity), place(f.Path, f.Line, f.Column, f.Pointer), "", f.Message)
	}
	for _, gap := range result.Unread {
		list.row(output.Failed, "not read", gap.Path, "", gap.Reason)
	}
	for _, gap := range result.Unverifiable {
		list.row(output.Accepted, "unverifiable", gap.Path, "", gap.Reason)
	}
	if list.Len() > 0 {
		w.WriteString(`<section class="sheet"><h2 class="name">To look at</h2><ul class="problems">`)
		w.WriteString(list.String() + "</ul></section>\n")
	}
	w.notes(result.Notes)
}

// notes are folded away once they would push the documents out of sight.
func (w *writer) notes(notes []string) {
	const few = 3
	if len(notes) == 0 {
		return
	}
	w.printf(`<details class="sheet"%s><summary class="name">%s</summary><ul class="remarks">`,
		openIf(len(notes) <= few), output.Count(len(notes), "note"))
	for _, note := range notes {
		w.printf("<li>%s\n", note)
	}
	w.WriteString("</ul></details>\n")
}

func openIf(open bool) string {
	if open {
		return " open"
	}
	return ""
}

// unbacked lists the numbers that no claim backs, by section.
func (w *writer) unbacked(sheets []*sheet) {
	const few = 40
	list, count := &writer{mask: w.mask}, 0
	for _, s := range sheets {
		last := "\x00"
		for i, f := range s.page.Figures {
			if f.Status != output.Uncovered || s.markOf[i].anchor() == "" {
				continue
			}
			if f.Section != last {
				heading := cmp.Or(f.Section, s.page.Path)
				if len(sheets) > 1 && f.Section != "" {
					heading = s.page.Path + ": " + heading
				}
				list.printf("\n<dt>%s<dd>", w.mask(heading))
			}
			list.printf(`<a href="#%s">%s</a> `, s.markOf[i].anchor(), w.mask(f.Printed))
			last, count = f.Section, count+1
		}
	}
	if count > 0 {
		w.printf(`<details class="sheet"%s><summary class="name">%s</summary><dl class="unbacked">`,
			openIf(count <= few), output.Count(count, "unbacked number"))
		w.WriteString(list.String() + "</dl></details>\n")
	}
}

func rowAnchor(figure int) string { return fmt.Sprintf("r%d", figure) }

// groupBy splits some indexes by a key, in the order of first appearance.
func groupBy(indexes []int, key func(int) string) [][]int {
	var groups [][]int
	position := map[string]int{}
	for _, i := range indexes {
		k := key(i)
		if _, ok := position[k]; !ok {
			position[k], groups = len(groups), append(groups, nil)
		}
		groups[position[k]] = append(groups[position[k]], i)
	}
	return groups
}

// recomputed tabulates the figures that have no document to be marked in, by file and by group.
func (w *writer) recomputed(figures []output.Figure) {
	var indexes []int
	for i, f := range figures {
		if f.Origin != nil {
			indexes = append(indexes, i)
		}
	}
	for _, file := range groupBy(indexes, func(i int) string { return figures[i].Path }) {
		first := figures[file[0]]
		w.printf(`<section class="sheet"><h2 class="name">%s</h2><p class="intro">Its %s were recomputed from %s.</p>`,
			first.Path, output.Count(len(file), "figure"), w.mask(first.Origin.From))
		room := maxRows
		for _, group := range groupBy(file, func(i int) string { return figures[i].Origin.Group }) {
			room -= w.group(figures, group, room)
		}
		w.WriteString("</section>\n")
	}
}

// group shows every figure that needs a look, and those that agree while there is room. It returns how many of those it showed.
func (w *writer) group(figures []output.Figure, group []int, room int) (shown int) {
	problems := len(slices.DeleteFunc(slices.Clone(group), func(i int) bool { return !isProblem(figures[i].Status) }))
	status, tally := output.OK, fmt.Sprintf("all %s agree", output.Grouped(len(group)))
	if problems > 0 {
		status = output.Mismatch
		tally = fmt.Sprintf("%s of %s to look at", output.Grouped(problems), output.Grouped(len(group)))
	}
	w.printf(`<details class="group"%s><summary>%s <span class="figure %s">%s</span></summary>`,
		openIf(problems > 0), w.mask(figures[group[0]].Origin.Group), status, tally)
	w.WriteString("<table><tr><th>Figure<th>Published<th>Recomputed<th>Verdict\n")
	show := func(value any) string {
		if value == nil {
			return "none"
		}
		return output.Show(value)
	}
	for _, i := range group {
		f := figures[i]
		if !isProblem(f.Status) && shown >= room {
			continue
		} else if !isProblem(f.Status) {
			shown++
		}
		w.printf(`<tr id="%s"><td>%s <code>%s</code><td>%s<td>%s<td><span class="figure %s">%s</span>`+"\n",
			rowAnchor(i), w.mask(f.Origin.Name), f.Pointer, show(f.Published), show(f.Computed), f.Status, wording(f.Status))
	}
	w.WriteString("</table>")
	if left := len(group) - problems - shown; left > 0 {
		w.printf(`<p class="help">Left out here: %s that agree. --format json lists them.</p>`, output.Count(left, "figure"))
	}
	w.WriteString("</details>\n")
	return shown
}
