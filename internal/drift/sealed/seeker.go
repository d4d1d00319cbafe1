package sealed

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/data/field"
	"pubcheck/internal/drift"
	"pubcheck/internal/seal"
	"pubcheck/internal/text/wtf8"
)

// A page of unknown URL is taken for a text's own if it has more than this share of it.
const minShareOfOwnPage = 0.5

var (
	errNotText = errors.New("the response is not HTML, text or a PDF, and only those are searched")
	// Each tool reads a PDF's columns and footnotes in its own order, so a miss there is no loss.
	errPDF = errors.New("the page is a PDF, in which not all text can be found")
)

// object is a sealed text as it is published, or as an earlier run restored it.
type object struct {
	URL wtf8.String `json:"url,omitzero"`
	seal.Object
	Found   []wtf8.String `json:"found"`
	Changed []wtf8.String `json:"changed,omitempty"`
}

func parseObject(raw []byte) (parsed object, err error) {
	if json.Unmarshal(raw, &parsed, jsontext.AllowInvalidUTF8(true)) != nil {
		return parsed, errors.New("its keys do not have the types of a sealed text")
	}
	return parsed, nil
}

// seeker follows one sealed text through a search.
type seeker struct {
	object object
	text   *seal.Text // nil if the object is damaged
	record Text
	done   chan struct{}
}

func (s *seeker) run(ctx context.Context, search *drift.Search, ask drift.Ask, sealed field.Sealed) {
	var err error
	s.object, err = parseObject(sealed.Object)
	if err == nil {
		s.text, err = seal.Parse(s.object.Object)
	}
	s.record = Text{Path: ask.File + sealed.Member, Line: sealed.Line, Pointer: sealed.Pointer, URL: sealed.URL, Length: max(s.object.Length, 0)}
	outcome := drift.Outcome{Status: drift.Unchecked}
	switch {
	case err != nil:
		s.record.Status, s.record.Reason = Unchecked, err.Error()
		return
	case s.text.Guess(sealed.URL):
	case len(s.object.Parts) == 0:
		outcome.Reason = "the text has no letters to find it by"
	case ask.URL == "":
		outcome.Reason = "its row has no URL"
	default:
		outcome = search.Find(ctx, ask, s)
	}
	s.settle(outcome)
}

func (s *seeker) settle(outcome drift.Outcome) {
	record := &s.record
	found, changed := s.text.Units()
	record.Found, record.Changed = min(found, record.Length), changed
	record.Reason, record.Wayback, record.Archived = outcome.Reason, outcome.Archive, outcome.Archived
	if outcome.Capture != "" {
		record.Wayback = drift.Percent(outcome.Archived, max(record.Length, 1)) + " found in " + outcome.Capture
	}
	_, whole := s.text.Whole()
	switch {
	case whole:
		record.Status, record.Found = Whole, record.Length
		if record.Wayback == "" {
			record.Reason = ""
		}
	case s.text.Complete() && len(s.object.Parts) > 0:
		record.Status, record.Reason = Unchecked, "its parts do not add up to its blake3, so the published object was altered"
	case outcome.Status == drift.Unchecked:
		record.Status = Unchecked
	case found > 0:
		record.Status = Partial
	default:
		record.Status, record.Gone = Lost, outcome.Status == drift.Unreachable
	}
	record.Share = 1
	if record.Length > 0 {
		record.Share = float64(record.Found) / float64(record.Length)
	}
}

func (s *seeker) Complete() bool { return s.text.Complete() }

// Search counts UTF-16 units.
func (s *seeker) Search(_ context.Context, page *drift.Copy, _ bool) (int, error) {
	letters := page.Letters()
	if letters == nil {
		return 0, errNotText
	}
	found, changed := s.text.Units()
	err := s.text.Search(letters)
	if page.IsPDF() && !s.text.Complete() {
		err = errPDF
	}
	nowFound, nowChanged := s.text.Units()
	return max(nowFound-found, nowFound+nowChanged-found-changed), err
}

func (s *seeker) Choose(candidates []*drift.Copy) (chosen *drift.Copy) {
	most := int(minShareOfOwnPage * float64(s.object.Length))
	for _, candidate := range candidates {
		trial, err := seal.Parse(s.object.Object)
		if err != nil || candidate.Failure != "" || candidate.Letters() == nil {
			continue
		}
		_ = trial.Search(candidate.Letters()) // what it found until then counts
		if found, changed := trial.Units(); found+changed > most {
			chosen, most = candidate, found+changed
		}
		if trial.Complete() {
			break
		}
	}
	return chosen
}
