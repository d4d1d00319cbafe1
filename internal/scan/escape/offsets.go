package escape

import "sort"

// edit says that the decoded bytes [from, to) stand for the source's [sourceFrom, sourceTo).
type edit struct{ from, to, sourceFrom, sourceTo int32 }

// Offsets maps places in a rewritten text back to its source. The bytes between its edits were copied.
type Offsets []edit

// Add records, in order, that the bytes from..to were written for those of the source.
func (o *Offsets) Add(from, to, sourceFrom, sourceTo int) {
	*o = append(*o, edit{int32(from), int32(to), int32(sourceFrom), int32(sourceTo)})
}

// Start gives the place in the source of the byte i, or of what it was written for.
func (o Offsets) Start(i int) int {
	n := sort.Search(len(o), func(k int) bool { return int(o[k].from) > i })
	if n == 0 {
		return i
	}
	e := o[n-1]
	if i < int(e.to) {
		return int(e.sourceFrom)
	}
	return int(e.sourceTo) + i - int(e.to)
}

// End gives the place in the source where the text before i ends.
func (o Offsets) End(i int) int {
	n := sort.Search(len(o), func(k int) bool { return int(o[k].from) >= i })
	if n == 0 {
		return i
	}
	e := o[n-1]
	return int(e.sourceTo) + max(0, i-int(e.to))
}
