package strip

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/text/suggest"
)

// unmatched refuses each pointer of the rules that met no value: a typo would publish the text.
func (r *run) unmatched(total tally) error {
	var faults []error
	for _, pointer := range r.rules {
		if !total.matched[pointer] {
			faults = append(faults, fmt.Errorf("%s:%d: %s: %s matches nothing%s", r.Config.Name, pointer.Rule.Line, pointer.Action, pointer.Text, r.hint(pointer)))
		}
	}
	return errors.Join(faults...)
}

// hint looks at the first record of the rule's first file for what the pointer may have meant.
func (r *run) hint(pointer *field.Pointer) string {
	files := strings.Join(pointer.Rule.Files, ", ")
	for _, j := range r.jobs {
		s := j.sources[0]
		if j.rules == nil || (field.Rules{pointer}).For(s.Path, j.path) == nil {
			continue
		}
		pointers := map[string]bool{}
		_ = s.read(r.raw, func(content io.Reader) error {
			return record.Each(content, record.Options{Format: record.FormatOf(s.Path), Split: true}, func(rec *record.Record) error {
				collectPointers(rec.Raw, strings.Replace(rec.Pointer(), "0", "*", 1), pointers)
				return io.EOF
			})
		})
		return " in " + files + suggest.Hint(pointer.Text, slices.Sorted(maps.Keys(pointers)))
	}
	return ": RAW has no JSON or JSON Lines file at " + files + " (these paths start at RAW)"
}

const maxHints = 1000

func collectPointers(value []byte, pointer string, pointers map[string]bool) {
	if len(pointers) >= maxHints || len(pointer) > 2*maxShownKey {
		return
	}
	if pointer != "" {
		pointers[pointer] = true
	}
	for key, member := range record.Members(value) {
		collectPointers(member, pointer+"/"+record.Escape(string(key)), pointers)
	}
	for _, element := range record.Elements(value) {
		collectPointers(element, pointer+"/*", pointers)
	}
}
