package strip

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
)

const onePage = `{"pages":[{"blocks":[{"end":3,"hash":"a9993e364706816a","start":0,"text":"abc"}],"text":"abc 😀","title":"T"}]}`

func rewritten(how treatment, raw []byte) ([]byte, error) {
	w := rewriter{treatment: how}
	err := w.record(&record.Record{Raw: raw, Line: 1, Column: 1}, nil)
	return w.out, err
}

func FuzzSnapshotComesOutAsJSONWithoutText(f *testing.F) {
	for _, seed := range []string{onePage, onePage[:40], `{"pages":[{"text":{"text":""},"blake3":1},[]]}`, `{ "pages" : [ { "title" : "" , "text":"" } ] }`, `{"taskId":[{"text":"a"}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		out, err := rewritten(treatment{shape: snapshotShape(), snapshot: true}, raw)
		if err == nil && !study.FindText(out, true, func(text study.Text) {
			if text.Kind < study.LongString {
				t.Errorf("text is left in %s", out)
			}
		}) {
			t.Errorf("not JSON: %s", out)
		}
	})
}

func TestBlocksMayComeBeforeTheirPageAndCutAPair(t *testing.T) {
	half := strings.Replace(onePage, `]`, `,{"text":"\ude00","start":5,"end":6.0,"hash":"`+study.Hash([]byte("\ufffd"))+`"}]`, 1)
	for _, raw := range []string{onePage, half} {
		if out, err := rewritten(treatment{shape: snapshotShape(), snapshot: true}, []byte(raw)); err != nil || !bytes.Contains(out, []byte(`"textLength":6`)) {
			t.Errorf("%s, %v", out, err)
		}
	}
}

func TestPrivateTexts(t *testing.T) {
	raw := fstest.MapFS{
		"data/candidates.v1/a.json": {Data: []byte(onePage)},
		"restored/a.json":           {Data: []byte(`{"blocks":[{"blockId":"b_1","hash":"","text":"block"}]}`)},
		"crawl/a.jsonl":             {Data: []byte(`{"body":"hashed","more":{"a":["dropped"]},"id":"public"}`)},
		"tsconfig.json":             {Data: []byte(`{// a comment`)},
	}
	cfg := &config.Config{Strip: []config.StripRule{{Files: config.Globs{"crawl/*"}, Hash: []string{"/body"}, Drop: []string{"/more"}, Keep: []string{"/id"}}}}
	var got []string
	err := PrivateTexts(context.Background(), raw, cfg, func(p Private) { got = append(got, p.Pointer+" "+string(p.Text)) })
	if want := []string{"/body hashed", "/more dropped", "/pages/0/text abc 😀", "/blocks/0/text block"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	raw["crawl/b.jsonl"] = &fstest.MapFile{Data: []byte(`{"body":"cut`)}
	if err := PrivateTexts(context.Background(), raw, cfg, func(Private) {}); err == nil {
		t.Error("a broken file that a rule names passed")
	}
}
