package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/data/schema"
	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/study"
	"pubcheck/schemas"
)

const (
	maxShown   = 200 // bytes of any text that comes from the server
	minKeyPart = 12  // a shorter run may be in the key by chance
)

// Result is what a reply says, and what is wrong with it.
type Result struct {
	Asked string `json:"asked,omitzero"`
	Model string `json:"model,omitzero"`
	// Checkpoint names the weights, where a provider changes those under one model id.
	Checkpoint string    `json:"checkpointId,omitzero"`
	Usage      *Usage    `json:"usage,omitzero"`
	LatencyMs  int64     `json:"latencyMs"`
	Problems   []Problem `json:"problems"`
}

// Usage counts tokens.
type Usage struct {
	InputTokens  float64 `json:"inputTokens"`
	OutputTokens float64 `json:"outputTokens"`
}

// Problem is one fault of a reply.
type Problem struct {
	Pointer string `json:"pointer,omitzero"`
	Message string `json:"message"`
}

type reply struct {
	Model string `json:"model"`
	Usage struct {
		Usage
		Input  float64 `json:"input_tokens"`
		Output float64 `json:"output_tokens"`
	} `json:"usage"`
	Metadata struct {
		Checkpoint any `json:"checkpoint_id"`
	} `json:"metadata"`
	Answers map[string]answer `json:"answers"`
}

type answer struct {
	Type   string  `json:"type"`
	Score  float64 `json:"score"`
	Choice string  `json:"choice"`
}

func (r *Request) judge(exchange fetch.Exchange) (*Result, error) {
	shape, err := schema.Compile(schemas.FS, "systemone-reply.schema.json")
	if err != nil {
		return nil, err
	}
	result := &Result{LatencyMs: exchange.Latency.Milliseconds()}
	fault := func(pointer, message string) {
		result.Problems = append(result.Problems, Problem{r.shown(pointer), r.shown(message)})
	}
	if !jsontext.Value(exchange.Body).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		fault("", "it is not JSON; check the URL, which --dry-run shows in full")
		return result, nil
	}
	for _, problem := range shape.Validate(exchange.Body) {
		fault(problem.Pointer, problem.Message)
	}
	var got reply
	if err := study.Decode(exchange.Body, &got); err != nil && len(result.Problems) == 0 {
		fault("", err.Error())
	}
	checkpoint := ""
	if got.Metadata.Checkpoint != nil {
		checkpoint = fmt.Sprint(got.Metadata.Checkpoint)
	}
	result.Asked, result.Model, result.Checkpoint = r.Model, r.shown(got.Model), r.shown(checkpoint)
	usage := Usage{cmp.Or(got.Usage.Input, got.Usage.InputTokens), cmp.Or(got.Usage.Output, got.Usage.OutputTokens)}
	if usage != (Usage{}) {
		result.Usage = &usage
	}
	if len(result.Problems) > 0 {
		return result, nil
	}
	asked := questions()
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		if message := misfit(asked[name], got.Answers[name]); message != "" {
			fault("/answers/"+name, message)
		}
	}
	expect := func(pointer, what, wanted, given string) {
		switch {
		case wanted == "" || given == wanted:
		case given == "":
			fault(pointer, fmt.Sprintf("the reply names no %s, so it cannot be shown to be %s", what, wanted))
		default:
			fault(pointer, fmt.Sprintf("the %s is %s, not %s", what, given, wanted))
		}
	}
	expect("/model", "model", r.Expected, got.Model)
	expect("/metadata/checkpoint_id", "checkpoint", r.Checkpoint, checkpoint)
	return result, nil
}

// misfit says how a well-formed answer fails to answer its question, or gives "".
func misfit(asked question, given answer) string {
	switch {
	case given.Type == "":
		return "the " + asked.Type + " question has no answer"
	case given.Type != asked.Type:
		return "a " + asked.Type + " question got a " + given.Type + " answer"
	}
	if levels, ok := asked.Criteria.([]string); ok && given.Score > float64(len(levels)-1) {
		return fmt.Sprintf("the score %g is above the highest level, %d", given.Score, len(levels)-1)
	}
	if options, ok := asked.Criteria.(map[string]string); ok && options[given.Choice] == "" {
		return "the choice is not one of the options"
	}
	return ""
}

// shown shortens a server's text and takes the key out of it, even where only a part is repeated.
func (r *Request) shown(text string) string {
	var out []byte
	for text != "" && len(out) < maxShown {
		repeated := 0
		for repeated < len(text) && strings.Contains(r.key, text[:repeated+1]) {
			repeated++
		}
		if repeated > 0 && repeated >= min(len(r.key), minKeyPart) {
			out, text = append(out, "[key]"...), text[repeated:]
		} else {
			out, text = append(out, text[0]), text[1:]
		}
	}
	if text != "" {
		return strings.ToValidUTF8(string(out), "") + "…"
	}
	return string(out)
}
