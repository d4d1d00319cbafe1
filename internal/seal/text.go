package seal

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"pubcheck/internal/text/wtf8"
)

// maxLetters is the most bytes of letters that a part may claim.
const maxLetters = 1024

// Text is a sealed text on its way back. Each search of a page adds to what earlier ones found.
type Text struct {
	object Object
	salt   salt
	parts  []part
}

type part struct {
	count       int
	whole, head uint16 // the hints of all its letters, and of the first of a long part
	tag         [tagSize]byte
	skeleton    []byte // encrypted
	anchor      int    // the long part whose secret salts this one, or -1

	text    []byte // nil until it is opened
	changed bool   // opened, but the page prints other numbers
	secret  salt
}

func (p *part) found() bool { return p.text != nil && !p.changed }

// Parse reads a published object.
func Parse(object Object) (*Text, error) {
	if object.Version != Version {
		return nil, fmt.Errorf("it is sealed in version %d of the format; this pubcheck opens version %d", object.Version, Version)
	}
	digest, err := hex.DecodeString(object.Blake3)
	if err != nil || len(digest) != len(salt{}) || object.Length < 0 {
		return nil, errors.New("its blake3 or its length is not valid")
	}
	t := &Text{object: object, salt: salt(digest), parts: make([]part, len(object.Parts))}
	for i, encoded := range object.Parts {
		var valid bool
		t.parts[i], valid = parsePart(encoded)
		if !valid {
			return nil, fmt.Errorf("its part %d is damaged", i)
		}
	}
	anchor := slices.IndexFunc(t.parts, func(p part) bool { return isLong(p.count) })
	for i := range t.parts {
		if isLong(t.parts[i].count) {
			anchor, t.parts[i].anchor = i, -1
		} else {
			t.parts[i].anchor = anchor
		}
	}
	return t, nil
}

func parsePart(encoded string) (p part, valid bool) {
	data, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil || len(data) < 4+tagSize {
		return p, false
	}
	p.count, p.whole, data = int(binary.BigEndian.Uint16(data)), binary.BigEndian.Uint16(data[2:]), data[4:]
	if isLong(p.count) {
		p.head, data = binary.BigEndian.Uint16(data), data[2:]
	}
	if p.count == 0 || p.count > maxLetters || len(data) < tagSize {
		return p, false
	}
	p.tag, p.skeleton = [tagSize]byte(data), data[tagSize:]
	return p, true
}

// saltOf is nil for a short part whose long part has not been opened.
func (t *Text) saltOf(index int) *salt {
	anchor := t.parts[index].anchor
	switch {
	case anchor < 0:
		return &t.salt
	case t.parts[anchor].text == nil:
		return nil
	}
	return &t.parts[anchor].secret
}

// Complete reports whether every part was found.
func (t *Text) Complete() bool {
	return !slices.ContainsFunc(t.parts, func(p part) bool { return !p.found() })
}

// Whole returns the text if all of it was found and it has the published hash.
func (t *Text) Whole() (string, bool) {
	if !t.Complete() {
		return "", false
	}
	var text []byte
	for _, part := range t.parts {
		text = append(text, part.text...)
	}
	whole := string(text)
	return whole, t.object.Proves(whole)
}

// Found lists the passages that came back, in order. Neighbouring parts are one passage.
func (t *Text) Found() []string { return t.passages((*part).found) }

// Changed lists the passages whose letters are on the page, but with other numbers.
func (t *Text) Changed() []string { return t.passages(func(p *part) bool { return p.changed }) }

func (t *Text) passages(wanted func(*part) bool) (passages []string) {
	var passage []byte
	for i := range t.parts {
		if wanted(&t.parts[i]) {
			passage = append(passage, t.parts[i].text...)
		}
		if len(passage) > 0 && (i+1 == len(t.parts) || !wanted(&t.parts[i+1])) {
			passages, passage = append(passages, string(passage)), passage[:0]
		}
	}
	return passages
}

// Units counts the UTF-16 units that were found, and those of the changed passages.
func (t *Text) Units() (found, changed int) {
	for _, part := range t.parts {
		if part.changed {
			changed += wtf8.Units(part.text)
		} else {
			found += wtf8.Units(part.text)
		}
	}
	return found, changed
}
