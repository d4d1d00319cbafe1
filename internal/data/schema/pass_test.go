package schema

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pubcheck/internal/data/record"
)

func compileText(text string) (*Schema, error) {
	return Compile(fstest.MapFS{"s.json": {Data: []byte(text)}}, "s.json")
}

// generator makes schemas and values from so few parts that they often meet.
type generator struct {
	*rand.Rand
	draft string
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) key() string { return g.pick(`"a"`, `"b"`, `"ab"`, `"é"`, `""`, `"\u0061"`) }

func (g generator) number() string {
	return g.pick("0", "-0", "1", "1.0", "1e0", "2", "-1", "0.1", "0.3", "0.30000000000000001", "0.10000000000000001", "1.0000000000000000001",
		"0.99999999999999999999", "9007199254740992", "9007199254740993", "1e400", "1e-400", "-1e-400", "25e-1",
		"0.50000000000000001", "-1.00000000000000001", "1.9999999999999999999", "0.12345678901234567e5")
}

func (g generator) several(open string, part func() string, least int) string {
	parts := make([]string, least+g.IntN(3))
	for i := range parts {
		parts[i] = part()
	}
	return open[:1] + strings.Join(parts, ",") + open[1:]
}

func (g generator) value(depth int) string {
	switch n := g.IntN(8); {
	case n < 2:
		return g.number()
	case n < 3 || depth == 0:
		return g.pick(g.key(), `"2026-01-31"`, `"\ud83d\ude00"`, `"aaaaaaaaa"`, "null", "true", "false")
	case n < 5:
		return g.several("[]", func() string { return g.value(depth - 1) }, 0)
	}
	return g.several("{}", func() string { return g.key() + ":" + g.value(depth-1) }, 0)
}

func (g generator) schema(depth int) string {
	if depth == 0 || g.IntN(12) == 0 {
		if g.draft != "04" && g.IntN(3) == 0 {
			return g.pick("true", "false")
		}
		return g.pick(`{"type":"integer"}`, `{"type":"string"}`, `{"minimum":1}`, `{"required":["a"]}`)
	}
	return g.several("{}", func() string { return g.keyword(depth - 1) }, 1)
}

func (g generator) keyword(depth int) string {
	sub := func() string { return g.schema(depth) }
	named := func(part func() string) string { return "{" + g.key() + ":" + part() + `,"c":` + part() + "}" }
	keys := func() string { return "[" + g.key() + "]" }
	kind := func() string { return g.pick(`"object"`, `"array"`, `"string"`, `"integer"`, `"number"`, `"boolean"`) }
	switch g.IntN(14) {
	case 0:
		return `"type":` + g.pick(kind(), `["null",`+kind()+"]")
	case 1:
		if g.draft == "04" {
			return g.pick(`"exclusiveMinimum":true,"minimum":`, `"exclusiveMaximum":true,"maximum":`, `"exclusiveMinimum":false,"minimum":`, `"maximum":`) + g.number()
		}
		return g.pick(`"minimum":`, `"maximum":`, `"exclusiveMinimum":`, `"exclusiveMaximum":`) + g.number()
	case 2:
		return `"` + g.pick("min", "max") + g.pick("Length", "Items", "Properties", "Contains") + `":` + g.pick("0", "1", "2")
	case 3:
		return g.pick(`"const":`+g.value(1), `"enum":[`+g.value(1)+`,"b",3]`)
	case 4:
		return g.pick(`"pattern":"^a"`, `"format":"date"`, `"multipleOf":0.1`, `"uniqueItems":true`, `"contentEncoding":"base64"`, `"$ref":"#/definitions/d"`)
	case 5:
		return g.pick(`"required":`+keys(), `"dependentRequired":`+named(keys), `"dependencies":`+named(keys))
	case 6, 7:
		return g.pick(`"properties":`, `"properties":`, `"patternProperties":`, `"dependentSchemas":`, `"dependencies":`) + named(sub)
	case 8:
		return g.pick(`"allOf":`, `"anyOf":`, `"oneOf":`) + g.several("[]", sub, 1)
	case 9:
		if g.draft != "2020-12" {
			return `"additionalItems":` + sub() + `,"items":` + g.several("[]", sub, 1)
		}
		return `"prefixItems":` + g.several("[]", sub, 1)
	case 10:
		return `"if":` + sub() + g.pick(`,"then":`, `,"else":`) + sub()
	case 11:
		return `"not":` + sub()
	}
	return `"` + g.pick("items", "contains", "additionalProperties", "propertyNames", "unevaluatedProperties", "unevaluatedItems") + `":` + sub()
}

// The pass's no must be as right as its yes, since "not" turns one into the other.
func TestPassNeverContradictsV5(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 1))}
	verdicts, compiled := map[verdict]int{}, map[string]int{}
	for range 1200 {
		g.draft = g.pick("04", "06", "07", "2019-09", "2020-12", "2020-12")
		text := `{"definitions":{"d":{"properties":{"a":{"$ref":"#"}},"allOf":[` + g.schema(1) + `]}},` + g.keyword(2) + "," + g.keyword(2) + "}"
		if len(g.draft) == 2 {
			text = `{"$schema":"http://json-schema.org/draft-` + g.draft + `/schema#",` + text[1:]
		} else {
			text = `{"$schema":"https://json-schema.org/draft/` + g.draft + `/schema",` + text[1:]
		}
		schema, err := compileText(text)
		if err != nil {
			continue // a keyword came twice, or the reference loops
		}
		compiled[g.draft]++
		for range 40 {
			raw := []byte(g.value(2))
			decoder := json.NewDecoder(bytes.NewReader(raw))
			decoder.UseNumber()
			var value any
			if err := decoder.Decode(&value); err != nil {
				t.Fatal(err)
			}
			if !new(record.Scanner).Valid(raw) {
				if schema.Accepts(raw) {
					t.Fatalf("%s accepts the duplicate key of %s", text, raw)
				}
				continue
			}
			valid := schema.run(schema.compiled, value, len(raw)) == nil
			// v5 loses the empty key from its pointers.
			if whole := ordered(schema.ask(schema.compiled, raw)); !bytes.Contains(raw, []byte(`"":`)) && !slices.Equal(whole, schema.Validate(raw)) {
				t.Fatalf("schema %s\nvalue %s\nwhole %v\nnarrowed %v", text, raw, whole, schema.Validate(raw))
			}
			got := (&pass{steps: baseSteps}).recheck(schema.fast, raw)
			if verdicts[got]++; (got != unsure && valid != (got == yes)) || schema.Accepts(raw) != (got == yes) || valid != (schema.Validate(raw) == nil) {
				t.Fatalf("schema %s\nvalue %s\nv5 says valid=%v, the pass says %d, Validate %v", text, raw, valid, got, schema.Validate(raw))
			}
		}
	}
	if verdicts[yes] < 5000 || verdicts[no] < 5000 || compiled["04"] < 80 || compiled["06"] < 80 {
		t.Errorf("too few cases were decided: %v, of the drafts %v", verdicts, compiled)
	}
}

func TestAutomatonAgreesWithRegexp(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(2, 2))}
	decided := 0
	for range 300 {
		pattern := ""
		for range 1 + g.IntN(5) {
			pattern += g.pick("^", "$", "a", "b+", "[a-c]{2}", "(a|bc)*", ".", `\d?`, "|", `\b`, "(?i)", "[^a]", "(?m)", "(^a|b$)", "(?s)")
		}
		compiled, table := regexp.MustCompile(pattern), newAutomaton(pattern)
		for range 100 {
			text := ""
			for range g.IntN(6) {
				text += g.pick("a", "a", "b", "c", "A", "1", "\n")
			}
			if got, ok := table.match([]byte(text)); ok {
				if decided++; got != compiled.MatchString(text) {
					t.Fatalf("%q on %q: got %v", pattern, text, got)
				}
			}
		}
	}
	if decided < 10000 {
		t.Errorf("only %d cases were decided", decided)
	}
}
