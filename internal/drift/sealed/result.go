package sealed

import (
	"bytes"
	"encoding/gob"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/flate"

	"pubcheck/internal/drift"
)

// Status is the fate of a text.
type Status string

// The fates, from best to worst.
const (
	Whole     Status = "whole"
	Partial   Status = "partial"
	Lost      Status = "lost"
	Unchecked Status = "unchecked"
)

// Text is the outcome for one sealed text. Its counts are of UTF-16 units.
type Text struct {
	Path    string  `json:"path"`
	Line    int     `json:"line"`
	Pointer string  `json:"pointer"`
	URL     string  `json:"url"`
	Status  Status  `json:"status"`
	Share   float64 `json:"share"`
	Length  int     `json:"length"`
	Found   int     `json:"found"`
	// Changed counts the passages' units whose letters are on the page, but with other numbers.
	Changed  int    `json:"changed,omitzero"`
	Archived int    `json:"archived,omitzero"` // of those found, how many only in the web archive
	Reason   string `json:"reason,omitzero"`
	Wayback  string `json:"wayback,omitzero"`
	Gone     bool   `json:"-"` // its page is
}

// Summary counts texts, and the characters of those that were checked.
type Summary struct {
	Texts           int  `json:"texts"`
	Whole           int  `json:"whole"`
	Partial         int  `json:"partial"`
	Lost            int  `json:"lost"`
	Unchecked       int  `json:"unchecked"`
	Characters      int  `json:"characters"`
	CharactersFound int  `json:"charactersFound"`
	Archived        int  `json:"archived,omitzero"` // texts that needed the web archive
	Restored        *int `json:"restored,omitzero"` // whole texts in OUT
}

func (s *Summary) add(text Text) {
	counts := map[Status]*int{Whole: &s.Whole, Partial: &s.Partial, Lost: &s.Lost, Unchecked: &s.Unchecked}
	s.Texts++
	*counts[text.Status]++
	if text.Status != Unchecked {
		s.Characters, s.CharactersFound = s.Characters+text.Length, s.CharactersFound+text.Found
	}
	if text.Archived > 0 {
		s.Archived++
	}
}

func (s Summary) share() float64 { return float64(s.CharactersFound) / float64(max(s.Characters, 1)) }

// Result is the outcome for all sealed texts. It keeps them compressed, in a few bytes each.
type Result struct {
	Summary Summary
	gone    int

	packed  bytes.Buffer
	packer  *flate.Writer
	encoder *gob.Encoder
	mask    func(string) string
}

func newResult() *Result {
	r := &Result{mask: func(text string) string { return text }}
	r.packer, _ = flate.NewWriter(&r.packed, flate.BestSpeed) // the level is valid
	r.encoder = gob.NewEncoder(r.packer)
	return r
}

func (r *Result) add(text Text) {
	r.Summary.add(text)
	if text.Gone {
		r.gone++
	}
	_ = r.encoder.Encode(text) // plain fields, into memory
}

func (r *Result) finish(report *drift.Report) {
	_ = r.packer.Close() // into memory
	report.Results = append(report.Results, r)
	report.NoteCause("Likely the pages came in another language (--language) or are filled in by scripts, or the texts are not "+
		"the pages' own words: summaries, translations, or sealed beside the wrong URL.",
		r.Summary.share(), r.Summary.Partial+r.Summary.Lost-r.gone, r.gone)
}

// all gives the texts in order. Masking is left to the caller, since most are never shown.
func (r *Result) all() iter.Seq[Text] {
	return func(yield func(Text) bool) {
		decoder := gob.NewDecoder(flate.NewReader(bytes.NewReader(r.packed.Bytes())))
		for {
			var text Text
			if decoder.Decode(&text) != nil || !yield(text) {
				return
			}
		}
	}
}

func (r *Result) masked(text Text) Text {
	text.Path, text.Pointer, text.URL = r.mask(text.Path), r.mask(text.Pointer), r.mask(text.URL)
	return text
}

// Mask takes effect as the texts are written.
func (r *Result) Mask(mask func(string) string) { r.mask = mask }

// Totals counts texts; the share is of characters.
func (r *Result) Totals() drift.Totals {
	total := r.Summary
	return drift.Totals{
		Noun: "text", All: total.Texts, Lost: total.Partial + total.Lost, LostAs: "not whole", Unchecked: total.Unchecked,
		Share: total.share(),
	}
}

// Members are the keys of sealed texts in the JSON report.
func (r *Result) Members() (top, summary any) {
	return struct {
			Texts textList `json:"texts"`
		}{textList{r}}, struct {
			Sealed Summary `json:"sealed"`
		}{r.Summary}
}

type textList struct{ result *Result }

// MarshalJSONTo writes the texts without holding them all.
func (l textList) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for text := range l.result.all() {
		if err := json.MarshalEncode(encoder, l.result.masked(text)); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}
