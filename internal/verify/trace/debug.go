package trace

import (
	"fmt"
	"os"

	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/trace/compose"
)

func debugDraft(attempt int, d *compose.Draft, figures []claim.Figure, unread []output.Gap) {
	if os.Getenv("TRACE_DEBUG") == "" || attempt < 1 {
		return
	}
	text := compose.ClaimText(d.Claim)
	fmt.Fprint(os.Stderr, "REFUSED ", attempt, " ", d.Tables[0].Text(), text[:min(len(text), 900)])
	n := 0
	for _, f := range figures {
		if f.Status != output.OK && n < 2 {
			n++
			fmt.Fprintln(os.Stderr, "  WHY", f.Path, f.Line, f.Message)
		}
	}
	if len(figures) == 0 {
		fmt.Fprintln(os.Stderr, "  WHY", unread[:min(len(unread), 2)])
	}
}

var debugAttempt int
