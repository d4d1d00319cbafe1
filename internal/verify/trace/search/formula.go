package search

import (
	"math"
	"slices"
)

// operand is a number for each item of a view, or nil where it has none.
type operand []*Term

// baseline gives for each item the one that it is compared with, or noItem.
type baseline []int

const noItem = -1

// formula computes a line from operands.
type formula struct {
	op       Op
	operands []operand
	// The last argument is the baseline's number or the constant, if there is one.
	baseline baseline
	constant *Term
	swapped  bool // it is the first instead
	abs      bool
	cost     float64
}

var (
	comparisons = []Op{Difference, Ratio, Change}
	one         = &Term{Op: Number, Value: 1, Constant: 1}
	hundred     = &Term{Op: Number, Value: 100, Constant: 100}
)

// baselinesOf lists the usual ways to compare items: with the one before, with one of the first few or the last,
// and, where they have several labels, with the one that differs in a single label.
func baselinesOf(v *view) (all []baseline) {
	const mostFixed = 12
	add := func(of func(item int) int) {
		b := make(baseline, len(v.items))
		for i := range b {
			b[i] = of(i)
		}
		if len(b) > 1 && !slices.ContainsFunc(all, func(known baseline) bool { return slices.Equal(known, b) }) {
			all = append(all, b)
		}
	}
	for fixed := range v.items {
		if fixed < mostFixed || fixed == len(v.items)-1 {
			add(func(int) int { return fixed })
		}
	}
	add(func(item int) int { return item - 1 })
	for _, model := range v.items[:min(len(v.items), mostFixed)] {
		for k := 0; k < len(model.names) && len(model.names) > 1 && len(v.items) <= mostAlikeValues; k++ {
			add(func(item int) int {
				wanted := slices.Clone(v.items[item].names)
				if len(wanted) != len(model.names) {
					return noItem
				}
				wanted[k] = model.names[k]
				return slices.IndexFunc(v.items, func(h *heading) bool { return slices.Equal(h.names, wanted) })
			})
		}
	}
	return all
}

// tryOperands tries each formula on some operands: on one, on each pair, and on each run of neighbours.
func (d *derivation) tryOperands(operands []operand, cost float64) {
	n := len(operands)
	ofPair, ofBaseline := cost+log2(len(comparisons)*n*(n-1)), cost+log2(2*len(comparisons)*n*len(d.baselines))
	for i, a := range operands {
		alone := operands[i : i+1]
		for _, f := range []formula{{op: Difference, constant: one}, {op: Difference, constant: hundred}, {op: Ratio, constant: one}} {
			f.operands, f.swapped, f.cost = alone, true, cost+log2(3*n)
			d.try(f)
		}
		for _, op := range comparisons {
			for j, b := range operands {
				if i != j {
					pair := formula{op: op, operands: []operand{a, b}, cost: ofPair}
					d.try(pair)
					pair.abs, pair.cost = true, pair.cost+1.5
					d.try(pair)
				}
			}
			for _, b := range d.baselines {
				against := formula{op: op, operands: alone, baseline: b, cost: ofBaseline}
				d.try(against)
				against.swapped, against.cost = true, against.cost+0.5
				d.try(against)
			}
		}
		for end := i + 2; end <= n; end++ {
			for _, op := range []Op{Mean, Sum} {
				d.try(formula{op: op, operands: operands[i:end], cost: cost + log2(n*(n-end+i+1))})
			}
			for _, op := range []Op{Sum, Harmonic} {
				d.try(formula{op: op, operands: []operand{a, operands[end-1]}, cost: ofPair + 1})
			}
		}
	}
}

// args lists the terms of a formula for an item, or nothing if it lacks one.
func (f formula) args(item int, args []*Term) []*Term {
	for _, o := range f.operands {
		args = append(args, o[item])
	}
	switch {
	case f.constant != nil:
		args = append(args, f.constant)
	case f.baseline == nil:
	case f.baseline[item] == noItem:
		return nil
	default:
		args = append(args, f.operands[0][f.baseline[item]])
	}
	if slices.Contains(args, nil) {
		return nil
	}
	return args
}

func (d *derivation) value(f formula, item int) float64 {
	var room [8]*Term
	args := f.args(item, room[:0])
	if args == nil {
		return math.NaN()
	}
	d.values = d.values[:0]
	for _, arg := range args {
		d.values = append(d.values, arg.Value)
	}
	if f.swapped {
		slices.Reverse(d.values)
	}
	if f.abs {
		return math.Abs(f.op.apply(d.values...))
	}
	return f.op.apply(d.values...)
}

func (f formula) term(item int) *Term {
	args := f.args(item, nil)
	if args == nil {
		return nil
	}
	if f.baseline != nil {
		args[1] = args[1].asBaseline()
	}
	if f.swapped {
		slices.Reverse(args)
	}
	term := combine(f.op, args...)
	if f.abs {
		term = combine(Abs, term)
	}
	if math.IsNaN(term.Value) || math.IsInf(term.Value, 0) {
		return nil
	}
	return term
}
