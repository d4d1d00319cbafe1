package claim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/claim/printed"
)

// Nobody can guess how εcp or a stacked header was read, so the messages here show the labels themselves.

// unused are the labels of a place that nothing in the query is bound to, and so the only ones worth suggesting.
type unused struct {
	fields []string // headers that could name a column of the query
	plain  []string // those, and the headers that name one: any of them could take a template
	keys   []string // labels that could be those of a row of the query
}

func (t *tableClaim) unusedLabels(l layout) unused {
	var free unused
	for _, each := range slices.Concat(l.rows, l.columns) {
		switch {
		case each.keyed && each.key == nil && !t.skipsLine(each.texts(), each.group):
			free.keys = append(free.keys, each.name())
		case !each.keyed && !each.named:
			free.fields = append(free.fields, each.name())
		}
		if !each.keyed && each.field.template == nil {
			free.plain = append(free.plain, each.name())
		}
	}
	return unused{choices(free.fields), choices(free.plain), choices(free.keys)}
}

func (u unused) aboutRow(keys []string) string {
	const partial = "if only some rows are meant to be, add partial: true"
	if len(u.keys) == 0 {
		return "; " + partial
	}
	// Of several keys, the one at fault is likely the one that is most like a label without data.
	nearest, least := "", math.Inf(1)
	for _, key := range append(choices(keys), excerpt(strings.Join(keys, " "))) {
		label := suggest.Nearest(key, u.keys)
		distance := levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(label))
		if share := float64(distance) / float64(max(len(key), len(label))); share < least {
			nearest, least = label, share
		}
	}
	return fmt.Sprintf("; the nearest label without data is %s: map it under labels or, %s", quote(nearest), partial)
}

func (u unused) aboutColumn(name string) string {
	if len(u.fields) == 0 {
		return "; put it in a template under cells, or leave it out of the query"
	}
	return fmt.Sprintf("; the nearest label is %s: name the column so with AS, or use labels or cells; those not in use are %s",
		quote(suggest.Nearest(name, u.fields)), quoteSome(u.fields))
}

func (t *tableClaim) noTable(g group) error {
	if g.under == "" || len(t.doc.Tables) == 0 {
		return fmt.Errorf("there is no table%s; a text claim can match lines", g.under)
	}
	var places []string
	for i := range t.doc.Tables {
		places = append(places, t.outline.nameAt(t.doc.Tables[i].Start))
	}
	return fmt.Errorf("there is no table%s; there are tables under %s", g.under, quoteSome(places))
}

func (t *tableClaim) tie(a, b layout) error {
	return fmt.Errorf("the tables at lines %s and %s fit the query equally; choose one with under: [%s] or under: [%s]",
		lineOf(t.doc, a.table.Grid.Start), lineOf(t.doc, b.table.Grid.Start),
		quoteAll(t.outline.pathTo(a.index), ", "), quoteAll(t.outline.pathTo(b.index), ", "))
}

func (t *tableClaim) duplicate(first, again line) error {
	message := fmt.Sprintf("duplicate key: the table prints %s again at line %s",
		quoteLabels(again.texts()), lineOf(t.doc, again.at().Start))
	if first.group == again.group {
		return fmt.Errorf("%s; add a key for the labels that tell the two apart", message)
	}
	return fmt.Errorf("%s, in the groups %s and %s; add a key for the group, as in rows: [group, %s], or skip one",
		message, quote(first.group), quote(again.group), strings.Join(t.claim.Table.Rows, ", "))
}

func hasKey(l line) bool { return l.key != nil }

// likeness counts what a table has of the query, where it has no whole cell.
func likeness(l layout) (count int) {
	for _, each := range slices.Concat(l.rows, l.columns) {
		if each.key != nil || each.named {
			count++
		}
	}
	return count
}

// noFit says which side of the query the likeliest table lacks, and what that table has.
func (t *tableClaim) noFit(layouts []layout, g group) error {
	best := slices.MaxFunc(layouts, func(a, b layout) int { return likeness(a) - likeness(b) })
	lack := "none prints a row such as " + t.rowName(g.rows[0]) + t.nearestLabel(best, g.rows[0])
	if t.pivot == nil && slices.ContainsFunc(slices.Concat(best.rows, best.columns), hasKey) {
		var names []string
		for _, column := range t.valueColumns() {
			names = append(names, t.result.Columns[column])
		}
		lack = "none with its rows has a header for " + quoteSome(names)
	}
	return fmt.Errorf("no table%s has the query's labels: %s; %s", g.under, lack, t.describe(best))
}

// nearestLabel names the printed label that is most like the first key of a row that the table lacks.
func (t *tableClaim) nearestLabel(l layout, row int) string {
	keys, lines := t.rowKeys, l.rows
	if len(keys) == 0 || slices.ContainsFunc(l.rows, hasKey) {
		keys, lines = t.columnKeys, l.columns
	}
	var labels []string
	for _, each := range lines {
		labels = append(labels, each.texts()...)
	}
	labels = choices(labels)
	if len(keys) == 0 || len(labels) == 0 {
		return ""
	}
	wanted := excerpt(t.labelAt(cellRef{row, keys[0]}))
	if indexBy(printed.Fold, labels, wanted) >= 0 {
		return "" // another key is at fault
	}
	return fmt.Sprintf(" (the nearest label is %s)", quote(suggest.Nearest(wanted, labels)))
}

func (t *tableClaim) describe(l layout) string {
	var headers, rows, groups []string
	for _, column := range l.table.Columns {
		headers = append(headers, strings.Join(printed.Texts(column.Headers), " "))
	}
	for _, row := range l.rows {
		rows, groups = append(rows, strings.Join(row.texts(), " / ")), append(groups, row.group)
	}
	text := fmt.Sprintf("the table at line %s has the headers %s and the row labels %s",
		lineOf(t.doc, l.table.Grid.Start), quoteSome(headers), quoteSome(rows))
	if len(choices(groups)) > 0 {
		text += " in the groups " + quoteSome(groups)
	}
	return text
}
