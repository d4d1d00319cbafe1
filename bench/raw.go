package main

import "pubcheck/bench/corpus"

// rawJobs search prose for passages of a private study of the same size. No peer does this, so the
// sizes are compared with each other.
func rawJobs() []Job {
	return []Job{{Name: "raw", Prepare: func(w Workspace) (Setup, error) {
		size := w.Size.Of(10 * MB)
		sizes, err := corpus.Study{SnapshotBytes: size}.Write(w.Path("raw"))
		if err != nil {
			return Setup{}, err
		}
		prose, err := corpus.Prose(w.Path("input", "pages.jsonl"), size, corpus.Clean)
		tools := []Tool{check("pubcheck", "--only", "page-text", "--raw", "raw")}
		return Setup{InputBytes: sizes.Snapshots + prose, Tools: tools}, err
	}}}
}
