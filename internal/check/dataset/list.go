package dataset

import (
	"fmt"

	"pubcheck/internal/data/schema"
	"pubcheck/internal/output"
)

// asRows runs a reading of rows under a schema, which may be nil, that is either for one row or for
// the array of them all.
func (r *reading) asRows(rules *schema.Schema, run func() error) error {
	r.schema = rules
	if rules == nil || rules.List() == nil {
		return run()
	}
	list, whole := rules.List(), &keyList{key: wholeRecord()}
	r.schema = list.Items
	if list.UniqueItems {
		r.keys = append(r.keys, whole)
	}
	if err := run(); err != nil || r.stopped {
		return err
	}
	miscounted := func(keyword, bound string, limit int) {
		message := fmt.Sprintf("must have %s %s, found %d", bound, output.Count(limit, "item"), r.records)
		r.addOwn(&InvalidValue, output.Error, 1, keyword, message)
	}
	if r.records < list.MinItems {
		miscounted("minItems", "at least", list.MinItems)
	}
	if list.MaxItems != -1 && r.records > list.MaxItems {
		miscounted("maxItems", "at most", list.MaxItems)
	}
	whole.linesOnly = r.linesOnly
	findRepeats([]*keyList{whole}, func(repeat, first occurrence) {
		r.found.add(likeness{rule: &InvalidValue, severity: output.Error, cause: "uniqueItems"}, func() sighting {
			return repeat.sighting("the items must differ, but this one is the same as " + first.describe(repeat))
		})
	})
	return nil
}
