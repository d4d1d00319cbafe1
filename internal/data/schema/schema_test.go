package schema

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestMessages(t *testing.T) {
	long := strings.Repeat("page text ", 9)
	for _, c := range []struct{ schema, value, want string }{
		{`{"type":["integer","null"]}`, `"7"`, `: expected an integer or null, found a string`},
		{`{"properties":{"a b/é":{"maximum":1}}}`, `{"a b/é":1.5}`, `/a b~1é: must be at most 1, found 1.5`},
		{`{"required":["id","taskId"]}`, `{"task_id":1}`, `: the required key "id" is missing|: the required key "taskId" is missing; there is "task_id", but the spelling must be exact`},
		{`{"properties":{"score":true},"additionalProperties":false}`, `{"scor":1,"x":2}`, `/x: unknown key "x"|/scor: unknown key "scor"; did you mean "score"?`},
		{`{"unevaluatedProperties":false}`, `{"x":1}`, `/x: unknown key "x"`},
		{`{"enum":["dev","test"]}`, `"Test"`, `: must be one of "dev", "test", found "Test"`},
		{`{"enum":["dev"],"format":"uri"}`, `"` + long + `"`, `: must be "dev", found another string|: not a valid uri (such as https://example.org/page)`},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `3`, `: expected a string or null, found the number 3`},
		{`{"anyOf":[{"type":"number","minimum":0},{"type":"null"}]}`, `-3`, `: must be at least 0, found -3`},
		{`{"oneOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"}},"required":["v"]}]}`, `{"k":"b"}`, `: the required key "v" is missing`},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`, `: fits none of the 2 alternatives (the required key "a" is missing; or the required key "b" is missing)`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `: the key "b" is required beside "a"`},
		{`{"propertyNames":{"maxLength":1}}`, `{"ab":1}`, `/ab: the key's name: must have at most 1 character, found 2`},
		{`{"pattern":"^[\\u4e00-\\u9fff]\\s$"}`, `"长\u3000"`, ``},
		{`{"pattern":"^\\S$"}`, `"\u00a0"`, `: does not match the pattern ^\S$`},
		{`{"items":{"maximum":1,"type":"integer"}}`, `[1e9999999,-1e9999999,1e-9999999]`, `/0: must be at most 1, found a number of extreme size|/2: expected an integer, found a number of extreme size`},
		{`{"items":{"minimum":1}}`, `[NaN,0]`, `/0: NaN is not JSON, although Python writes it; write null|/1: must be at least 1, found 0`},
	} {
		schema, err := compileText(c.schema)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, problem := range schema.Validate([]byte(c.value)) {
			got = append(got, problem.Pointer+": "+problem.Message)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s on %s:\n%s", c.schema, c.value, strings.Join(got, "|"))
		}
	}
}

func TestUnusableSchemas(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"pattern\":\"^(?!x)\"}":                    "s.json:2: the pattern ^(?!x) cannot be used: the regular expressions of Go (RE2) have no lookahead",
		`{"patternProperties":{"(?<=a)b":{}}}`:          "no lookbehind",
		`{"pattern":"(a)\\1"}`:                          "no backreferences",
		`{"pattern":"a{2000}"}`:                         "at most 1000 times",
		"{\"properties\":{\n\"a\":{\"type\":\"int\"}}}": "s.json:2: not a valid schema at #/properties/a/type: must be one of",
		`{"$ref":"../outside.json"}`:                    "leads out of the folder",
		`{"$ref":"file:///etc/passwd"}`:                 "leads out of the folder",
		`{"$ref":"%2e%2e/outside.json"}`:                "leads out of the folder",
		`{"$ref":"https://example.org/s.json"}`:         "not fetched",
		`{"$ref":"absent.json"}`:                        "absent.json: there is no such file",
		`{"$ref":"#/$defs/absent"}`:                     "s.json#/$defs/absent not found",
		`{"allOf":[{"$ref":"#"}]}`:                      "without end",
		`{"type":"object",}`:                            "s.json:1: a comma",
		`[]`:                                            "not a valid schema",
	} {
		if _, err := compileText(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), folderURL) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestReferencesFindTheirFiles(t *testing.T) {
	folder := fstest.MapFS{
		"my schemas/row.yaml": {Data: []byte("$id: https://example.org/v1/row\nproperties:\n  a: {$ref: ../common/a.json}\n  b: {$ref: 'urn:b'}\n")},
		"common/a.json":       {Data: []byte("\ufeff" + `{"$schema":"http://json-schema.org/draft-04/schema#","maximum":1,"exclusiveMaximum":true}`)},
		"my schemas/b.json":   {Data: []byte(`{"$id":"urn:b","type":"string"}`)},
	}
	schema, err := Compile(folder, "my schemas/row.yaml")
	if err != nil {
		t.Fatal(err)
	}
	problems := schema.Validate([]byte(`{"a":1,"b":1}`))
	if len(problems) != 2 || problems[0].SchemaFile != "common/a.json" || problems[1].SchemaPointer != "/type" {
		t.Errorf("got %+v", problems)
	}
}

func TestExponentialSchemaIsGivenUp(t *testing.T) {
	text := `{"$ref":"#/$defs/0","$defs":{`
	for i := range 50 {
		text += fmt.Sprintf(`"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]},`, i, i+1)
	}
	schema, err := compileText(text + `"50":{}}}`)
	if err != nil {
		t.Fatal(err)
	}
	if problems := schema.Validate([]byte("1")); len(problems) != 1 || problems[0].Keyword != Undecided {
		t.Errorf("got %+v", problems)
	}
}
