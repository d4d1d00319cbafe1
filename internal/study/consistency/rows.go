package consistency

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"

	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
)

// The keys of a row that refer to something.
const (
	taskKey = iota
	splitKey
	langKey
	profileKey
	needKey
	constraintKey
	itemKey
	stageKey
	keyCount
)

var rowKeys = [keyCount]string{"taskId", "split", "lang", "profile", "needId", "constraintId", "itemId", "stage"}

// A million rows make few distinct references, so only these are kept.
type references map[string]*uses

// A reference is one value of a row, with what is needed to resolve it.
type reference struct {
	key                int
	task, stage, value string
}

type uses struct {
	reference
	line, count int
}

func (c *contents) readRows(file study.Place, content io.Reader) error {
	all := references{}
	var broken error
	type batchResult struct {
		references
		broken error
	}
	err := record.Map(content, record.Options{Format: record.JSONL}, func(batch *record.Batch) (batchResult, error) {
		reader := rowReader{found: references{}}
		var broken error
		for i := range batch.Records {
			if rec := &batch.Records[i]; !reader.add(rec) {
				broken = cmp.Or(broken, rec.Err())
			}
		}
		return batchResult{reader.found, broken}, nil
	}, func(result batchResult) error {
		broken = cmp.Or(broken, result.broken)
		for id, found := range result.references {
			if earlier := all[id]; earlier != nil {
				earlier.count += found.count
			} else {
				all[id] = found
			}
		}
		return nil
	})
	keep(c, c.rows, file.Path, all)
	if err == nil && broken != nil {
		return unchecked(broken)
	}
	return err
}

type rowReader struct {
	scan  record.Scanner
	found references
	id    []byte
	// Rows come in runs that share most values.
	previous [keyCount][]byte
	last     [keyCount]*uses
}

// add counts the references of a row, and reports whether it is well formed. A value of the wrong
// type is the schema check's to report.
func (r *rowReader) add(rec *record.Record) bool {
	var values [keyCount][]byte
	r.scan.Reset(rec.Raw)
	for r.scan.Enter(record.Object); r.scan.NextKey(); {
		key, value := keyIndex(r.scan.Key()), r.scan.Value()
		if key >= 0 && record.KindOf(value) == record.String {
			values[key] = value
		}
	}
	if !r.scan.End() {
		return false
	}
	if !bytes.Equal(values[taskKey], r.previous[taskKey]) || !bytes.Equal(values[stageKey], r.previous[stageKey]) {
		r.last = [keyCount]*uses{}
	}
	for key, value := range values[:stageKey] {
		if value == nil || values[taskKey] == nil {
			r.last[key] = nil
			continue
		}
		if r.last[key] == nil || !bytes.Equal(value, r.previous[key]) {
			r.last[key] = r.lookUp(key, &values, rec.Line)
		}
		r.last[key].count++
	}
	r.previous = values
	return true
}

func keyIndex(key []byte) int {
	for i, name := range &rowKeys {
		if string(key) == name {
			return i
		}
	}
	return -1
}

func (r *rowReader) lookUp(key int, values *[keyCount][]byte, line int) *uses {
	var stage []byte
	if key == itemKey {
		stage = values[stageKey]
	}
	r.id = append(append(append(append(r.id[:0], byte(key)), values[taskKey]...), stage...), values[key]...)
	found := r.found[string(r.id)]
	if found == nil {
		text := func(value []byte) string { return string(record.Unquote(value)) }
		found = &uses{reference{key, text(values[taskKey]), text(stage), text(values[key])}, line, 0}
		r.found[string(r.id)] = found
	}
	return found
}

func (c *contents) resolveRows(path string, known *index) {
	r := reporter{path: path}
	defer c.release.ReportAll(&r.fold)
	byPlace := func(a, b *uses) int { return cmp.Or(a.line-b.line, a.key-b.key) }
	for _, use := range slices.SortedFunc(maps.Values(c.rows[path]), byPlace) {
		where := place{line: use.line, pointer: "/" + rowKeys[use.key], count: use.count}
		if t, ok := known.tasks[use.task]; ok {
			r.checkRow(t, use.reference, where)
		} else if use.key == taskKey && known.complete {
			r.errorf(unknownTask, where, "there is no task %s", use.task)
		}
	}
}

func (r *reporter) checkRow(t *subject, ref reference, where place) {
	switch {
	case ref.key == splitKey && ref.value != t.split:
		r.errorf(wrongSplit, where, "task %s is in the split %s, not %s", t.ID, t.split, ref.value)
	case ref.key == langKey && ref.value != t.Lang:
		r.warnf(taskChanged, where, "task %s has the lang %s, not %s", t.ID, t.Lang, ref.value)
	case ref.key == profileKey && ref.value != t.Profile:
		r.warnf(taskChanged, where, "task %s has the profile %s, not %s", t.ID, t.Profile, ref.value)
	case ref.key == needKey:
		r.checkNeed(t, ref.value, where)
	case ref.key == constraintKey:
		r.checkConstraint(t, ref.value, where)
	case ref.key != itemKey:
	case ref.stage == "s1" && ref.value != t.ID:
		r.errorf(unknownTask, where, "a row of stage s1 is about its own task %s, not %s", t.ID, ref.value)
	case ref.stage == "s4":
		r.checkCandidate(t, ref.value, where)
	case ref.stage == "s6":
		r.findBlocks(t, ref.value, where)
	}
}
