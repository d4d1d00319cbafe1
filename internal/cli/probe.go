package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"pubcheck/internal/output"
	"pubcheck/internal/study/probe"
)

func probeCommand() command {
	return command{
		name: "probe", args: "URL", summary: "ask a hosted model which model it is today",
		help: `Sends one small POST /v1/systemone request, with a question of each type, to the server at URL.
Checks the reply's shape, and prints the model and checkpoint ids, the token usage and the latency.
The key goes only into the Authorization header, over https or to loopback, and is never printed.`,
		formats: []string{"text", "json"},
		flags: []cli.Flag{
			&cli.StringFlag{Name: "key-env", Usage: "take the API key from the environment variable `NAME`"},
			&cli.StringFlag{Name: "model", Value: probe.DefaultModel, Usage: "ask for the model `ID`; unless it ends in latest, it is also expected"},
			&cli.StringFlag{Name: "expect", Usage: "fail unless the model `ID` answers"},
			&cli.StringFlag{Name: "expect-checkpoint", Usage: "fail unless the reply names the checkpoint `ID`"},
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
	request.Expected, request.Checkpoint = in.String("expect"), in.String("expect-checkpoint")
	if request.Expected == "" && !probe.IsAlias(request.Model) {
		request.Expected = request.Model
	}
	variable := shownVariable(in.String("key-env"))
	if in.Bool("dry-run") {
		placeholder := ""
		if in.IsSet("key-env") {
			placeholder = "$" + variable
		}
		preview, err := request.Preview(placeholder)
		if err != nil {
			return output.Unfinished, err
		}
		return in.print(preview)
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
	return in.print(result)
}

// shownVariable hides what was typed unless it is plainly a name: people type the key itself there.
func shownVariable(name string) string {
	_, set := os.LookupEnv(name)
	if set || name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
		return name
	}
	return "NAME"
}
