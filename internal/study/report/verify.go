package report

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/text/position"
)

// Verify recomputes the report of every run of every study among the files. It also names what cannot be
// recomputed, and the files that could not be read. Without a study all three lists are empty.
func Verify(ctx context.Context, fsys fs.FS, files []tree.File, tolerance float64,
) (figures []output.Figure, unverifiable, unread []output.Gap) {
	var paths []string
	for _, file := range files {
		if !file.Excluded {
			paths = append(paths, file.Path)
		}
	}
	v := verifier{ctx: ctx, fsys: fsys, tolerance: tolerance}
	for _, s := range study.Find(paths) {
		known := newTruths(fsys, s)
		for _, run := range s.Runs {
			v.verify(run, known)
		}
		v.notePassedOver(s)
	}
	return v.figures, v.unverifiable, v.unread
}

type verifier struct {
	ctx       context.Context
	fsys      fs.FS
	tolerance float64
	positions *position.Index // in the report that is being verified

	figures              []output.Figure
	unverifiable, unread []output.Gap
}

func (v *verifier) verify(run *study.Run, known truths) {
	if run.Report == "" {
		if run.Rows == "" {
			v.cannot(run.Dir, "the run has neither rows nor a report.json")
		} else {
			v.fail(path.Join(run.Dir, "report.json"), nil, "the run has rows, but its report is missing")
		}
		return
	}
	published, positions, err := readPublished(v.fsys, run.Report)
	v.positions = positions
	switch {
	case err != nil:
		v.unread = append(v.unread, output.Gap{Path: run.Report, Reason: err.Error()})
	case run.Rows != "":
		v.recompute(run, published, known)
	case published.Get("gate").Is(record.Array), published.Get("score").Is(record.Array),
		published.Get("cost").Is(record.Array):
		v.fail(run.Report, published,
			"its figures come from rows, but the run has none; publish results.jsonl.gz beside it")
	default:
		v.cannot(run.Report, "the run has no rows, and its report has another shape; back its figures with claims")
	}
}

func (v *verifier) recompute(run *study.Run, published *node, known truths) {
	if !published.Is(record.Object) {
		v.fail(run.Report, published, "the report of a run with rows must be an object")
		return
	}
	minRecall := DefaultMinRecall
	if given := published.Get("minRecall"); !isAbsent(given) {
		var isNumber bool
		minRecall, isNumber = scalar(given).(float64)
		if !isNumber || minRecall < 0 || minRecall > 1 {
			v.fail(run.Report, given, "minRecall must be a number from 0 to 1")
			return
		}
	}
	t, err := tallyRows(v.ctx, v.fsys, run.Rows, known)
	if err != nil {
		v.unread = append(v.unread, output.Gap{Path: run.Rows, Reason: err.Error()})
		return
	}
	if len(t.judges) == 0 {
		v.fail(run.Report, published, path.Base(run.Rows)+" is empty, so no figure follows from it")
		return
	}

	computed := t.figures(minRecall)
	c := comparison{path: run.Report, positions: v.positions, tolerance: v.tolerance}
	c.from = fmt.Sprintf("the judges' answers in %s and the labels of %s", run.Rows, output.Count(len(t.labelled), "task"))
	for _, section := range computed {
		own := published.Get(section.key)
		c.compare(place{nearest: published}.below(section.key, own), section.value, own)
	}
	v.figures = append(v.figures, c.figures...)

	for _, other := range published.Members {
		switch {
		case computed.get(other.Key) != nil, other.Key == "minRecall", other.Key == "generatedAt", other.Key == "runId":
		case other.Key == "labelers":
			if !slices.EqualFunc(other.Members, t.labelers(), func(n node, name any) bool { return scalar(&n) == name }) {
				v.cannot(run.Report, fmt.Sprintf("labelers does not follow from the labels, which give %q", t.labelers()))
			}
		case holdsNumbers(other):
			v.cannot(run.Report,
				fmt.Sprintf("%s is no part of the format, so its numbers are not recomputed", record.Quote(other.Key)))
		}
	}
}

// notePassedOver names the rows and reports that are not those of a run: second copies, as after
// gzip -k, and those in a deeper folder.
func (v *verifier) notePassedOver(s *study.Study) {
	read := map[string]bool{}
	for _, run := range s.Runs {
		read[run.Rows], read[run.Report] = true, true
	}
	for _, file := range s.Files {
		switch {
		case (file.Kind == study.RowsFile || file.Kind == study.ReportFile) && !read[file.Path]:
			v.cannot(file.Path, "the run also has this file in compressed form, which was used in its "+
				"place; keep one of the two")
		case file.Kind == study.RunFile && path.Base(unwrap.Uncompressed(file.Path)) == "report.json":
			v.cannot(file.Path, "only a report in results/RUN/ is recomputed; if this is a run, move its folder there")
		}
	}
}

func (v *verifier) cannot(path, reason string) {
	v.unverifiable = append(v.unverifiable, output.Gap{Path: path, Reason: reason})
}

func (v *verifier) fail(path string, at *node, message string) {
	figure := output.Figure{Status: output.Failed, Path: path, Message: message}
	if at != nil {
		figure.Line, figure.Column = v.positions.At(at.Start)
	}
	v.figures = append(v.figures, figure)
}
