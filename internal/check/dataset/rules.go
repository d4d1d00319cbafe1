package dataset

import (
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/internal/output"
)

const (
	name     = "schema"
	fixValue = "Correct the data, or the schema if the data is right."
)

// The rules for a value that fails its schema.
var (
	WrongType = output.Rule{
		Check: name, Name: "wrong-type", Remedy: fixValue,
		About: "A value has another type than its schema gives it.",
	}
	MissingKey = output.Rule{
		Check: name, Name: "missing-key", Remedy: fixValue,
		About: "A record lacks a key or a cell that its schema requires.",
	}
	UnknownKey = output.Rule{
		Check: name, Name: "unknown-key",
		About:  "A record has a key or a column that its schema does not name.",
		Remedy: "Look at what the key holds; remove it, or add it to the schema if it may be published.",
	}
	InvalidValue = output.Rule{
		Check: name, Name: "invalid-value", Remedy: fixValue,
		About: "A value breaks a rule of its schema, such as a range, a list of choices, a pattern or a format.",
	}
)

var (
	malformed = output.Rule{
		Check: name, Name: "malformed",
		About:  "A data file breaks the syntax of its format, or a table's row does not have a cell for each column.",
		Remedy: "Fix the file at that place, or write it again with a JSON or CSV library.",
	}
	cutOff = output.Rule{
		Check: name, Name: "cut-off",
		About:  "A JSON record ends too early, as the last line of an interrupted run does.",
		Remedy: "Write the file again, or remove the unfinished record. In JSON Lines a record must be on one line.",
	}
	nonFinite = output.Rule{
		Check: name, Name: "non-finite",
		About:  "A JSON file holds NaN or Infinity, which Python writes and most other readers refuse.",
		Remedy: "Write null in its place; allow_nan=False makes Python's json.dump show where it comes from.",
	}
	duplicateKey = output.Rule{
		Check: name, Name: "duplicate-key",
		About:  "An object has the same key twice, or a table the same column.",
		Remedy: "Keep one of the two, or rename one.",
	}
	notUnique = output.Rule{
		Check: name, Name: "not-unique",
		About:  "Two records of a dataset have the same values for its unique keys.",
		Remedy: "Remove the repeat, or add to unique the key that tells the two apart (_file is the file's path).",
	}
	noMatch = output.Rule{
		Check: name, Name: "no-match",
		About: "An entry of datasets names files that are not in the release, misses a compressed or deleted one, " +
			"or names a place, column or unique key that the data does not have.",
		Remedy: "Correct the entry in pubcheck.yaml. Files that git ignores or that exclude lists are not in the release.",
	}
	noRecords = output.Rule{
		Check: name, Name: "no-records",
		About:  "A file of a dataset holds no records.",
		Remedy: "Write the file again, or remove it.",
	}
)

func ruleOfFault(kind record.FaultKind) *output.Rule {
	switch kind {
	case record.CutOff:
		return &cutOff
	case record.NonFinite:
		return &nonFinite
	case record.DuplicateKey:
		return &duplicateKey
	case record.Absent:
		return &noMatch
	}
	return &malformed
}

func ruleOfProblem(problem schema.Problem) *output.Rule {
	switch {
	case problem.Unknown:
		return &UnknownKey
	case problem.Keyword == "required":
		return &MissingKey
	case problem.Keyword == "type":
		return &WrongType
	}
	return &InvalidValue
}
