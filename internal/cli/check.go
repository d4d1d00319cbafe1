package cli

func checkCommand() command {
	return command{name: "pubcheck", args: "[PATH...]", summary: "say whether a release may go public", formats: resultFormats}
}
