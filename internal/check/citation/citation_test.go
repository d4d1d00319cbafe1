package citation

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"pgregory.net/rapid"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/testkit"
)

func firstError(t interface{ Fatal(...any) }, text []byte) string {
	root, err := yaml.Decode(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range validate(root) {
		if p.rule == invalidRule {
			return p.pointer + ": " + p.message
		}
	}
	return ""
}

func TestTheFormatsOwnExamples(t *testing.T) {
	examples, count := os.DirFS(testkit.Shared(t, "suites", "cff", "examples", "1.2.0")), 0
	err := fs.WalkDir(examples, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Base(name) != FileName {
			return err
		}
		text, err := fs.ReadFile(examples, name)
		if fault := firstError(t, text); (fault == "") != strings.HasPrefix(name, "pass/") {
			t.Errorf("%s: %q", name, fault)
		}
		count++
		return err
	})
	if err != nil || count < 29 {
		t.Fatalf("%d examples, error %v", count, err)
	}
}

// Every key that the official schema knows is tried in every kind of mapping, with values of every kind.
func TestVerdictsAreThoseOfTheOfficialSchema(t *testing.T) {
	file := testkit.Shared(t, "suites", "cff", "schema.json")
	official, err := jsonschema.Compile(file)
	if err != nil {
		t.Fatal(err)
	}
	type object = map[string]any
	var schema struct {
		Properties  object
		Definitions map[string]struct {
			Properties map[string]struct{ Enum []any }
			Enum       []any
		}
	}
	if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &schema) != nil {
		t.Fatal("cannot read the schema", err)
	}
	person, entity, id := object{"alias": "a"}, object{"name": "n"}, object{"type": "other", "value": "v"}
	reference := object{"type": "art", "title": "t", "authors": []any{entity}}
	agree := func(place, key string, value any) {
		with := func(base object) object { base = maps.Clone(base); base[key] = value; return base }
		citation := object{"cff-version": "1.2.0", "message": "m", "title": "t", "authors": []any{entity}}
		switch place {
		case "root":
			citation = with(citation)
		case "reference":
			citation["references"] = []any{with(reference)}
		default:
			citation["contact"] = []any{with(map[string]object{"person": person, "entity": entity}[place])}
		}
		text, _ := json.Marshal(citation)
		if ours, theirs := firstError(t, text), official.Validate(citation); (ours == "") != (theirs == nil) {
			t.Errorf("%s %s = %v: we say %q, the schema %v", place, key, value, ours, theirs)
		}
	}

	values := []any{
		nil, true, "", "x", 3.0, 13.0, 2.5, "7", "07", "2024-02-29", "2023-02-29", "10.1234/a(b)", "https://example.org", "a@example.org",
		"https://orcid.org/0000-0000-0000-0001", "DE", "MIT", "1234-567X", "0-00-000000-0", "PMC1234567", "dataset", "preprint",
		[]any{}, []any{"en"}, []any{"MIT"}, []any{"MIT", "MIT"}, []any{person, entity}, entity, person, reference, []any{reference}, []any{id},
		[]any{object{"type": "doi", "value": "v"}}, []any{object{"type": "swh", "value": "swh:1:rev:" + strings.Repeat("a", 40), "description": "d"}},
	}
	names := slices.Collect(maps.Keys(schema.Properties))
	for _, definition := range schema.Definitions {
		names = slices.AppendSeq(names, maps.Keys(definition.Properties))
	}
	slices.Sort(names)
	for _, key := range slices.Compact(names) {
		for _, place := range []string{"root", "reference", "person", "entity"} {
			for _, value := range values {
				agree(place, key, value)
			}
		}
	}
	for key, property := range schema.Definitions["reference"].Properties {
		for _, value := range property.Enum {
			agree("reference", key, value)
		}
	}
	for _, value := range schema.Definitions["license-enum"].Enum {
		agree("root", "license", value)
	}
	for id := range strings.FieldsSeq(licenseIDs) {
		agree("root", "license", id)
	}
	for n := range 26 * 26 {
		agree("person", "country", string([]byte{'A' + byte(n/26), 'A' + byte(n%26)}))
	}
}

func TestOneMistypedDigitBreaksAnORCID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.StringMatching(`[0-9]{15}`).Draw(t, "body")
		last := slices.IndexFunc([]rune("0123456789X"), func(r rune) bool { return checkDigitHolds(body + string(r)) })
		id := []byte(body + "0123456789X"[last:last+1])
		at := rapid.IntRange(0, 14).Draw(t, "at")
		id[at] = '0' + (id[at]-'0'+rapid.ByteRange(1, 9).Draw(t, "by"))%10
		if checkDigitHolds(string(id)) {
			t.Fatalf("%s passes", id)
		}
	})
}
