package draft

import (
	"cmp"
	_ "embed"
	"errors"
	"regexp"
	"strings"
)

//go:embed templates/workflow.yml
var workflow string

// draftWorkflow writes into the workflow where it gets pubcheck: a git URL, and perhaps #REF after it.
func draftWorkflow(source string) (File, error) {
	// Nothing that YAML, GitHub or a shell would read as more than text is accepted, and no password.
	if !regexp.MustCompile(`^(https?://[\w.:/~%+-]+(#\w[\w./+-]*)?)?$`).MatchString(source) {
		return File{}, errors.New("--source takes a public git URL and perhaps a tag or commit, " +
			"such as https://example.org/pubcheck.git#v1.0")
	}
	address, ref, _ := strings.Cut(source, "#")
	about := "runs pubcheck release on each push"
	if address == "" {
		about += "; write the git URL of pubcheck after SOURCE, which --source would have done"
	}
	text := strings.NewReplacer("{source}", address, "{ref}", cmp.Or(ref, "HEAD")).Replace(workflow)
	return File{Path: WorkflowName, About: about, Text: text}, nil
}
