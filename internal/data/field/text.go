package field

import (
	"bytes"
	"slices"

	"pubcheck/internal/data/record"
)

const sealedKey = "sealed"

// The keys of a sealed text. One that was restored in part has more, which hold text.
var (
	sealedKeys   = []string{"url", "length", "blake3", sealedKey, "parts"}
	restoredKeys = append(slices.Clip(sealedKeys), "found", "changed")
)

// IsDigest reports whether a value is what a hash or seal rule leaves, and so holds no text.
func IsDigest(value []byte) bool {
	var hashed, measured, sealed bool
	members := 0
	for key, member := range record.Members(value) {
		if !slices.Contains(sealedKeys, string(key)) {
			return false
		}
		hashed = hashed || isHash(key, member)
		measured = measured || string(key) == "length" && record.KindOf(member) == record.Number
		sealed = sealed || string(key) == sealedKey
		members++
	}
	return hashed && measured && (sealed || members == 2)
}

// startsSealed reports whether the object that text starts with is a sealed text. Its keys may have
// been sorted, and text may end before the object does.
func startsSealed(text []byte) bool {
	var scan record.Scanner
	scan.Reset(text)
	var versioned, hashed, listed bool
	for scan.Enter(record.Object); scan.NextKey(); scan.Value() {
		key := string(scan.Key())
		if !slices.Contains(restoredKeys, key) {
			return false
		}
		versioned = versioned || key == sealedKey && scan.Peek() == record.Number
		hashed, listed = hashed || key == "blake3", listed || key == "parts"
		if versioned && hashed && listed {
			return true
		}
	}
	return false
}

// inCell returns the object that a cell of a table holds as its text, or nil.
func inCell(value []byte, cells bool) []byte {
	if !cells || !bytes.HasPrefix(value, []byte(`"{`)) {
		return nil
	}
	if object := record.Unquote(value); new(record.Scanner).Valid(object) {
		return object
	}
	return nil
}

func isHash(key, value []byte) bool {
	return string(key) == "blake3" && len(value) == 64+len(`""`) && len(bytes.Trim(value, `"0123456789abcdef`)) == 0
}

// Texts visits each string at or below a value, decoded, but for empty ones and those of digests.
func Texts(value []byte, visit func(text []byte)) {
	var scan record.Scanner
	var walk func(key []byte)
	walk = func(key []byte) {
		kind := scan.Peek()
		switch {
		case kind == record.Array:
			for scan.Enter(kind); scan.NextElement(); {
				walk(nil)
			}
		case kind == record.Object && IsDigest(value[scan.Offset():]):
			scan.Value()
		case kind == record.Object:
			for scan.Enter(kind); scan.NextKey(); {
				walk(scan.Key())
			}
		default:
			if text := scan.Value(); kind == record.String && len(text) > len(`""`) && !isHash(key, text) {
				visit(record.Unquote(text))
			}
		}
	}
	scan.Reset(value)
	walk(nil)
}
