package unwrap

import (
	"bytes"
	"encoding/binary"
	"io"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// walkPNG visits every chunk but the pixels.
func walkPNG(w *walker, at Part, in *input) error {
	const checksumSize = 4
	_, _ = in.Discard(len(pngMagic))
	for !w.exhausted() {
		head, err := in.Peek(8)
		if err != nil {
			return err
		}
		length, kind := int64(binary.BigEndian.Uint32(head)), string(head[4:])
		if bytes.ContainsFunc(head[4:], func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
			w.trailing(at, in)
			return faultf("the PNG data is damaged; write or download it again")
		}
		_, _ = in.Discard(8)
		if kind == "IDAT" || kind == "fdAT" || kind == "PLTE" || length < shortestRun {
			_, err = in.Discard(int(length))
		} else {
			err = w.section(in, length, func(chunk *input) { w.pngChunk(at, kind, chunk) })
		}
		if err == nil {
			_, err = in.Discard(checksumSize)
		}
		if err != nil {
			return err
		}
		if kind == "IEND" {
			w.trailing(at, in)
			break
		}
	}
	return w.budget.spend(0)
}

// pngChunk shows a text chunk as "keyword: text", since the keyword may say what the text is.
func (w *walker) pngChunk(at Part, kind string, chunk *input) {
	if kind != "tEXt" && kind != "zTXt" && kind != "iTXt" && kind != "iCCP" {
		w.plain(at.beside(Extra, "PNG "+kind+" chunk"), chunk, nil)
		return
	}
	var label []byte
	field := func() {
		text, _ := chunk.ReadSlice(0)
		text = bytes.TrimSuffix(text, []byte{0})
		if len(text) > 0 {
			label = append(append(label, text...), ": "...)
		}
	}
	field()
	compressed := kind != "tEXt"
	switch kind {
	case "iTXt":
		compressed = !hasAt(readField(chunk, 2), 0, "\x00")
		field() // language
		field() // translated keyword
	case "zTXt", "iCCP":
		readField(chunk, 1)
	}
	at = at.beside(Extra, "PNG text chunk")
	var text io.Reader = chunk.Reader
	if compressed {
		if stream, err := chunk.decode(zlibFormat()); err != nil {
			w.fail(at, err)
		} else {
			defer func() { _ = stream.Close() }()
			text = stream
		}
	}
	w.emit(at, io.MultiReader(bytes.NewReader(label), text))
}
