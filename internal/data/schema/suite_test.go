package schema

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/testkit"
)

// suiteExceptions are the tests of the JSON Schema Test Suite whose verdict we do not give.
var suiteExceptions = map[string]bool{
	skipsResource + "integer property passes": true,
	skipsResource + "string property fails":   true,
}

const skipsResource = "draft2020-12/dynamicRef.json: $dynamicRef skips over intermediate resources - direct reference: "

type suiteGroup struct {
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Description string
		Data        json.RawMessage
		Valid       bool
	}
}

func TestSuite(t *testing.T) {
	root := testkit.Shared(t, "suites/json-schema")
	folder := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(root), "remotes", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			folder[name] = &fstest.MapFile{}
			folder[name].Data, err = os.ReadFile(filepath.Join(root, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	total, valid, accepted, excepted, formats := 0, 0, 0, 0, 0
	for name, draft := range map[string]*jsonschema.Draft{"draft7": jsonschema.Draft7, "draft2019-09": jsonschema.Draft2019, "draft2020-12": jsonschema.Draft2020} {
		files, _ := filepath.Glob(filepath.Join(root, "tests", name, "*.json"))
		for _, file := range files {
			for _, group := range readGroups(t, file) {
				folder["schema.json"] = &fstest.MapFile{Data: group.Schema}
				l := newLoader(folder)
				l.draft, l.bases["http://localhost:1234/"] = draft, "remotes"
				schema, err := l.compile("schema.json")
				for _, test := range group.Tests {
					id := name + "/" + filepath.Base(file) + ": " + group.Description + ": " + test.Description
					var problems []Problem
					if total++; err == nil {
						problems = schema.ask(schema.compiled, test.Data)
						if narrowed := schema.Validate(test.Data); (narrowed == nil) != (problems == nil) {
							t.Errorf("%s: Validate gives %v, v5 alone %v", id, narrowed, problems)
						}
						if len(problems) == 0 {
							valid++
						}
						if schema.Accepts(test.Data) {
							if accepted++; len(problems) > 0 {
								t.Errorf("%s: the streaming pass accepts what v5 rejects", id)
							}
						}
					}
					switch agrees := err == nil && test.Valid == (len(problems) == 0); {
					case agrees && !suiteExceptions[id]:
					case !agrees && suiteExceptions[id]:
						excepted++
					case filepath.Base(file) == "format.json" && len(problems) == 1 && problems[0].Keyword == "format":
						formats++ // the suite takes formats as annotations; we assert them
					default:
						t.Errorf("%s: want valid=%v, got %v, %v", id, test.Valid, problems, err)
					}
				}
			}
		}
	}
	t.Logf("%d tests, %d asserted formats, %d other exceptions; the streaming pass settled %d of %d valid values", total, formats, excepted, accepted, valid)
	if accepted < valid*3/4 || total == 0 {
		t.Errorf("the streaming pass settled only %d of %d valid values", accepted, valid)
	}
}

func readGroups(t *testing.T, file string) (groups []suiteGroup) {
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &groups)
	}
	if err != nil {
		t.Fatal(err)
	}
	return groups
}
