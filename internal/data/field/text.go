package field

import (
	"bytes"

	"pubcheck/internal/data/record"
)

// IsDigest reports whether a value is what a hash rule leaves: {"length": N, "blake3": "HEX"}.
func IsDigest(value []byte) bool {
	members := 0
	for key, member := range record.Members(value) {
		if !isHash(key, member) && (string(key) != "length" || record.KindOf(member) != record.Number) {
			return false
		}
		members++
	}
	return members == 2
}

func isHash(key, value []byte) bool {
	return string(key) == "blake3" && len(value) == 64+len(`""`) && len(bytes.Trim(value, `"0123456789abcdef`)) == 0
}

// Texts visits each string at or below a value, decoded, but for empty ones and the hashes of digests.
func Texts(value []byte, visit func(text []byte)) {
	var scan record.Scanner
	var walk func(key []byte)
	walk = func(key []byte) {
		switch scan.Peek() {
		case record.Array:
			for scan.Enter(record.Array); scan.NextElement(); {
				walk(nil)
			}
		case record.Object:
			for scan.Enter(record.Object); scan.NextKey(); {
				walk(scan.Key())
			}
		default:
			if value := scan.Value(); record.KindOf(value) == record.String && len(value) > len(`""`) && !isHash(key, value) {
				visit(record.Unquote(value))
			}
		}
	}
	scan.Reset(value)
	walk(nil)
}
