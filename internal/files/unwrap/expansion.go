package unwrap

// ExpandsTooFar reports whether a file of these sizes would be refused for what it expands to.
func ExpandsTooFar(stored, content int64) bool { return content > expansionFloor+expansionRatio*stored }
