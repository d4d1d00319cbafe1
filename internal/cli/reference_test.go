package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/check"
	"pubcheck/internal/output"
	"pubcheck/internal/release"
	"pubcheck/internal/testkit"
	"pubcheck/internal/verify/claim"
)

var updateDocs = flag.Bool("update-docs", false, "rewrite the generated parts of the reference pages")

const generatedMark = "<!-- The rest is generated: go test ./internal/cli -run Reference -update-docs -->\n"

func TestReferenceIsCurrent(t *testing.T) {
	for page, generated := range map[string]string{"commands.md": commandReference(rootCommand()), "checks.md": ruleReference(t)} {
		name := filepath.Join(testkit.Root(t), "docs", page)
		have, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		written, _, _ := strings.Cut(string(have), generatedMark)
		want := written + generatedMark + generated
		if *updateDocs {
			if err := os.WriteFile(name, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		} else if string(have) != want {
			t.Errorf("docs/%s is out of date; run go test ./internal/cli -run Reference -update-docs", page)
		}
	}
}

// The reference lists these for the first command only.
var commonFlag = regexp.MustCompile(`(?m)^  --(config|quiet|version|help)\b.*\n`)

func commandReference(c command) string {
	text := fmt.Sprintf("\n## %s\n\n```text\n%s```\n", c.name, strings.TrimSuffix(c.helpText(), exitHelp))
	for _, sub := range c.subcommands {
		sub.name = c.name + " " + sub.name
		text += commonFlag.ReplaceAllString(commandReference(sub), "")
	}
	return text
}

func ruleReference(t *testing.T) string {
	rules := append([]output.Rule{check.UnusedAllow}, claim.Rules...)
	for _, c := range release.Checks(release.Inputs{}) {
		rules = append(rules, c.Rules...)
	}
	var text strings.Builder
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "[", `\[`)
	for _, name := range strings.Fields("secret path email account anonymous page-text schema consistency citation link file manifest") {
		fmt.Fprintf(&text, "\n## %s\n\n| Rule | What it finds |\n|---|---|\n", name)
		listed := map[string]bool{}
		rules = slices.DeleteFunc(rules, func(rule output.Rule) bool {
			if rule.Check == name && !listed[rule.Name] {
				listed[rule.Name] = true
				if rule.About == "" || rule.Remedy == "" {
					t.Errorf("%s/%s lacks a description or a remedy", rule.Check, rule.Name)
				}
				fmt.Fprintf(&text, "| `%s` | %s |\n", rule.Name, escape.Replace(rule.About))
			}
			return rule.Check == name
		})
	}
	for _, rule := range rules {
		t.Errorf("the check %q is not in the reference", rule.Check)
	}
	return text.String()
}
