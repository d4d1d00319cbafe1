package anonymous

import (
	"bytes"
	"encoding/binary"
	"strings"
)

var legacyOffice = map[string]bool{".doc": true, ".dot": true, ".xls": true, ".ppt": true, ".pps": true}

// summaryID marks the summary of an Office file in the binary formats. The offset of its properties follows.
const summaryID = "\xe0\x85\x9f\xf2\xf9\x4f\x68\x10\xab\x91\x08\x00\x2b\x27\xb3\xd9"

var summaryNames = map[int]string{4: "Author", 8: "Last saved by"}

// summaryFields reads the authors in the summary. It is short, so programs write it in one piece.
func summaryFields(data []byte) (found []field) {
	const mostProperties, longestValue, narrow, wide = 64, 1024, 0x1e, 0x1f
	id := bytes.Index(data, []byte(summaryID+"\x30\x00\x00\x00"))
	if id < 0 {
		return nil
	}
	set := data[id+len(summaryID)+4:]
	number := func(at int) int {
		if at < 0 || at > len(set)-4 {
			return 0
		}
		return int(binary.LittleEndian.Uint32(set[at:]))
	}
	for i := range min(number(4), mostProperties) {
		name, at := summaryNames[number(8+8*i)], number(12+8*i)
		kind, length := number(at), number(at+4)
		if kind == wide {
			length *= 2
		}
		isText := kind == narrow || kind == wide
		if name != "" && isText && 0 < length && length <= min(longestValue, len(set)-at-8) {
			value := strings.ReplaceAll(string(set[at+8:at+8+length]), "\x00", "")
			found = append(found, field{name: name, value: value, at: id})
		}
	}
	return found
}
