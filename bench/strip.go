package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"pubcheck/bench/corpus"
	"pubcheck/internal/study/harvest"
)

// The peers only delete the fields: they check no hash, compute no digest, redact nothing and flush nothing.
const (
	jqStrip   = `del(.pages[].text, .pages[].title, .pages[].blocks[].text, .pages[].blocks[].heading)`
	nodeStrip = `const fs = require("fs");
const [from, to] = process.argv.slice(2);
fs.mkdirSync(to, { recursive: true });
for (const name of fs.readdirSync(from)) {
  const snapshot = JSON.parse(fs.readFileSync(from + "/" + name, "utf8"));
  for (const page of snapshot.pages) {
    delete page.text;
    delete page.title;
    for (const block of page.blocks) {
      delete block.text;
      delete block.heading;
    }
  }
  fs.writeFileSync(to + "/" + name, JSON.stringify(snapshot, null, 1) + "\n");
}
`
)

func stripJobs() []Job {
	return []Job{
		snapshotJob("strip", nil),
		snapshotJob("strip-links", withLinks),
		ruleJob("seal", "{files: pages.jsonl, seal: [/text], url: /url}", func(w Workspace) (int64, error) {
			return corpus.Prose(w.Path("raw", "pages.jsonl"), w.Size.Of(50*MB), corpus.Clean)
		}),
		ruleJob("strip-document", "{files: all.json, hash: [/results/*/answer]}", func(w Workspace) (int64, error) {
			return writeDocument(w.Path("raw", "all.json"), w.Size.Of(20*MB))
		}),
		ruleJob("strip-files", "{files: pages, hash: [/text]}", func(w Workspace) (int64, error) {
			return corpus.SmallFiles(w.Path("raw", "pages"), w.Size.Of(10_000), corpus.Clean)
		}),
	}
}

// snapshotJob takes the page text out of a study's snapshots. jq runs once and writes one file, its fastest way.
func snapshotJob(name string, edit func([]string) []string) Job {
	return Job{Name: name, Prepare: func(w Workspace) (Setup, error) {
		sizes, err := corpus.Study{SnapshotBytes: w.Size.Of(50 * MB), Edit: edit}.Write(w.Path("raw"))
		if err == nil {
			err = os.WriteFile(w.Path("strip.cjs"), []byte(nodeStrip), 0o666)
		}
		const snapshots = "raw/data/candidates.v1"
		outputs := []string{"out"}
		return Setup{InputBytes: sizes.Snapshots, Tools: []Tool{
			{Name: "pubcheck", Command: []string{"pubcheck", "strip", "--quiet", "raw", "out"}, Remove: outputs},
			{Name: "jq", Command: shell("jq --indent 1 '" + jqStrip + "' " + snapshots + "/*.json > out"), Needs: []string{"jq"}, Remove: outputs},
			{Name: "node", Command: []string{"node", "strip.cjs", snapshots, "out"}, Remove: outputs},
		}}, err
	}}
}

// withLinks makes paragraphs look like the Markdown of an extractor, with short lines and many links.
func withLinks(paragraphs []string) []string {
	w := corpus.NewWriter(uint64(len(paragraphs[0])))
	for i, paragraph := range paragraphs {
		paragraphs[i] = strings.ReplaceAll(paragraph, ". ", " [“"+w.Word()+"”]("+w.URL()+").\n- ")
	}
	return paragraphs
}

// ruleJob strips what write puts in the folder raw, under one rule. No peer does this.
func ruleJob(name, rule string, write func(Workspace) (int64, error)) Job {
	return Job{Name: name, Prepare: func(w Workspace) (Setup, error) {
		size, err := write(w)
		if err == nil {
			err = os.WriteFile(w.Path("rules.yaml"), []byte("strip: ["+rule+"]\n"), 0o666)
		}
		command := []string{"pubcheck", "strip", "--quiet", "--config", "rules.yaml", "raw", "out"}
		return Setup{InputBytes: size, Tools: []Tool{{Name: "pubcheck", Command: command, Remove: []string{"out"}}}}, err
	}}
}

// writeDocument writes one JSON object whose list of results has about size bytes.
func writeDocument(name string, size int) (int64, error) {
	w := corpus.NewWriter(5)
	text := []byte(`{"results":[`)
	for id := 0; len(text) < size; id++ {
		text = fmt.Appendf(text, `{"id":%d,"model":"m1","ok":true,"answer":"%s %s %s","usage":{"in":1,"out":2}},`,
			id, w.Word(), w.Word(), w.Word())
	}
	text = append(bytes.TrimSuffix(text, []byte(",")), "]}\n"...)
	return int64(len(text)), harvest.WriteFile(name, text)
}
