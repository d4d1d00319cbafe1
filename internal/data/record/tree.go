package record

import "strconv"

// Node is a value of a JSON document, with its place.
type Node struct {
	Kind       Kind
	Key        string // its key or index in the value that holds it
	Start, End int    // offsets in the document
	Raw        []byte
	Members    []Node
}

// Tree reads a whole document. It fails only on a fault that is not Readable.
func Tree(raw []byte) (*Node, error) {
	s := Scanner{data: raw}
	root := s.node("")
	if s.End() {
		return &root, nil
	}
	faults := (&Record{Raw: raw, Line: 1, Column: 1}).Faults()
	return nil, faults[len(faults)-1]
}

func (s *Scanner) node(key string) Node {
	n := Node{Kind: s.Peek(), Key: key}
	n.Start = s.Offset()
	switch n.Kind {
	case Object:
		for s.Enter(Object); s.NextKey(); {
			n.Members = append(n.Members, s.node(string(s.Key())))
		}
	case Array:
		for s.Enter(Array); s.NextElement(); {
			n.Members = append(n.Members, s.node(strconv.Itoa(len(n.Members))))
		}
	default:
		s.Value()
	}
	n.End = s.Offset()
	n.Raw = s.data[n.Start:n.End]
	return n
}

// Get returns the member of an object, or nil. A nil Node is a value that is not there.
func (n *Node) Get(key string) *Node {
	for i := 0; n.Is(Object) && i < len(n.Members); i++ {
		if n.Members[i].Key == key {
			return &n.Members[i]
		}
	}
	return nil
}

// Is reports whether the value is there, and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }
