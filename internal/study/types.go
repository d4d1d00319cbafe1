package study

// The types have the keys that this toolkit computes with; schemas/ describes all of them. A key of
// type any is only written, by package harvest, so a file may have anything there.

// Task is one line of a task file.
type Task struct {
	ID          string       `json:"id"`
	Profile     string       `json:"profile"`
	Lang        string       `json:"lang"`
	Goal        string       `json:"goal"`
	Query       string       `json:"query"`
	Needs       []Need       `json:"needs"`
	Constraints []Constraint `json:"constraints"`
	Traps       any          `json:"traps"`
	Notes       any          `json:"notes"`
}

// Need is one thing that a task's answer must cover.
type Need struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Critical bool   `json:"critical"`
}

// Constraint is one condition on a task's results.
type Constraint struct {
	ID       string `json:"id"`
	Kind     string `json:"kind"`
	Value    string `json:"value"`
	Strength string `json:"strength"`
}

// Snapshot is the harvest of one task, raw or published.
type Snapshot struct {
	Version     any         `json:"version"`
	TaskID      string      `json:"taskId"`
	HarvestedAt string      `json:"harvestedAt"`
	EngineRuns  []EngineRun `json:"engineRuns"`
	Pages       []Page      `json:"pages"`
}

// EngineRun is one query to one search engine.
type EngineRun struct {
	Engine  string   `json:"engine"`
	Query   any      `json:"query"`
	Status  any      `json:"status"`
	Ms      any      `json:"ms"`
	Results []Result `json:"results"`
}

// Result is one search result.
type Result struct {
	Rank    any    `json:"rank"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// Page is one fetched page. Only a raw page has Text and Title; only a published one may have Blake3.
type Page struct {
	URL         string  `json:"url"`
	Source      any     `json:"source"`
	From        any     `json:"from"`
	Text        string  `json:"text"`
	Blocks      []Block `json:"blocks"`
	FetchedAt   string  `json:"fetchedAt"`
	Status      string  `json:"status"` // ok, error or skipped
	HTTPStatus  int     `json:"httpStatus"`
	FinalURL    string  `json:"finalUrl"`
	ContentType string  `json:"contentType"`
	Title       string  `json:"title,omitzero"`
	Error       string  `json:"error,omitzero"`
	Blake3      string  `json:"blake3,omitzero"`
}

// Block is the UTF-16 units [Start, End) of its page's text. Only a raw block has Text and Heading;
// only a published one may have Length and Blake3.
type Block struct {
	BlockID string `json:"blockId"`
	Heading string `json:"heading,omitzero"`
	Text    string `json:"text"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Hash    string `json:"hash"`
	Length  *int   `json:"length,omitzero"`
	Blake3  string `json:"blake3,omitzero"`
}

// Label is the judgment of one task's snapshot.
type Label struct {
	Version             any         `json:"version"`
	TaskID              string      `json:"taskId"`
	SnapshotHarvestedAt string      `json:"snapshotHarvestedAt"`
	Labeler             Labeler     `json:"labeler"`
	LabeledAt           any         `json:"labeledAt"`
	Candidates          []Candidate `json:"candidates"`
	Gold                []Gold      `json:"gold"`
}

// Labeler is the person or model that made a label.
type Labeler struct {
	Kind     any    `json:"kind"`
	ID       string `json:"id"`
	Effort   string `json:"effort,omitzero"`
	Reviewed bool   `json:"reviewed"`
}

// Candidate is the label of one search result.
type Candidate struct {
	URL              string            `json:"url"`
	Relevance        float64           `json:"relevance"`
	ConstraintChecks []ConstraintCheck `json:"constraintChecks"`
	NavPage          bool              `json:"navPage"`
}

// ConstraintCheck says whether a candidate meets a constraint: yes, no or unknown.
type ConstraintCheck struct {
	ConstraintID string `json:"constraintId"`
	Satisfied    string `json:"satisfied"`
}

// Gold lists the blocks that answer one need.
type Gold struct {
	NeedID   string     `json:"needId"`
	Evidence []Evidence `json:"evidence"`
}

// Evidence names one block of the snapshot.
type Evidence struct {
	URL     string `json:"url"`
	BlockID string `json:"blockId"`
	Hash    string `json:"hash"`
}

// Row is one answer of one judge. It also encodes as a row of a run.
type Row struct {
	RunID         string   `json:"runId"`
	Stage         string   `json:"stage"`
	Judge         string   `json:"judge"`
	Model         string   `json:"model,omitzero"`
	RubricID      string   `json:"rubricId"`
	RubricVersion string   `json:"rubricVersion"`
	TaskID        string   `json:"taskId"`
	Split         string   `json:"split"`
	Lang          string   `json:"lang"`
	Profile       string   `json:"profile"`
	ItemID        string   `json:"itemId"`
	NeedID        string   `json:"needId,omitzero"`
	ConstraintID  string   `json:"constraintId,omitzero"`
	Kind          string   `json:"kind"`
	Prob          *float64 `json:"prob,omitzero"`
	Grade         *float64 `json:"grade,omitzero"`
	Decision      string   `json:"decision,omitzero"`
	LatencyMs     float64  `json:"latencyMs"`
	RequestID     string   `json:"requestId,omitzero"`
	BatchSize     *float64 `json:"batchSize,omitzero"`
	Usage         *Usage   `json:"usage,omitzero"`
	Cached        bool     `json:"cached,omitzero"`
	Truncated     bool     `json:"truncated,omitzero"`
	Error         string   `json:"error,omitzero"`
}

// Usage counts the tokens of one request.
type Usage struct {
	InputTokens  float64 `json:"inputTokens"`
	OutputTokens float64 `json:"outputTokens"`
}
