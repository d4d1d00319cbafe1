package document

import (
	"bytes"
	"fmt"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// parseInTime gives up on Markdown that costs the parser quadratic time, as thousands of unclosed
// links or emphases in one paragraph do. The parser cannot be stopped, so it is left to run out.
func parseInTime(markdown parser.Parser, source []byte) (ast.Node, error) {
	limit := 5*time.Second + time.Duration(len(source)>>20)*3*time.Second
	parsed := make(chan ast.Node, 1)
	go func() { parsed <- markdown.Parse(text.NewReader(source)) }()
	select {
	case root := <-parsed:
		return root, nil
	case <-time.After(limit):
		return nil, fmt.Errorf("its Markdown takes more than %v to read, which is the limit; look for a long run of unclosed markup", limit)
	}
}

// boundedTables stops making tables past maxCells. The parser pads short rows to the header's
// width, so a small file could otherwise fill the memory.
type boundedTables struct {
	parser.ParagraphTransformer
	cells int
}

func (t *boundedTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines, most := paragraph.Lines(), 0
	for i := range lines.Len() {
		segment := lines.At(i)
		if line := segment.Value(reader.Source()); i > 0 && bytes.ContainsRune(line, '-') && len(bytes.Trim(line, "|-: \t\r\n")) == 0 {
			most = max(most, bytes.Count(line, []byte("|"))*(lines.Len()-i))
		}
	}
	if t.cells += most; t.cells <= maxCells {
		t.ParagraphTransformer.Transform(paragraph, reader, context)
	}
}
