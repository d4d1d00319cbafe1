package main

import "pubcheck/bench/corpus"

// packJobs make a release archive. The packing step is the difference between the two runs of pubcheck.
func packJobs() []Job {
	return []Job{{Name: "pack", Prepare: func(w Workspace) (Setup, error) {
		var total int64
		for _, write := range []func() (int64, error){
			func() (int64, error) {
				return corpus.Prose(w.Path("input", "pages.jsonl"), w.Size.Of(8*MB), corpus.Clean)
			},
			func() (int64, error) {
				return corpus.Rows(w.Path("input", "rows.jsonl"), w.Size.Of(8*MB), corpus.Clean)
			},
			func() (int64, error) {
				return corpus.SmallFiles(w.Path("input", "files"), w.Size.Of(200), corpus.Clean)
			},
		} {
			size, err := write()
			if err != nil {
				return Setup{}, err
			}
			total += size
		}
		return Setup{InputBytes: total, Tools: []Tool{
			{Name: "pubcheck", Command: []string{"pubcheck", "release", "input", "-o", "v1.tar.zst"}, Remove: []string{"v1.tar.zst"}},
			{Name: "pubcheck-without-packing", Command: []string{"pubcheck", "release", "input"}},
			{
				Name: "tar-zstd-b3sum", Needs: []string{"zstd", "tar", "b3sum"}, Remove: []string{"peer.tar.zst", "sums"},
				Command: shell("tar -cf - input | zstd -q -o peer.tar.zst && find input -type f -exec b3sum {} + > sums"),
			},
		}}, nil
	}}}
}
