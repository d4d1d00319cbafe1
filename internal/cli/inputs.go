package cli

import (
	"fmt"

	"pubcheck/internal/check/all"
	"pubcheck/internal/private"
)

// checkInputs reads what the checks need besides the release. raw is the private harvest, or "".
func (in *invocation) checkInputs(subject *subject, raw string) (inputs all.Inputs, err error) {
	if raw == "" {
		return inputs, err
	}
	rules, err := in.stripConfig(raw, subject.dir)
	if err != nil {
		return inputs, err
	}
	if inputs.Private, err = private.Load(in.ctx(), raw, rules); err != nil {
		return inputs, fmt.Errorf("cannot search for the private texts of %s: %w", raw, err)
	}
	return inputs, nil
}
