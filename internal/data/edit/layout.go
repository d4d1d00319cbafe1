package edit

import (
	"bytes"

	"pubcheck/internal/data/record"
)

const deepestIndent = "        "

// layOut starts each element on its own line, if the output from an offset on is the document's
// outermost array or a piece of it. An element of several lines keeps its indentation.
func (d *document) layOut(start int, last bool) {
	if !d.elementLines || d.out == nil || len(d.path) > 0 || record.KindOf(d.bytes[start:]) != record.Array {
		return
	}
	d.scratch = append(d.scratch[:0], d.bytes[start:]...)
	out, before := append(d.bytes[:start], '['), "\n"
	d.scan.Reset(d.scratch)
	for d.scan.Enter(record.Array); d.scan.NextElement(); before = ",\n" {
		d.scan.Peek()
		lead, element := d.scratch[:d.scan.Offset()], d.scan.Value()
		out = append(out, before...)
		if bytes.IndexByte(element, '\n') >= 0 {
			lead = lead[max(0, len(lead)-len(deepestIndent)):]
			out = append(out, deepestIndent[:len(lead)-bytes.LastIndexByte(lead, '\n')-1]...)
		}
		out = append(out, element...)
	}
	if last && (d.piece.Partial || len(out) > start+1) {
		out = append(out, '\n')
	}
	d.bytes = append(out, ']')
}
