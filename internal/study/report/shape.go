package report

import (
	"bytes"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A computed report is a tree of object, list, string, count and float64. A float64 that is NaN is undefined, and left out.
type (
	object []member
	list   []any
	count  float64 // compared exactly
	member struct {
		key   string
		value any
	}
)

func undefined(value any) bool {
	figure, isFloat := value.(float64)
	return value == nil || isFloat && (math.IsNaN(figure) || math.IsInf(figure, 0))
}

func encode(report object) ([]byte, error) {
	var out bytes.Buffer
	encoder := jsontext.NewEncoder(&out, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	for _, token := range appendTokens(nil, report) {
		if err := encoder.WriteToken(token); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func appendTokens(tokens []jsontext.Token, value any) []jsontext.Token {
	switch value := value.(type) {
	case object:
		tokens = append(tokens, jsontext.BeginObject)
		for _, m := range value {
			if !undefined(m.value) {
				tokens = appendTokens(append(tokens, jsontext.String(m.key)), m.value)
			}
		}
		return append(tokens, jsontext.EndObject)
	case list:
		tokens = append(tokens, jsontext.BeginArray)
		for _, item := range value {
			tokens = appendTokens(tokens, item)
		}
		return append(tokens, jsontext.EndArray)
	case string:
		return append(tokens, jsontext.String(value))
	case count:
		return append(tokens, jsontext.Float(float64(value)))
	}
	return append(tokens, jsontext.Float(value.(float64)))
}

// slice is a part of the rows, by language.
type slice uint8

const (
	all        slice = 0
	sliceCount slice = 4
)

var sliceNames = [sliceCount]string{"all", "zh", "en", "mixed"}

// sliceOf returns a language's own slice; a language without one is only in all.
func sliceOf(lang []byte) slice {
	return slice(max(0, slices.IndexFunc(sliceNames[:], func(name string) bool { return name == string(lang) })))
}

func (s slice) holds(own slice) bool { return s == all || s == own }

func bySlice(figures func(slice) object) object {
	var sliced object
	for s := range sliceCount {
		sliced = append(sliced, member{sliceNames[s], figures(s)})
	}
	return sliced
}

// taskSet is a set of task numbers. The zero value is empty.
type taskSet struct {
	members map[int32]bool
	last    int32
}

func (s *taskSet) add(task int32) {
	if s.members == nil {
		s.members = map[int32]bool{}
	} else if task == s.last {
		return
	}
	s.members[task], s.last = true, task
}

func (s *taskSet) size() int { return len(s.members) }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
