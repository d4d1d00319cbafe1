package strip

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
)

// convert writes a job's file. Each of the functions that it calls returns errors that name their file.
func (r *run) convert(j *job) error {
	s := j.sources[0]
	how := treatment{path: j.path, rules: j.rules}
	format := record.FormatOf(s.Path)
	switch s.Kind {
	case study.LabelLedgerFile, study.CallLedgerFile:
		return r.summariseLedgers(j)
	case study.CacheFile:
		return r.packCache(j)
	case study.SnapshotFile:
		how.shape, how.snapshot = snapshotShape(), true
		j.counts.Snapshots++
	case study.LabelFile:
		how.shape = labelShape()
		j.counts.Labels++
	case study.RowsFile:
		how.shape = rowShape()
	case study.ReportFile:
		how.shape, how.ofRun = reportShape(), true
	case study.MetaFile:
		how.shape, how.ofRun = metaShape(), true
	case study.RunFile:
		how.ofRun = true
	case study.LedgerSummaryFile:
		how.shape = summaryShape()
	case study.JudgeOutputsFile:
		if format != record.JSONL || r.packedOtherwise(s) {
			j.warning = "left out: packed judge outputs must be JSON Lines, with a cache entry on each line"
			return nil
		}
		how.shape = packedShape()
	}
	switch {
	case format != record.JSON && format != record.JSONL:
		return r.copyRunFile(j)
	case format == record.JSONL || s.Kind == study.Unknown:
		return r.produce(j, func(content io.Reader, out io.Writer) error { return r.records(j, how, format, content, out) })
	}
	return r.produce(j, func(content io.Reader, out io.Writer) error {
		w := newRewriter(how)
		defer w.release(&j.tally)
		if err := w.document(content, s.size); err != nil {
			return err
		}
		_, err := out.Write(w.out)
		return err
	})
}

// produce makes a job's file from the content of its one source.
func (r *run) produce(j *job, fill func(content io.Reader, out io.Writer) error) error {
	return r.write(j, func(out io.Writer) error {
		return r.readSource(j.sources[0], func(content io.Reader) error { return fill(content, out) })
	})
}

var rewriters = sync.Pool{New: func() any { return new(rewriter) }}

func newRewriter(how treatment) *rewriter {
	w := rewriters.Get().(*rewriter)
	w.treatment, w.tally, w.out = how, tally{}, w.out[:0]
	return w
}

// release adds the rewriter's tally to another, and ends its use.
func (w *rewriter) release(total *tally) {
	total.add(w.tally)
	if w.rec = nil; cap(w.input) <= maxPooledInput {
		rewriters.Put(w)
	} else {
		// The collector would let three such documents pile up before it looked.
		*w = rewriter{}
		runtime.GC()
	}
}

const maxPooledInput = 4 << 20

// document appends the one JSON value of a file, and a line break, to out.
func (w *rewriter) document(content io.Reader, size int64) (err error) {
	w.input = slices.Grow(w.input[:0], int(min(size, study.MaxDocument))+bytes.MinRead)
	if w.input, err = study.ReadDocument(content, w.input); err != nil {
		return err
	}
	err = w.record(&record.Record{Raw: w.input, Line: 1, Column: 1}, w.rules)
	w.out = append(w.out, '\n')
	return err
}

// records rewrites JSON Lines, or a JSON document that may be a long array, on all cores.
func (r *run) records(j *job, how treatment, format record.Format, content io.Reader, out io.Writer) error {
	count, inArray := 0, false
	err := record.Map(content, record.Options{Format: format, Split: true}, func(batch *record.Batch) (*rewriter, error) {
		w := newRewriter(how)
		for i := range batch.Records {
			if err := w.line(&batch.Records[i]); err != nil {
				return nil, err
			}
		}
		return w, r.ctx.Err()
	}, func(w *rewriter) error {
		defer w.release(&j.tally)
		if count == 0 && bytes.HasPrefix(w.out, []byte(",")) {
			inArray, w.out[0] = true, '['
		}
		count += len(w.out)
		_, err := out.Write(w.out)
		return err
	})
	switch {
	case err == nil && inArray:
		_, err = io.WriteString(out, "\n]\n")
	case err == nil && count == 0 && format == record.JSON:
		_, err = io.WriteString(out, "[]\n")
	}
	return err
}

// line appends a record and a line break, or for an element of an array a comma, a line break and the record.
func (w *rewriter) line(rec *record.Record) error {
	index, isElement := strings.CutPrefix(rec.Pointer(), "/")
	if !isElement {
		err := w.record(rec, w.rules)
		w.out = append(w.out, '\n')
		return err
	}
	w.out = append(w.out, ",\n"...)
	if bytes.IndexByte(rec.Raw, '\n') >= 0 {
		w.out = append(w.out, maxIndent[:min(rec.Column-1, len(maxIndent))]...)
	}
	i, _ := strconv.Atoi(index)
	return w.record(rec, w.rules.Index(i))
}

const maxIndent = "        "

// packedOtherwise reports whether judge outputs begin with something other than a cache entry.
// Nothing says which parts of those may be published. A fault is left for the conversion to report.
func (r *run) packedOtherwise(s source) (other bool) {
	_ = s.read(r.raw, func(content io.Reader) error {
		return record.Each(content, record.Options{Format: record.JSONL}, func(rec *record.Record) error {
			judge, _ := record.Find(rec.Raw, "/judge")
			other = judge == nil && rec.Err() == nil
			return io.EOF
		})
	})
	return other
}

// packCache writes a judge's cache as one line for each entry, sorted by key.
func (r *run) packCache(j *job) error {
	slices.SortFunc(j.sources, func(a, b source) int { return strings.Compare(a.Key, b.Key) })
	return r.write(j, func(out io.Writer) error {
		w := newRewriter(treatment{path: j.path, shape: cacheShape(), compact: true})
		defer w.release(&j.tally)
		for _, s := range j.sources {
			w.out, w.rules = w.out[:0], r.rules.For(s.Path, j.path)
			if err := r.readSource(s, func(content io.Reader) error { return w.document(content, s.size) }); err != nil {
				return err
			}
			members := w.out[len("{"):]
			separator := ","
			if members[0] == '}' {
				separator = ""
			}
			if _, err := fmt.Fprintf(out, `{"key":%s%s%s`, w.redactString(record.AppendQuote(nil, s.Key), false), separator, members); err != nil {
				return err
			}
		}
		return nil
	})
}
