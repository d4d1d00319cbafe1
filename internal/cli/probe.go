package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/study/probe"
)

func probeCommand() command {
	return command{
		name: "probe", args: "URL", summary: "ask a hosted model which model it is today",
		help: `Sends one small POST /v1/systemone request, with a question of each type, to the server at URL.
Checks the reply's shape, and prints the model id, the token usage and the latency.
The key goes only into the Authorization header, over https or to loopback, and is never printed.`,
		formats: []string{"text", "json"},
		flags: []cli.Flag{
			&cli.StringFlag{Name: "key-env", Usage: "take the API key from the environment variable `NAME`"},
			&cli.StringFlag{Name: "model", Usage: "ask for the model `ID`, and fail if another one answers"},
			switchFlag("dry-run", "print the request and send nothing"),
		},
		run: runProbe,
	}
}

func runProbe(in *invocation) (output.Exit, error) {
	request, err := probe.NewRequest(in.args[0], in.IsSet("key-env"))
	if err != nil {
		return output.Unfinished, err
	}
	key := os.Getenv(in.String("key-env"))
	if request.RepeatsKey(key) {
		return output.Unfinished, errors.New("URL holds the key\ntake it out: the key goes only into the Authorization header")
	}
	request.Model, request.UserAgent = in.String("model"), userAgent("model probe")
	variable := shownVariable(in.String("key-env"))
	if in.Bool("dry-run") {
		placeholder := ""
		if in.IsSet("key-env") {
			placeholder = "$" + variable
		}
		return output.Passed, printProbeRequest(in, request, placeholder)
	}
	if in.IsSet("key-env") {
		if err := request.SetKey(key); err != nil {
			return output.Unfinished, fmt.Errorf("the variable %s %w\n--key-env takes the name of a variable that holds the key", variable, err)
		}
	}
	result, err := request.Send(in.ctx())
	if err != nil {
		return output.Unfinished, err
	}
	return printProbeResult(in, result)
}

// shownVariable hides what was typed unless it is plainly a name: people type the key itself there.
func shownVariable(name string) string {
	_, set := os.LookupEnv(name)
	if set || name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
		return name
	}
	return "NAME"
}

func printProbeRequest(in *invocation, request *probe.Request, placeholder string) error {
	body, err := request.Body()
	if err != nil {
		return err
	}
	address, headers := mask(request.URL.String()), map[string]string{}
	for name, values := range request.Header(placeholder) {
		headers[name] = values[0]
	}
	if in.format() == "json" {
		return output.WriteJSON(in.stdout, map[string]any{"method": "POST", "url": address, "headers": headers, "body": body})
	}
	text := "POST " + address + "\n"
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		text += name + ": " + output.Plain(headers[name]) + "\n"
	}
	_, err = fmt.Fprintf(in.stdout, "%s\n%s\n", text, []byte(body))
	return err
}

func printProbeResult(in *invocation, result *probe.Result) (output.Exit, error) {
	exit, verdict := output.Passed, "Passed."
	if len(result.Problems) > 0 {
		exit, verdict = output.Failure, "Failed."
	}
	model, usage, problems := "not given", "not given", ""
	if result.Model = mask(result.Model); result.Model != "" {
		model = output.Plain(result.Model)
	}
	if result.Usage != nil {
		usage = fmt.Sprintf("%.0f input and %.0f output tokens", result.Usage.InputTokens, result.Usage.OutputTokens)
	}
	for i := range result.Problems {
		problem := &result.Problems[i]
		problem.Pointer, problem.Message = mask(problem.Pointer), mask(problem.Message)
		problems += output.Plain("error    reply"+problem.Pointer+": "+problem.Message) + "\n"
	}
	switch {
	case in.format() == "json":
		return exit, output.WriteJSON(in.stdout, result)
	case in.Bool("quiet"):
		_, err := io.WriteString(in.stdout, problems)
		return exit, err
	}
	_, err := fmt.Fprintf(in.stdout, "model    %s\nusage    %s\nlatency  %d ms\n%s%s\n", model, usage, result.LatencyMs, problems, verdict)
	return exit, err
}
