package main

import "pubcheck/bench/corpus"

// fixJobs replace a fake key about once a megabyte, in a copy. fix checks the files before and after,
// so one check is there to compare with.
func fixJobs() []Job {
	return []Job{{Name: "fix", Prepare: func(w Workspace) (Setup, error) {
		plain, err := corpus.Rows(w.Path("input", "rows.jsonl"), w.Size.Of(10*MB), corpus.WithKeys)
		if err != nil {
			return Setup{}, err
		}
		packed, err := corpus.Prose(w.Path("input", "pages.jsonl.gz"), w.Size.Of(10*MB), corpus.WithKeys)
		return Setup{InputBytes: plain + packed, Tools: []Tool{
			{Name: "pubcheck", Command: []string{"pubcheck", "fix", "input", "-o", "copy"}, Remove: []string{"copy"}},
			check("pubcheck-check-only"),
		}}, err
	}}}
}
