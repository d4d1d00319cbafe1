package report

import (
	"fmt"
	"io/fs"
	"sync"

	"pubcheck/internal/study"
)

// truths finds the labelled tasks of a study. It is safe for several goroutines, and reads each file once at most.
type truths map[string][]*task

// task is one task that has a label file.
type task struct {
	heldOut bool
	label   func() (*label, error)
	blocks  func() (map[string]*candidate, error) // by block id: the label of the page that holds the block
}

// label is a label file, arranged for look-up.
type label struct {
	split      string
	labeler    string
	candidates map[string]*candidate      // by canonical URL
	gold       map[string]map[string]bool // need id to block ids

	mu        sync.Mutex
	spellings map[string]*candidate // by URL as written; nil for a URL without a label
}

type candidate struct {
	study.Candidate
	gold bool // it holds evidence for some need
}

func newTruths(fsys fs.FS, s *study.Study) truths {
	known := truths{}
	for _, set := range s.Sets {
		splits := sync.OnceValues(func() (map[string]string, error) {
			if set.Tasks == "" {
				return nil, fmt.Errorf("%stasks/tasks.%s.jsonl is missing, and the splits come from it", s.Root, set.Name)
			}
			tasks, err := study.ReadTasks(fsys, set.Tasks)
			return study.Splits(set.Name, tasks), err
		})
		for id, path := range set.Labels {
			t := &task{heldOut: set.Name != "v1"}
			t.label = sync.OnceValues(func() (*label, error) {
				splitOf, err := splits()
				if err != nil {
					return nil, err
				}
				return readLabel(fsys, path, splitOf[id])
			})
			t.blocks = sync.OnceValues(func() (map[string]*candidate, error) {
				return t.readBlocks(fsys, set.Snapshots[id])
			})
			known[id] = append(known[id], t)
		}
	}
	return known
}

// find returns the task that a row names, or nil if it has no label. Where two sets use one id, the row's split decides.
func (known truths) find(id, split []byte) *task {
	tasks := known[string(id)]
	for _, t := range tasks {
		if len(tasks) == 1 || t.heldOut == (string(split) == study.Heldout) {
			return t
		}
	}
	return nil
}

func readLabel(fsys fs.FS, path, split string) (*label, error) {
	file, err := study.ReadLabel(fsys, path)
	if err != nil {
		return nil, err
	}
	l := &label{
		split: split, labeler: describe(file.Labeler),
		candidates: map[string]*candidate{}, gold: map[string]map[string]bool{}, spellings: map[string]*candidate{},
	}
	for _, c := range file.Candidates {
		url := study.CanonicalURL(c.URL)
		if l.candidates[url] == nil {
			l.candidates[url] = &candidate{}
		}
		l.candidates[url].Candidate = c // of two, the later counts
		l.spellings[c.URL] = l.candidates[url]
	}
	for _, need := range file.Gold {
		l.gold[need.NeedID] = map[string]bool{}
		for _, evidence := range need.Evidence {
			l.gold[need.NeedID][evidence.BlockID] = true
			if c := l.candidate([]byte(evidence.URL)); c != nil {
				c.gold = true
			}
		}
	}
	return l, nil
}

func describe(labeler study.Labeler) string {
	name := labeler.ID
	if labeler.Effort != "" {
		name += "/" + labeler.Effort
	}
	if labeler.Reviewed {
		return name + "（已复核）"
	}
	return name + "（未复核）"
}

// candidate returns the label of a URL in any spelling, or nil.
func (l *label) candidate(url []byte) *candidate {
	l.mu.Lock()
	defer l.mu.Unlock()
	c, seen := l.spellings[string(url)]
	if !seen {
		c = l.candidates[study.CanonicalURL(string(url))]
		l.spellings[string(url)] = c
	}
	return c
}

func (t *task) readBlocks(fsys fs.FS, path string) (map[string]*candidate, error) {
	l, err := t.label()
	if err != nil || path == "" {
		return nil, err
	}
	snapshot, err := study.ReadSnapshot(fsys, path)
	if err != nil {
		return nil, err
	}
	blocks := map[string]*candidate{}
	for _, page := range snapshot.Pages {
		c := l.candidate([]byte(page.URL))
		for _, block := range page.Blocks {
			blocks[block.BlockID] = c
		}
	}
	return blocks, nil
}

// satisfies returns a candidate's check of a constraint, and whether it has a yes or a no.
func (c *candidate) satisfies(constraint []byte) (yes, known bool) {
	for _, check := range c.ConstraintChecks {
		if check.ConstraintID == string(constraint) {
			return check.Satisfied == "yes", check.Satisfied == "yes" || check.Satisfied == "no"
		}
	}
	return false, false
}
