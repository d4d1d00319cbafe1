package escape

// Offsets maps places in a rewritten text back to its source. The zero value is ready.
type Offsets offsets

// Add records, in order, that the bytes from..to were written for those of the source.
func (o *Offsets) Add(from, to, sourceFrom, sourceTo int) {
	*o = append(*o, edit{int32(from), int32(to), int32(sourceFrom), int32(sourceTo)})
}

// Start gives the place in the source of the byte i, or of what it was written for.
func (o Offsets) Start(i int) int { return offsets(o).start(i) }

// End gives the place in the source where the text before i ends.
func (o Offsets) End(i int) int { return offsets(o).end(i) }
