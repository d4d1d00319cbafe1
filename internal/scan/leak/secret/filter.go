package secret

import (
	"math"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

// discard says that a match of a format is no secret.
type discard func(secret []byte) bool

// compileFilter reads the terms of a rule's filter that judge the secret alone: its entropy, and
// what it matches or contains. Any other term discards nothing, so a filter that is new to this
// code can add findings but never hide one. words.Share does the work of tokenRatio for every rule.
func compileFilter(source string) []discard {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil
	}
	return alternatives(tree.Node)
}

func alternatives(node ast.Node) []discard {
	if or, ok := node.(*ast.BinaryNode); ok && or.Operator == "||" {
		return append(alternatives(or.Left), alternatives(or.Right)...)
	}
	if term := compileTerm(node); term != nil {
		return []discard{term}
	}
	return nil
}

func compileTerm(node ast.Node) discard {
	switch node := node.(type) {
	case *ast.UnaryNode:
		if term := compileTerm(node.Node); term != nil && node.Operator == "!" {
			// A rule may ask for two digits, which many random keys lack.
			return func(secret []byte) bool { return !term(secret) && !words.Jumbled(secret) }
		}
	case *ast.BinaryNode:
		return compileEntropy(node)
	case *ast.CallNode:
		return compileList(node)
	}
	return nil
}

func compileEntropy(comparison *ast.BinaryNode) discard {
	var limit float64
	switch number := comparison.Right.(type) {
	case *ast.FloatNode:
		limit = number.Value
	case *ast.IntegerNode:
		limit = float64(number.Value)
	}
	if calledOnSecret(comparison.Left) != "entropy" || !strings.HasPrefix(comparison.Operator, "<") {
		return nil
	}
	return func(secret []byte) bool {
		bits := words.Entropy(secret)
		return bits < limit && bits < leastEntropy(secret)
	}
}

// leastEntropy is what a random value of this length and alphabet nearly always has. Some limits of the
// rule set are above it, and would discard real keys.
func leastEntropy(secret []byte) float64 {
	const digits, hexDigits, otherAlphabet, marginBits = 10, 16, 32, 1.2
	hex, alphabet := 0, otherAlphabet
	for _, c := range secret {
		if ascii.Hex[c] {
			hex++
		}
	}
	switch others := len(secret) - hex; {
	case ascii.Digit.All(secret):
		alphabet = digits
	case hex >= 2*others:
		alphabet = hexDigits
	}
	return math.Log2(float64(min(len(secret), alphabet))) - marginBits
}

func compileList(call *ast.CallNode) discard {
	function := calledOnSecret(call)
	if (function != "matchesAny" && function != "containsAny") || len(call.Arguments) != 2 {
		return nil
	}
	list, ok := call.Arguments[1].(*ast.ArrayNode)
	if !ok || len(list.Nodes) == 0 {
		return nil
	}
	var patterns []string
	for _, item := range list.Nodes {
		text, ok := item.(*ast.StringNode)
		switch {
		case !ok:
			return nil
		case function == "containsAny":
			patterns = append(patterns, "(?i:"+regexp.QuoteMeta(text.Value)+")")
		default:
			patterns = append(patterns, "(?:"+text.Value+")")
		}
	}
	pattern, err := regexp.Compile(strings.Join(patterns, "|"))
	if err != nil {
		return nil
	}
	return pattern.Match
}

// calledOnSecret gives the name of the function that node calls with the secret, or "".
func calledOnSecret(node ast.Node) string {
	call, ok := node.(*ast.CallNode)
	if !ok || len(call.Arguments) == 0 || call.Arguments[0].String() != "finding.secret" {
		return ""
	}
	return strings.TrimPrefix(call.Callee.String(), "filter.")
}
