package schema

import (
	"slices"
	"unicode/utf8"

	"pubcheck/internal/data/record"
)

// verdict is the streaming pass's answer for a subschema. Only yes leaves the pass; no is needed
// inside it, under not, oneOf and if.
type verdict uint8

const (
	yes verdict = iota
	no
	unsure
)

func holds(condition bool) verdict {
	if condition {
		return yes
	}
	return no
}

// pass holds the buffers of one goroutine's streaming pass. A check that does not answer yes may
// leave its scanner anywhere.
type pass struct {
	scanners  []*record.Scanner // one for each reading that is under way
	depth     int
	steps     int64
	canonical []byte
}

func (p *pass) accepts(n *node, raw []byte) bool {
	p.depth, p.steps = 0, allowedSteps(len(raw))
	s := p.scan(raw)
	return p.check(n, s) == yes && s.End() && s.Strict()
}

func (p *pass) scan(raw []byte) *record.Scanner {
	if p.depth == len(p.scanners) {
		p.scanners = append(p.scanners, new(record.Scanner))
	}
	s := p.scanners[p.depth]
	p.depth++
	s.Reset(raw)
	return s
}

// recheck applies a node to a value that was already taken.
func (p *pass) recheck(n *node, value []byte) verdict {
	p.steps--
	if p.steps < 0 || value == nil {
		return unsure
	}
	if !n.kinds.Has(record.KindOf(value)) {
		return no
	}
	v := p.check(n, p.scan(value))
	p.depth--
	return v
}

// check applies a node to the scanner's next value.
func (p *pass) check(n *node, s *record.Scanner) verdict {
	kind := s.Peek()
	for n.alias != nil && n.kinds.Has(kind) {
		n = n.alias
	}
	switch {
	case !n.kinds.Has(kind):
		return no
	case n.opaque:
		return unsure
	case !n.revisits && !n.inspected.Has(kind):
		s.Value()
		return yes
	}
	start := s.Offset()
	if v := p.checkOwn(n, s, kind); v != yes || !n.revisits {
		return v
	}
	return p.checkApplicators(n, s.Since(start))
}

// checkOwn applies the keywords that need only one reading of the value.
func (p *pass) checkOwn(n *node, s *record.Scanner, kind record.Kind) verdict {
	start, v := s.Offset(), yes
	switch {
	case kind == record.String:
		return n.checkString(s.Text())
	case kind == record.Number:
		v = n.number.check(s.Value())
	case kind == record.Object && n.object.named != nil:
		v = p.checkObject(n, s)
	case kind == record.Array && n.inspected.Has(kind):
		v = p.checkArray(n, s)
	default:
		s.Value()
	}
	if v != yes || n.choices == nil {
		return v
	}
	p.canonical = record.AppendCanonical(p.canonical[:0], s.Since(start))
	for _, set := range n.choices {
		if !set.others[string(p.canonical)] {
			return no
		}
	}
	return yes
}

func (n *node) checkString(text []byte) verdict {
	for _, set := range n.choices {
		if !set.hasText(text) {
			return no
		}
	}
	// A character has one to four bytes, which mostly settles the length without counting.
	least, most := n.source.MinLength, n.source.MaxLength
	if len(text) < 4*least || (most != -1 && len(text) > most) {
		if !within(utf8.RuneCount(text), least, most) {
			return no
		}
	}
	return holds((n.pattern == nil || n.pattern.match(text)) && (n.format == nil || n.format(string(text))))
}

func (c *choiceSet) hasText(text []byte) bool {
	if len(c.texts) > 16 {
		_, found := slices.BinarySearch(c.texts, string(text))
		return found
	}
	for _, choice := range c.texts {
		if choice == string(text) {
			return true
		}
	}
	return false
}

// within tests a count against bounds that are -1 where the schema has none.
func within(count, least, most int) bool { return count >= least && (most == -1 || count <= most) }

func (p *pass) checkObject(n *node, s *record.Scanner) verdict {
	o := &n.object
	// A repeated key would count twice, but it also keeps the pass from saying "valid".
	members, required := 0, 0
	for s.Enter(record.Object); s.NextKey(); members++ {
		known := o.recall(s)
		if known.required {
			required++
		}
		var v verdict
		if known.node != nil && o.patterns == nil && o.names == nil {
			v = p.check(known.node, s)
		} else {
			v = p.checkMember(o, known, s.Key(), s)
		}
		if v != yes {
			return v
		}
	}
	return holds(required == o.required && within(members, n.source.MinProperties, n.source.MaxProperties))
}

// recall finds the rules for the scanner's key, which an earlier row has mostly looked up.
func (o *objectRules) recall(s *record.Scanner) *property {
	memo := s.Memo()
	if memo == nil {
		return o.find(s.Key())
	}
	known, _ := (*memo).(*property)
	if known == nil || known.owner != o {
		known = o.find(s.Key())
		*memo = known
	}
	return known
}

func (o *objectRules) find(key []byte) *property {
	if known := o.named[string(key)]; known != nil {
		return known
	}
	return &o.unnamed
}

// checkMember applies every subschema that a key calls for.
func (p *pass) checkMember(o *objectRules, known *property, key []byte, s *record.Scanner) verdict {
	if o.names != nil {
		if v := p.recheck(o.names, record.AppendQuote(nil, key)); v != yes {
			return v
		}
	}
	nodes := make([]*node, 0, 4)
	if known.node != nil {
		nodes = append(nodes, known.node)
	}
	for _, rule := range o.patterns {
		if rule.matcher.match(key) {
			nodes = append(nodes, rule.node)
		}
	}
	switch {
	case len(nodes) == 1:
		return p.check(nodes[0], s)
	case len(nodes) == 0 && o.additional != nil:
		return p.check(o.additional, s)
	case len(nodes) == 0 && o.doubtful && !known.evaluated:
		return unsure
	}
	return p.checkAll(nodes, s.Value())
}

func (p *pass) checkArray(n *node, s *record.Scanner) verdict {
	a := &n.array
	length, contained := 0, 0
	var seen map[string]bool
	if n.source.UniqueItems {
		seen = map[string]bool{}
	}
	for s.Enter(record.Array); s.NextElement(); length++ {
		item := a.rest
		if length < len(a.prefix) {
			item = a.prefix[length]
		}
		s.Peek()
		start := s.Offset()
		if item == nil {
			s.Value()
		} else if v := p.check(item, s); v != yes {
			return v
		}
		if a.contains != nil {
			switch p.recheck(a.contains, s.Since(start)) {
			case yes:
				contained++
			case unsure:
				return unsure
			}
		}
		if seen != nil {
			p.canonical = record.AppendCanonical(p.canonical[:0], s.Since(start))
			if seen[string(p.canonical)] {
				return no
			}
			seen[string(p.canonical)] = true
		}
	}
	return holds(within(length, n.source.MinItems, n.source.MaxItems) &&
		(a.contains == nil || within(contained, n.source.MinContains, n.source.MaxContains)))
}

func (p *pass) checkApplicators(n *node, value []byte) verdict {
	v := p.checkAll(n.all, value)
	if v == yes && n.any != nil {
		v = p.checkAny(n.any, value)
	}
	if v == yes && n.one != nil {
		v = p.checkOne(n.one, value)
	}
	if v == yes && n.not != nil {
		v = [...]verdict{yes: no, no: yes, unsure: unsure}[p.recheck(n.not, value)]
	}
	if v == yes && n.when != nil {
		v = p.checkCondition(n, value)
	}
	if v == yes && len(n.dependents)+len(n.object.needs) > 0 {
		v = p.checkDependents(n, value)
	}
	return v
}

func (p *pass) checkAll(nodes []*node, value []byte) verdict {
	for _, n := range nodes {
		if v := p.recheck(n, value); v != yes {
			return v
		}
	}
	return yes
}

func (p *pass) checkAny(nodes []*node, value []byte) verdict {
	result := no
	for _, n := range nodes {
		v := p.recheck(n, value)
		if v == yes {
			return yes
		}
		result = max(result, v)
	}
	return result
}

func (p *pass) checkOne(nodes []*node, value []byte) verdict {
	matches := 0
	for _, n := range nodes {
		switch p.recheck(n, value) {
		case yes:
			matches++
		case unsure:
			return unsure
		}
	}
	return holds(matches == 1)
}

func (p *pass) checkCondition(n *node, value []byte) verdict {
	branch := n.then
	switch p.recheck(n.when, value) {
	case no:
		branch = n.otherwise
	case unsure:
		return unsure
	}
	if branch == nil {
		return yes
	}
	return p.recheck(branch, value)
}

func (p *pass) checkDependents(n *node, value []byte) verdict {
	present := map[string]bool{}
	for key := range record.Members(value) {
		present[string(key)] = true
	}
	for key := range present {
		if slices.ContainsFunc(n.object.needs[key], func(needed string) bool { return !present[needed] }) {
			return no
		}
		if dependent := n.dependents[key]; dependent != nil {
			if v := p.recheck(dependent, value); v != yes {
				return v
			}
		}
	}
	return yes
}
