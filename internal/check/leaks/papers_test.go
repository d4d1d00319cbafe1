package leaks

import (
	"testing"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/testkit"
)

func TestOnlyADocumentsTextVouchesForItsOtherParts(t *testing.T) {
	for _, c := range []struct {
		part     unwrap.Part
		document string // that the address then counts as signed in, if any
	}{
		{unwrap.Part{Path: "a.pdf", Kind: unwrap.Extra, Label: "PDF text"}, "a.pdf"},
		{unwrap.Part{Path: "a.pdf", Kind: unwrap.Extra, Label: "PDF stream"}, ""},
		{unwrap.Part{Path: "b.zip!a.docx!word/document.xml"}, documentOf("b.zip!a.docx!word/_rels/document.xml.rels")},
		{unwrap.Part{Path: "README.md"}, ""},
	} {
		var p papers
		p.hold(&source{Part: c.part}, leak.Match{Value: testkit.Email(), Excuse: detect.Signature}, output.Finding{})
		if _, signed := p.signed[[2]string{c.document}]; signed != (c.document != "") || signed != (len(p.signed) > 0) {
			t.Errorf("%+v: signed in %v", c.part, p.signed)
		}
	}
}
