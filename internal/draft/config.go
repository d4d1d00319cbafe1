package draft

import (
	"fmt"
	"strings"

	"pubcheck/internal/data/yaml"
)

const configStart = `# Check with pubcheck, recompute the figures with pubcheck verify, and pack with
# pubcheck release -o NAME.tar.zst. Paths start at this folder.

# exclude: [scratch/**]  # not packed

# allow:  # findings that are meant to be public
#   - {check: email, files: CITATION.cff, reason: our public address}
`

func draftConfig(families []*family, seals []string, hasClaims bool) string {
	var text strings.Builder
	text.WriteString(configStart)
	if len(families) == 0 {
		text.WriteString("\n# datasets:\n#   - {files: results/*.jsonl, schema: schemas/results.schema.json, unique: [id]}\n")
	} else {
		text.WriteString("\n# Each record must fit its schema. Add unique: [id] to refuse repeats within an entry.\ndatasets:\n")
	}
	for _, f := range families {
		fmt.Fprintf(&text, "  - %s\n    schema: %s\n", strings.Join(f.sourceKeys(), "\n    "), yaml.Scalar(f.schemaPath()))
	}
	if len(seals) > 0 {
		text.WriteString("\n# These texts appear beside a URL. If they are other people's, pubcheck strip can seal them, so that\n" +
			"# a reader gets them back from the pages with pubcheck verify drift.\n# strip:\n")
	}
	for _, rule := range seals {
		fmt.Fprintf(&text, "#   - %s\n", rule)
	}
	if hasClaims {
		text.WriteString("\n") // for what is added
	} else {
		writeExample(&text, families)
	}
	return text.String()
}

// sourceKeys say how to read a family's files, in the same words for a dataset and a table.
func (f *family) sourceKeys() []string {
	keys := []string{"files: " + yaml.Scalars(f.patterns)}
	if len(f.patterns) == 1 {
		keys[0] = "files: " + yaml.Scalar(f.patterns[0])
	}
	if f.options.Format != "" {
		keys = append(keys, "format: "+f.options.Format)
	}
	if f.options.Header != nil {
		keys = append(keys, "header: "+yaml.Scalars(f.options.Header))
	}
	return keys
}

// writeExample shows how to write a claim, where none was found.
func writeExample(text *strings.Builder, families []*family) {
	name := "results"
	if len(families) > 0 {
		name = families[0].name
		fmt.Fprintf(text, "\n# Tables for claims. Uncomment them, and try: pubcheck verify query \"SELECT * FROM %s LIMIT 5\"\n# data:\n", name)
	}
	for _, f := range families {
		fmt.Fprintf(text, "#   %s:\n#     %s\n", yaml.Scalar(f.name), strings.Join(f.sourceKeys(), "\n#     "))
	}
	text.WriteString("\n# A claim is a query and the place where its results are printed.\n# claims:\n")
	fmt.Fprintf(text, "#   README.md:\n#     - text: \"{n} records\"\n#       sql: SELECT count(*) AS n FROM \"%s\"\n", name)
}
