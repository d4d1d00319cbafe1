package catalog

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/files/unwrap"
)

// Piece is a part of the paths of a relation's files, such as a folder or the model in gpt4_mmlu.json.
type Piece struct {
	// Texts has the piece of each file, and After what follows it in all of them.
	Texts []string
	After string
}

// extensionOf includes that of a compression.
func extensionOf(name string) string {
	plain := unwrap.Uncompressed(name)
	if mayBeJSON(name) {
		return name[len(plain):]
	}
	return path.Ext(plain) + name[len(plain):]
}

// layoutOf cuts paths that have one depth and one extension.
func layoutOf(files []string) []Piece {
	extension := extensionOf(files[0])
	segments := make([]Piece, strings.Count(files[0], "/")+1)
	for _, file := range files {
		for i, text := range strings.Split(strings.TrimSuffix(file, extension), "/") {
			segments[i] = Piece{append(segments[i].Texts, text), "/"}
		}
	}
	segments[len(segments)-1].After = extension
	var pieces []Piece
	for _, segment := range segments {
		const deepest = 3
		pieces = append(pieces, segment.factor(deepest)...)
	}
	return pieces
}

// stampedNames match a name that ends in a date or a time, and one that starts with it.
var stampedNames = sync.OnceValue(func() [2]*regexp.Regexp {
	return [2]*regexp.Regexp{
		regexp.MustCompile(`^(.*?\pL.*?)([_-])(\d{4}[\d_T:.Z-]{4,})$`),
		regexp.MustCompile(`^(\d{4}[\d_T:.Z-]{4,})([_-])(\pL.*)$`),
	}
})

// cutBy cuts each text by a pattern with three groups, of which the second must be the same in all.
func (p Piece) cutBy(pattern *regexp.Regexp) (left, right Piece, ok bool) {
	right.After = p.After
	for _, text := range p.Texts {
		groups := pattern.FindStringSubmatch(text)
		if groups == nil || left.After != "" && left.After != groups[2] {
			return left, right, false
		}
		left.Texts, left.After, right.Texts = append(left.Texts, groups[1]), groups[2], append(right.Texts, groups[3])
	}
	return left, right, true
}

// factor cuts a piece where its two sides vary independently, as a model and a task do, and takes off a time stamp.
func (p Piece) factor(depth int) []Piece {
	names := countDistinct(p.Texts)
	if names == 1 || depth == 0 {
		return []Piece{p}
	}
	for i, stamped := range stampedNames() {
		if left, right, ok := p.cutBy(stamped); ok && i == 0 && countDistinct(left.Texts) < names {
			return append(left.factor(depth), right)
		} else if ok && i == 1 && countDistinct(right.Texts) < names {
			return append([]Piece{left}, right.factor(depth)...)
		}
	}
	var bestLeft, bestRight Piece
	least := 0
	for _, separator := range []string{"__", "_", "-", "."} {
		for _, index := range []func(string, string) int{strings.LastIndex, strings.Index} {
			left, right, ok := p.cut(separator, index)
			if !ok {
				continue
			}
			lefts, rights := countDistinct(left.Texts), countDistinct(right.Texts)
			// Hyphens and dots are common inside a name, so they must give a fuller grid.
			emptiest := 3.0
			if separator[0] != '_' {
				emptiest = 1.3
			}
			isGrid := lefts < names && rights < names && float64(lefts*rights) <= emptiest*float64(names)
			isAffix := min(lefts, rights) == 1 && separator[0] == '_'
			if (isGrid || isAffix) && (least == 0 || lefts*rights < least) {
				bestLeft, bestRight, least = left, right, lefts*rights
			}
		}
	}
	if least == 0 {
		return []Piece{p}
	}
	return append(bestLeft.factor(depth-1), bestRight.factor(depth-1)...)
}

func (p Piece) cut(separator string, index func(string, string) int) (left, right Piece, ok bool) {
	left.After, right.After = separator, p.After
	for _, text := range p.Texts {
		at := index(text, separator)
		if at <= 0 || at+len(separator) == len(text) {
			return left, right, false
		}
		left.Texts, right.Texts = append(left.Texts, text[:at]), append(right.Texts, text[at+len(separator):])
	}
	return left, right, true
}

func countDistinct(texts []string) int {
	seen := map[string]bool{}
	for _, text := range texts {
		seen[text] = true
	}
	return len(seen)
}
