package trace

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/trace/compose"
	"pubcheck/internal/verify/trace/search"
)

// proposal is some claims about one document.
type proposal struct {
	path   string
	drafts []*compose.Draft
	// isWarned says that the verifier warns of one of them.
	isWarned bool
}

// draftTables tries wordier claims for a table until the verifier confirms all, and keeps those of the best attempt.
func (f *Found) draftTables(ctx context.Context, composer *compose.Composer) error {
	pending := slices.DeleteFunc(f.tables(), func(t *table) bool { return len(t.Matches) == 0 })
	for attempt := 0; attempt < compose.Attempts && len(pending) > 0; attempt++ {
		proposals := make([]proposal, len(pending))
		for i, t := range pending {
			proposals[i] = proposal{path: t.Sheet.Path, drafts: composer.Drafts(t.Result, t.paper.page.Under(t.Sheet.Index), attempt)}
		}
		if err := f.confirm(ctx, proposals); err != nil {
			return err
		}
		for i, t := range pending {
			gained := countMatches(proposals[i].drafts) - countMatches(t.drafts)
			if gained > 0 || gained == 0 && t.isWarned && !proposals[i].isWarned {
				t.drafts, t.isWarned = proposals[i].drafts, proposals[i].isWarned
			}
		}
		pending = slices.DeleteFunc(pending, func(t *table) bool { return countMatches(t.drafts) == len(t.Matches) && !t.isWarned })
	}
	return nil
}

func countMatches(drafts []*compose.Draft) (n int) {
	for _, d := range drafts {
		n += len(d.Matches)
	}
	return n
}

// confirm verifies the drafts as they would be written, and deletes those that do not give the foreseen verdicts.
func (f *Found) confirm(ctx context.Context, proposals []proposal) error {
	base := *f.release.Config
	base.Claims, base.Accept = nil, nil
	cfg, err := withProposals(&base, proposals)
	if err != nil {
		return err
	}
	checker := claim.Open(ctx, f.release.FS, cfg)
	defer checker.Close()
	checker.Check(ctx, claim.NewAccepts(cfg), false)
	figures := map[*config.Claim][]claim.Figure{}
	for _, page := range checker.Pages {
		for _, figure := range page.Figures {
			figures[figure.Claim] = append(figures[figure.Claim], figure)
		}
	}
	var claims []*config.Claim // in the order of the drafts
	for _, entry := range cfg.Claims {
		for i := range entry.Value {
			claims = append(claims, &entry.Value[i])
		}
	}
	for i := range proposals {
		var kept []*compose.Draft
		for _, d := range proposals[i].drafts {
			if isForeseen(d, figures[claims[0]]) {
				kept = append(kept, d)
				proposals[i].isWarned = proposals[i].isWarned || isWarned(d, claims[0], checker.Findings)
			}
			claims = claims[1:]
		}
		proposals[i].drafts = kept
	}
	return ctx.Err()
}

// isWarned also goes by the start of a warning, which quotes the query, since each is given for one claim only.
func isWarned(d *compose.Draft, claim *config.Claim, warnings []output.Finding) bool {
	return slices.ContainsFunc(warnings, func(w output.Finding) bool {
		call, _, _ := strings.Cut(w.Message, " needs ")
		return w.Line == claim.Line || strings.Contains(d.Claim.SQL, call)
	})
}

func isForeseen(d *compose.Draft, figures []claim.Figure) bool {
	foreseen := map[int]output.Status{}
	for _, m := range d.Matches {
		foreseen[m.Figure.DigitsEnd] = statusOf(m)
	}
	judged := 0
	for _, figure := range figures {
		status := output.Uncovered
		for at := figure.Span.Start + 1; at <= figure.Span.End && status == output.Uncovered; at++ {
			if known, ok := foreseen[at]; ok {
				status, judged = known, judged+1
			}
		}
		isRepeated := d.Claim.Table == nil && figure.Status == output.OK // a sentence may stand twice
		if figure.Status != status && !isRepeated {
			return false
		}
	}
	return judged == len(d.Matches)
}

func statusOf(m *search.Match) output.Status {
	if m.Agrees {
		return output.OK
	}
	return output.Mismatch
}

// proposals lists the confirmed claims, document by document.
func (f *Found) proposals() (all []proposal) {
	for _, p := range f.documents {
		var drafts []*compose.Draft
		for _, t := range p.tables {
			drafts = append(drafts, t.drafts...)
		}
		drafts = append(drafts, p.sentences...)
		if len(drafts) > 0 {
			all = append(all, proposal{path: p.page.Path, drafts: drafts})
		}
	}
	return all
}

// Claims counts the claims that were found.
func (f *Found) Claims() (n int) {
	for _, p := range f.proposals() {
		n += len(p.drafts)
	}
	return n
}

// AddTo returns the text of a configuration with the tables and claims that were found.
func (f *Found) AddTo(text []byte) ([]byte, error) {
	return addTo(text, f.proposals(), "# Drafted by pubcheck verify trace.\n")
}

// addTo takes the proposals of one document one after another.
func addTo(text []byte, proposals []proposal, comment string) (_ []byte, err error) {
	var names, paths []string
	tables, claims := "", map[string]string{}
	for _, p := range proposals {
		for _, d := range p.drafts {
			for _, t := range d.Tables {
				if !t.IsDeclared && !slices.Contains(names, t.Name) {
					names, tables = append(names, t.Name), tables+t.Text()
				}
			}
			if claims[p.path] == "" {
				paths, claims[p.path] = append(paths, p.path), comment
			}
			claims[p.path] += compose.ClaimText(d.Claim)
		}
	}
	if tables != "" {
		text, err = config.Append(text, []string{"data"}, tables)
		if err != nil {
			return nil, err
		}
	}
	old, err := config.Read(bytes.NewReader(text), config.FileName)
	fresh := "" // the documents that the configuration does not name yet are added at once
	for i := 0; i < len(paths) && err == nil; i++ {
		name := glob.Quote(paths[i])
		if slices.ContainsFunc(old.Claims, func(entry config.Named[[]config.Claim]) bool { return entry.Name == name }) {
			text, err = config.Append(text, []string{"claims", name}, claims[paths[i]])
		} else {
			fresh += compose.Nested(name, claims[paths[i]])
		}
	}
	if fresh == "" || err != nil {
		return text, err
	}
	return config.Append(text, []string{"claims"}, fresh)
}

// With returns a configuration with the tables and claims that were found, as AddTo would write them.
func (f *Found) With(cfg *config.Config) (*config.Config, error) {
	joined, err := withProposals(cfg, f.proposals())
	if err != nil {
		return nil, err
	}
	for _, entry := range joined.Claims[len(cfg.Claims):] {
		for i := range entry.Value {
			entry.Value[i].Line = 0 // they are in no file
		}
	}
	return joined, nil
}

func withProposals(cfg *config.Config, proposals []proposal) (*config.Config, error) {
	text, err := addTo(nil, proposals, "")
	if err != nil {
		return nil, err
	}
	added, err := config.Read(bytes.NewReader(text), "the drafted claims")
	if err != nil {
		return nil, err
	}
	joined := *cfg
	joined.Data, joined.Claims = slices.Concat(cfg.Data, added.Data), slices.Concat(cfg.Claims, added.Claims)
	return &joined, nil
}

// WithDocuments returns a configuration that names every document with a table, so that its figures are listed.
func (f *Found) WithDocuments(cfg *config.Config) *config.Config {
	joined := *cfg
	joined.Claims = slices.Clone(cfg.Claims)
	for _, p := range f.documents {
		joined.Claims = append(joined.Claims, config.Named[[]config.Claim]{Name: glob.Quote(p.page.Path)})
	}
	return &joined
}
