package strip

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/text/suggest"
)

// refuseGaps stops the run where the rules may have missed a text. One mistake can show in several
// ways, so it reports only the kind that says most.
func (r *run) refuseGaps() error {
	for _, gaps := range []func() []error{r.unmatched, r.strays, r.missedFiles, r.missingURLs, r.secrets} {
		if found := gaps(); len(found) > 0 {
			return joinSome(found)
		}
	}
	return nil
}

func joinSome(errs []error) error {
	if len(errs) > maxListed+1 {
		errs = append(errs[:maxListed], fmt.Errorf("and %d more", len(errs)-maxListed))
	}
	return errors.Join(errs...)
}

// unmatched refuses each pointer that met no value: a typo would publish the text.
func (r *run) unmatched() (gaps []error) {
	for _, p := range r.rules.Pointers {
		if r.total.coverage.Matched(p) {
			continue
		}
		files := strings.Join(p.Rule.Files, ", ")
		hint := ": RAW has no JSON, JSON Lines, CSV or Parquet file at " + files + " (these paths start at RAW)"
		if name := r.firstFile(p); name != "" || strings.Contains(files, "!") {
			pointers := r.pointersIn(name)
			hint = " in " + files + suggest.Hint(p.Text, pointers)
			if len(p.Rule.When) > 0 && slices.Contains(pointers, p.Text) {
				hint = " in " + files + ": no row has the values that when asks for"
			}
		}
		gaps = append(gaps, r.Config.Errorf(p.Rule.Line, "%s: %s matches nothing%s", p.Action, p.Text, hint))
	}
	return gaps
}

func (r *run) strays() (gaps []error) {
	for _, s := range r.total.coverage.Strays() {
		gaps = append(gaps, fmt.Errorf("%s: line %d: the row lacks %s, but has a long text at %s; "+
			"add %[4]s to %s, or keep: [%[4]s] to publish it", s.File, s.Line, s.Field.Text, s.Pattern, s.Field.Action))
	}
	return gaps
}

func (r *run) missedFiles() (gaps []error) {
	slices.Sort(r.total.missedFiles)
	for i, name := range r.total.missedFiles {
		var pointers []string
		if i <= maxListed {
			pointers = r.pointersIn(name)
		}
		has := ""
		if len(pointers) > 0 {
			has = fmt.Sprintf(" (it has %s)", strings.Join(pointers[:min(len(pointers), maxShownPointers)], ", "))
		}
		gaps = append(gaps, fmt.Errorf("%s: no pointer of its rules matches, so it would be published whole; "+
			"add one of its fields to seal, hash, drop or keep%s", name, has))
	}
	return gaps
}

func (r *run) missingURLs() (gaps []error) {
	for _, p := range r.rules.Pointers {
		if found, sealed := r.total.hasURL[p]; found || !sealed {
			continue
		}
		hint := "; no text starts with a URL"
		if p.Rule.URL != config.URLAtStart {
			hint = suggest.Hint(p.Rule.URL, r.pointersIn(r.firstFile(p)))
		}
		gaps = append(gaps, r.Config.Errorf(p.Rule.Line, "url: %s gives no URL for %s%s", p.Rule.URL, p.Text, hint))
	}
	return gaps
}

// firstFile returns the first file that a pointer's rule is for, or "".
func (r *run) firstFile(p *field.Pointer) string {
	for _, j := range r.jobs {
		if name := j.sources[0].path; edit.Editable(name) && p.Names(r.Layout.Names(name)...) {
			return name
		}
	}
	return ""
}

// Limits on the pointers that are offered as hints.
const (
	maxHints         = 1000
	longestHint      = 120
	maxShownPointers = 8
)

// pointersIn lists the pointers that lead somewhere in the first piece of a file.
func (r *run) pointersIn(name string) []string {
	sample := &sampler{pointers: map[string]bool{}}
	_ = edit.File(r.raw, name, nil, edit.Options{NewEditor: func() edit.Editor { return sample }}) // it was read before
	return slices.Sorted(maps.Keys(sample.pointers))
}

type sampler struct {
	edit.Reader
	pointers map[string]bool
}

func (s *sampler) Edit(_ []byte, piece *edit.Piece) ([]byte, error) {
	s.collect(piece.Raw, field.Pattern(piece.Path, nil))
	return nil, io.EOF
}

func (s *sampler) collect(value []byte, pointer string) {
	if len(s.pointers) >= maxHints || len(pointer) > longestHint {
		return
	}
	if pointer != "" {
		s.pointers[pointer] = true
	}
	for key, member := range record.Members(value) {
		s.collect(member, pointer+"/"+record.Escape(string(key)))
	}
	for _, element := range record.Elements(value) {
		s.collect(element, pointer+"/*")
	}
}
