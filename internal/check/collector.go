package check

import (
	"sync"

	"pubcheck/internal/output"
)

// collector gathers what the checks of one run report.
type collector struct {
	selected Selection
	allow    *allowList
	kept     keeper

	mu       sync.Mutex
	findings []output.Finding
	unread   []output.Gap
	notes    []string
	secrets  map[string]bool
}

// Selected reports whether --only and --skip leave this check name in the run.
func (c *collector) Selected(name string) bool { return c.selected[name] }

// Report records a finding, unless its check is not selected or the allow list passes it.
func (c *collector) Report(f output.Finding) {
	if !c.selected[f.Check] || c.allow.passes(f) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.findings = append(c.findings, f)
}

// Allows reports whether the allow list passes a finding.
func (c *collector) Allows(f output.Finding) bool {
	c.allow.mu.Lock()
	defer c.allow.mu.Unlock()
	return len(c.allow.used) > 0 && c.allow.match(f) != nil
}

// Conceal keeps a secret that was found out of the report, where a file name or a key may repeat it.
func (c *collector) Conceal(secret string) {
	const shortest, longest, most = 12, 256, 10_000
	c.mu.Lock()
	defer c.mu.Unlock()
	if shortest <= len(secret) && len(secret) <= longest && len(c.secrets) < most {
		c.secrets[secret] = true
	}
}

// Unread records that a file was not examined in full.
func (c *collector) Unread(path, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread = append(c.unread, output.Gap{Path: path, Reason: reason})
}

// Note says in one line what was out of scope. Call it from Start or Finish, so that the order is fixed.
func (c *collector) Note(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notes = append(c.notes, text)
}
