package seal

import (
	"encoding/binary"
	"errors"
	"unicode/utf8"
)

// A skeleton is a list of steps. Each is a varint, run<<2 | kind: copy run bytes of letters, and then:
const (
	stepSpace   = iota // write a space
	stepCapital        // write the next letter, one of a to z, as a capital
	stepInsert         // write the bytes that follow, after their count
	stepReplace        // the same, in place of the next letter
	stepBits    = 2
)

var errSkeleton = errors.New("a part's skeleton does not fit its letters")

// rebuild gives a part's text, and the marks before its digits.
func rebuild(letters, skeleton []byte) (text []byte, marks numberMarks, err error) {
	text = make([]byte, 0, len(letters)+len(skeleton))
	done := 0
	for len(skeleton) > 0 {
		step, size := binary.Uvarint(skeleton)
		if size <= 0 || step>>stepBits > uint64(len(letters)-done) {
			return nil, marks, errSkeleton
		}
		skeleton = skeleton[size:]
		run, kind := int(step>>stepBits), step&(1<<stepBits-1)
		text = append(text, letters[done:done+run]...)
		done += run

		written := []byte{' '}
		if kind == stepInsert || kind == stepReplace {
			count, size := binary.Uvarint(skeleton)
			if size <= 0 || count > uint64(len(skeleton)-size) {
				return nil, marks, errSkeleton
			}
			written, skeleton = skeleton[size:][:count], skeleton[size:][count:]
		}
		switch {
		case kind == stepSpace || kind == stepInsert:
			marks.add(letters[:done], string(written), done < len(letters) && isDigit(letters[done]))
		case done == len(letters):
			return nil, marks, errSkeleton
		case kind == stepCapital:
			written[0] = letters[done] - 'a' + 'A'
			done++
		default:
			_, size := utf8.DecodeRune(letters[done:])
			done += size
		}
		text = append(text, written...)
	}
	return append(text, letters[done:]...), marks, nil
}
