package main

import (
	"os"

	"pubcheck/bench/corpus"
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

// stripJobs take the page text out of a study's snapshots. jq runs once and writes one file, its fastest way.
func stripJobs() []Job {
	return []Job{{Name: "strip", Prepare: func(w Workspace) (Setup, error) {
		sizes, err := corpus.Study{SnapshotBytes: w.Size.Of(50 * MB)}.Write(w.Path("raw"))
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
	}}}
}
