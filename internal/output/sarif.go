package output

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
)

// GitHub rejects a whole file with more results or a longer description than this.
const (
	maxSARIFResults     = 25_000
	maxSARIFDescription = 1024
)

type object = map[string]any

func sarifText(text string) object { return object{"text": text} }

// SARIF writes the result as SARIF 2.1.0. Paths get the prefix, since GitHub reads them from the repository's root.
func (r *Result) SARIF(w io.Writer, version, prefix string) error {
	problems := byUrgency(r.problems())
	var notices []object
	for _, text := range r.notesAndAdvice() {
		notices = append(notices, object{"level": note, "message": sarifText(text)})
	}
	if left := len(problems) - maxSARIFResults; left > 0 {
		text := fmt.Sprintf("Left out to stay within GitHub's limit: %s. --format json lists all.", Count(left, "result"))
		problems = problems[:maxSARIFResults]
		notices = append(notices, object{"level": Warning, "message": sarifText(text)})
	}
	var rules, results []object
	ruleIndex := map[string]int{}
	for _, f := range problems {
		if _, listed := ruleIndex[f.ruleID()]; !listed {
			ruleIndex[f.ruleID()] = len(rules)
			about := sarifText(fmt.Sprintf("%.*s", maxSARIFDescription, cmp.Or(f.About, f.ruleID())))
			rules = append(rules, object{"id": f.ruleID(), "shortDescription": about, "fullDescription": about,
				"help": sarifText(cmp.Or(f.Remedy, f.About, f.ruleID()))})
		}
		file, line, column, message := r.annotation(f)
		line, column = max(line, 1), max(column, 1)
		results = append(results, object{
			"ruleId": f.ruleID(), "ruleIndex": ruleIndex[f.ruleID()], "level": f.Severity,
			"message":             sarifText(sarifLiteral(message)),
			"partialFingerprints": object{"primaryLocationLineHash": f.Fingerprint},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: path.Join(prefix, file)}).String()},
				"region": object{"startLine": line, "startColumn": column, "endLine": line,
					"endColumn": column + 1},
			}}},
		})
	}
	return WriteJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "pubcheck", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"invocations": []object{{
				// GitHub drops the results of a run that was not successful, and unread files are among them.
				"executionSuccessful": r.Exit() != Unfinished || len(results) > 0,
				"exitCode":            r.Exit(), "toolExecutionNotifications": notices,
			}},
			"results": results,
		}},
	})
}

// sarifLiteral keeps a message from holding a link, which SARIF writes as [text](target).
func sarifLiteral(message string) string {
	return strings.ReplaceAll(Plain(message), "](", "] (")
}
