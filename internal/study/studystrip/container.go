package studystrip

import "bytes"

// container is an object or array that is being written.
type container struct {
	items int
	lead  []byte // what stood before the latest value, without its comma: indentation, key and colon
}

// begin writes what stands between the offset from and the next value. It returns the length to
// which end cuts the output if that value does not stay.
func (w *rewriter) begin(c *container, from int) (mark int) {
	w.scan.Peek()
	lead := w.piece.Raw[from:w.scan.Offset()]
	if trimmed := trimSpace(lead); len(trimmed) > 0 && trimmed[0] == ',' {
		lead = trimmed[1:]
	}
	if w.compact {
		lead = trimSpace(lead)
		if quote := bytes.LastIndexByte(lead, '"'); quote >= 0 {
			lead = append(lead[:quote+1:quote+1], ':')
		}
	}
	mark, c.lead = len(w.out), lead
	if c.items > 0 {
		w.out = append(w.out, ',')
	}
	w.out = append(w.out, lead...)
	return mark
}

func (w *rewriter) end(c *container, mark int, stays bool) {
	w.steps = w.steps[:len(w.steps)-1]
	if stays {
		c.items++
	} else {
		w.out = w.out[:mark]
	}
}

// close writes the bracket that the scanner has just passed, and the white space before it.
func (w *rewriter) close(from int) {
	closing := w.piece.Raw[from:w.scan.Offset()]
	if w.compact {
		closing = trimSpace(closing)
	}
	w.out = append(w.out, closing...)
}

// addKey starts a member of our own, laid out like the latest one.
func (w *rewriter) addKey(c *container, key string) {
	c.items++
	if c.items > 1 {
		w.out = append(w.out, ',')
	}
	w.out = append(w.out, c.lead[:max(0, bytes.IndexByte(c.lead, '"'))]...)
	w.out = append(append(append(w.out, '"'), key...), '"')
	w.out = append(w.out, c.lead[bytes.LastIndexByte(c.lead, '"')+1:]...)
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}
