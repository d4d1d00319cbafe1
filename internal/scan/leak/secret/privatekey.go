package secret

import (
	"bytes"
	"encoding/base64"
	"slices"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// longestKey has room for an RSA key of 8,192 bits, quoted line by line.
const longestKey = 12 << 10

var (
	privateMembers = lists.List("private members of a JSON Web Key")

	dash      = ascii.Of("-")
	inPEMName = ascii.Upper.Or(ascii.Digit).With(" ")
	endMark   = []byte("--END ")
)

func privateKeyTriggers() []detect.Trigger {
	return slices.Concat(
		detect.On(detectPEM, "private key-----", "private key block-----", "private key ----"),
		detect.On(detectPuTTY, "private-lines:"),
		detect.On(detectJWK, `"kty"`, "'kty'"),
		detect.On(detectJWT, "eyj"),
	)
}

// detectPEM needs key material after the header, but no end line: a log may have cut it off.
func detectPEM(t *detect.Text, from, to int) {
	const dashes = len("-----")
	line := t.LineBefore(from, detect.LongestName)
	begin := bytes.LastIndex(line, []byte("BEGIN "))
	if begin < 0 {
		return
	}
	material, end := keyMaterial(t, to)
	if material == nil {
		return
	}
	if trailer := bytes.Index(t.Slice(end, end+detect.LongestName), endMark); trailer >= 0 {
		end = t.Forward(t.Skip(end+trailer+len("--"), inPEMName), dashes, dash)
	}
	start := t.Backward(from-len(line)+begin, dashes, dash)
	t.Report(detect.PrivateKey, "private key", start, end).Value = string(material)
}

func detectPuTTY(t *detect.Text, from, to int) {
	if material, end := keyMaterial(t, to); material != nil {
		t.Report(detect.PrivateKey, "PuTTY private key", from, end).Value = string(material)
	}
}

// keyMaterial joins the lines of base64 after i, however they are quoted, commented or indented.
func keyMaterial(t *detect.Text, i int) (material []byte, end int) {
	limit, latestStart := min(i+longestKey, len(t.Bytes)), i+longestKeyHeaders
	for i < min(limit, latestStart) && !t.Follows(i, "---") {
		next := t.Forward(i, limit-i, ascii.Base64)
		switch {
		case next-i >= shortestKeyLine:
			material = append(material, t.Bytes[i:next]...)
			end, latestStart = t.Forward(next, len("=="), ascii.Padding), next+longestLineGap
		case next-i > 1 && material != nil:
			// A short line is the last, if the end line follows.
			if bytes.Contains(t.Slice(next, next+longestLineGap), endMark) {
				return append(material, t.Bytes[i:next]...), next
			}
			latestStart = i
		}
		i = max(next, i+1)
	}
	if words.Entropy(material) < leastMaterialEntropy || words.Share(material) >= mostKeyWordShare {
		return nil, 0
	}
	return material, end
}

// webKeys is the key of Text.Done for JSON Web Keys.
type webKeys struct{}

// detectJWK finds the private members of a JSON Web Key. Any one prime gives an RSA key away.
func detectJWK(t *detect.Text, from, to int) {
	done := t.Done[webKeys{}]
	if from < done {
		return
	}
	end := t.Forward(to, detect.LongestValue, withinObject)
	for i := max(t.Backward(from, detect.LongestValue, withinObject), done); i < end; i++ {
		if !t.Is(i, ascii.Quote) {
			continue
		}
		nameEnd := t.Skip(i+1, ascii.Lower)
		if !t.Is(nameEnd, ascii.Quote) || !privateMembers.Has(string(t.Bytes[i+1:nameEnd])) {
			continue
		}
		start := t.Skip(nameEnd, beforeSetting)
		i = t.Forward(start, detect.LongestValue, ascii.Word)
		if i-start >= shortestKeyMember && words.Opaque(t.Bytes[start:i]) {
			t.Report(detect.PrivateKey, "private JSON Web Key", start, i)
		}
	}
	t.Done[webKeys{}] = end
}

// detectJWT wants a header that names an algorithm, and a signature.
func detectJWT(t *detect.Text, from, to int) {
	const (
		manualSubject = `"1234567890"` // of the token that every manual copies
		furtherParts  = 2              // of an encrypted token
		shortestPart  = 16
	)
	if string(t.Bytes[from:to]) != "eyJ" {
		return
	}
	decodedHas := func(from, to int, text string) bool {
		decoded, _ := base64.RawURLEncoding.AppendDecode(nil, t.Bytes[from:to]) // the part before a fault is enough
		return bytes.Contains(decoded, []byte(text))
	}
	headerEnd := t.Forward(from, contextReach, ascii.Word)
	if t.At(headerEnd) != '.' || !decodedHas(from, headerEnd, `"alg"`) {
		return
	}
	claimsEnd := t.Forward(headerEnd+1, longestKey, ascii.Word)
	dot := t.Skip(claimsEnd, ascii.Padding)
	if t.At(dot) != '.' {
		return
	}
	end := t.Forward(dot+1, detect.LongestValue, ascii.Word)
	for range furtherParts {
		if next := t.Forward(end+1, detect.LongestValue, ascii.Word); t.At(end) == '.' && next-end > shortestPart {
			end = next
		}
	}
	if words.Opaque(t.Bytes[dot+1:end]) && !decodedHas(headerEnd+1, claimsEnd, manualSubject) {
		t.Report(detect.JWT, "signed JSON Web Token", from, end)
	}
}
