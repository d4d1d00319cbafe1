package cli

import "pubcheck/internal/check/all"

// checkInputs reads what the checks need besides the release.
func (in *invocation) checkInputs(*subject, string) (all.Inputs, error) {
	return all.Inputs{}, nil
}
