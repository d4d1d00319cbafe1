package release

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pubcheck/internal/config"
	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/trace"
)

// TraceOptions say what to do with the claims that are found.
type TraceOptions struct {
	Write bool // add them to the configuration
}

// Traced is the verdicts on the claims that were found, and how each table was traced.
type Traced struct {
	*Verified
	tables  []trace.Table
	closing []string // the last notes
}

// Mask masks the verdicts and the explanations.
func (t *Traced) Mask(mask func(string) string) {
	t.Verified.Mask(mask)
	output.MaskAll(mask, t.closing)
	for i := range t.tables {
		t.tables[i].Mask(mask)
	}
}

// Write explains the tables in each format's own way. Only JSON and the page list every figure that has no source.
func (t *Traced) Write(w io.Writer, style output.Style) error {
	switch style.Format {
	case "json":
		t.Tables = t.tables
	case "html":
	default:
		t.Figures = slices.DeleteFunc(t.Figures, func(f output.Figure) bool { return f.Status == output.Uncovered })
	}
	t.Notes = append(t.Notes, t.closing...)
	if style.Format == "text" && !style.Quiet {
		if err := trace.Text(t.tables).Write(w); err != nil {
			return err
		}
	}
	return t.Verified.Write(w, style)
}

// Find searches a subject's data for the sources of the figures that its claims leave.
func (s Session) Find(ctx context.Context, subject *Subject) (*trace.Found, error) {
	const steps = 1000
	bar, done := s.Progress("tracing", steps), int64(0)
	defer bar.Done()
	var paths []string
	for _, file := range subject.Files {
		if !file.Excluded && file.Link == "" {
			paths = append(paths, file.Path)
		}
	}
	return trace.Find(ctx, trace.Release{FS: subject.FS(), Paths: paths, Config: subject.Config}, func(share float64) {
		bar.Add(int64(share*steps) - done)
		done = int64(share * steps)
	})
}

// Trace drafts claims for the tables of a folder or an archive, and verifies them with those that it has.
func (s Session) Trace(ctx context.Context, target string, options TraceOptions) (*Traced, error) {
	if options.Write && pack.IsArchive(target) {
		return nil, errors.New("--write cannot change an archive; run it on the folder")
	}
	subject, err := s.OpenWhole(ctx, target)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	found, err := s.Find(ctx, subject)
	if err != nil {
		return nil, err
	}
	traced := &Traced{}
	if found.Claims() > 0 {
		traced.closing = []string{trace.Caution}
	}
	switch {
	case found.Claims() == 0:
	case options.Write:
		subject.Config, err = s.writeClaims(subject, found)
		if err != nil {
			return nil, err
		}
		traced.closing = append(traced.closing, fmt.Sprintf("added %s to %s; pubcheck verify checks them from now on",
			output.Count(found.Claims(), "claim"), subject.Config.Name))
	default:
		subject.Config, err = found.With(subject.Config)
		if err != nil {
			return nil, err
		}
		traced.closing = append(traced.closing, "--write adds the claims to "+config.FileName)
	}
	subject.Config = found.WithDocuments(subject.Config)
	result, pages, err := s.figures(ctx, subject, VerifyOptions{Tolerance: traceTolerance, Pages: true})
	if err != nil {
		return nil, err
	}
	traced.tables = found.Explain(result, pages)
	result.Notes = append(result.Notes, trace.NotSearched(subject.Unread)...)
	subject.Finish(result, false)
	traced.Verified = &Verified{Result: result, Report: trace.Page(traced.tables, pages)}
	traced.Report.Folder = lastName(target)
	return traced, nil
}

// traceTolerance is for a study's report.json, as by default in Verify.
const traceTolerance = 1e-6

// writeClaims adds what was found to the configuration's file, and returns that as it then is.
func (s Session) writeClaims(subject *Subject, found *trace.Found) (written *config.Config, err error) {
	root, name, shown := subject.Root, config.FileName, config.FileName
	if s.ConfigFile != "" {
		name, shown = filepath.Base(s.ConfigFile), s.ConfigFile
		root, err = os.OpenRoot(filepath.Dir(s.ConfigFile))
		if err != nil {
			return nil, err
		}
		defer func() { _ = root.Close() }()
	}
	err = atomicfile.Update(root, name, func(old []byte) ([]byte, error) {
		text, err := found.AddTo(old)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shown, err)
		}
		written, err = config.Read(bytes.NewReader(text), shown)
		return text, err
	})
	return written, err
}
