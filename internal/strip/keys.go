package strip

import (
	"bytes"
	"fmt"

	"pubcheck/internal/data/record"
)

// numberKeys tells apart the keys of an object that redaction made equal: "[email]", "[email] 2". It
// reports whether the text is JSON. For a piece of a large object at a pointer, outer counts the
// keys of the earlier pieces; it is nil for any other.
func numberKeys(text []byte, pointer string, outer map[string]int) ([]byte, bool) {
	n := numbering{text: text}
	n.scan.Reset(text)
	n.value(pointer, outer)
	return append(n.out, text[n.done:]...), n.scan.End()
}

type numbering struct {
	text, out []byte
	done      int
	scan      record.Scanner
}

func (n *numbering) value(prefix string, seen map[string]int) {
	switch kind := n.scan.Peek(); kind {
	case record.Array:
		for n.scan.Enter(kind); n.scan.NextElement(); {
			n.value("", nil)
		}
	case record.Object:
		for n.scan.Enter(kind); n.scan.NextKey(); {
			// Every marker has a bracket.
			if bytes.IndexByte(n.scan.Key(), '[') >= 0 {
				if seen == nil {
					seen = map[string]int{}
				}
				n.number(seen, prefix+"/"+string(n.scan.Key()))
			}
			n.value("", nil)
		}
	default:
		n.scan.Value()
	}
}

func (n *numbering) number(seen map[string]int, key string) {
	seen[key]++
	if seen[key] > 1 {
		quote := bytes.LastIndexByte(n.text[:n.scan.Offset()], '"')
		n.out = fmt.Appendf(append(n.out, n.text[n.done:quote]...), " %d", seen[key])
		n.done = quote
	}
}
