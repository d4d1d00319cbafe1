package cli

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

func TestProbe(t *testing.T) {
	const good = `{"model": "m-1", "usage": {"input_tokens": 81, "output_tokens": 3}, "answers": {"q0": {"type": "noul", "noul": 0.9},
		"q1": {"type": "score", "score": 1.6, "answer_confidence": 0.6}, "q2": {"type": "choice", "choice": "a"}}}`
	key := testkit.Random(7, testkit.Letters, 24)
	t.Setenv("PROBE_KEY", key+"\n")
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(good) }
	for _, c := range []struct {
		status int
		reply  string
		exit   output.Exit
		phrase string
	}{
		{200, good, output.Passed, "81 input and 3 output tokens"},
		{200, edited("input_tokens", "inputTokens"), output.Passed, "81 input"},
		{200, edited("usage", "other"), output.Passed, "usage    not given"},
		{200, edited("m-1", "m-2"), output.Failure, "the model is m-2, not m-1"},
		{200, edited("m-1", "x"+key[2:20]), output.Failure, "[key]"},
		{200, edited(`"model": "m-1",`, ""), output.Failure, "names no model"},
		{200, edited("0.9", "1.9"), output.Failure, "reply/answers/q0/noul"},
		{200, edited("q1", "q7"), output.Failure, "score question has no answer"},
		{200, edited("1.6", "2.5"), output.Failure, "above the highest level"},
		{200, edited(`"a"`, `"z"`), output.Failure, "not one of the options"},
		{200, "<html>" + key, output.Failure, "it is not JSON"},
		{200, edited("_tokens", "_units"), output.Passed, "usage    not given"},
		{200, good + strings.Repeat(" ", 16<<20), output.Unfinished, "16 MiB"},
		{400, "Unknown model " + key, output.Unfinished, "does not know the model m-1"},
		{307, key, output.Unfinished, "redirect is not followed"},
		{401, key, output.Unfinished, "does not accept the key"},
		{403, key, output.Unfinished, "no permission"},
		{422, key, output.Unfinished, "as invalid"},
		{422, "token_budget_exceeded", output.Unfinished, "too large"},
		{429, key, output.Unfinished, "try again in 7s"},
	} {
		site := loopbackSite(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Method+r.RequestURI != "POST/v1/systemone" || r.Header.Get("Authorization") != "Bearer "+key || strings.Count(string(body), `"type"`) != 3 {
				t.Errorf("request: %s %s %s", r.Method, r.RequestURI, body)
			}
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.reply)
		})
		if out := expectVerify(t, c.exit, c.phrase, "probe", site, "--key-env", "PROBE_KEY", "--model", "m-1"); strings.Contains(out, key[4:18]) {
			t.Errorf("the key is printed in %s", out)
		}
	}
}

func TestProbeKeepsWhatItAsksForApartFromWhatItExpects(t *testing.T) {
	site := loopbackSite(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"model": "jev-`) {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		_, _ = io.WriteString(w, `{"model": "jev-2", "metadata": {"checkpoint_id": "w-4"}, "answers": {"q0": {"type": "noul", "noul": 0.9},
			"q1": {"type": "score", "score": 1.6}, "q2": {"type": "choice", "choice": "a"}}}`)
	})
	expectVerify(t, output.Passed, "asked    jev-latest\nmodel    jev-2\nweights  checkpoint w-4", "probe", site)
	expectVerify(t, output.Passed, `"checkpointId": "w-4"`, "probe", site, "--model", "jev-latest", "--expect", "jev-2", "--format", "json")
	expectVerify(t, output.Failure, "the model is jev-2, not jev-1", "probe", site, "--expect", "jev-1")
	expectVerify(t, output.Failure, "the model is jev-2, not jev-1", "probe", site, "--model", "jev-1")
	expectVerify(t, output.Failure, "the checkpoint is w-4, not w-3", "probe", site, "--expect-checkpoint", "w-3")
	expectVerify(t, output.Unfinished, "check --model", "probe", site, "--model", "")
}

func TestProbeGuardsTheKeyBeforeSending(t *testing.T) {
	key := testkit.Random(8, testkit.Letters, 24)
	t.Setenv("PROBE_KEY", key)
	site := loopbackSite(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	out := expectVerify(t, output.Passed, "Authorization: Bearer $PROBE_KEY", "probe", site+"/v1/", "--key-env", "PROBE_KEY", "--dry-run") +
		expectVerify(t, output.Unfinished, "only over https", "probe", "http://example.org", "--key-env", "PROBE_KEY", "--dry-run") +
		expectVerify(t, output.Unfinished, "holds the key", "probe", site+"?k="+key, "--key-env", "PROBE_KEY", "--dry-run") +
		expectVerify(t, output.Unfinished, "is not set", "probe", site, "--key-env", key)
	if strings.Contains(out, key) || !strings.Contains(out, "POST "+site+"/v1/systemone\n") {
		t.Errorf("output: %s", out)
	}
}
