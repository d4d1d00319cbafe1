package studystrip

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/strip"
	"pubcheck/internal/study"
)

// packCache writes a judge's cache as one line for each entry, sorted by key.
func packCache(job *strip.Job, out io.Writer) error {
	var places []study.Place
	for _, name := range job.Sources() {
		places = append(places, study.Locate(name))
	}
	slices.SortFunc(places, func(a, b study.Place) int { return strings.Compare(a.Key, b.Key) })
	var entry bytes.Buffer
	for _, place := range places {
		entry.Reset()
		if err := job.Edit(place.Path, &entry); err != nil {
			return err
		}
		members, separator := entry.Bytes()[len("{"):], ","
		if members[0] == '}' {
			separator = ""
		}
		key := record.AppendQuote(nil, job.Redact([]byte(place.Key), leak.Options{File: job.Path}))
		if _, err := fmt.Fprintf(out, `{"key":%s%s%s`, key, separator, members); err != nil {
			return err
		}
	}
	return nil
}
