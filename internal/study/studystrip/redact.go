package studystrip

import (
	"bytes"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// text writes a JSON string, and reports whether it stays. Most strings are copied here and redacted
// with their record; these are the ones that need more than that.
func (w *rewriter) text(role role, quoted []byte) (stays bool) {
	switch role {
	case failure:
		quoted = w.withoutAmounts(quoted)
	case flag:
		quoted = w.flagValue(quoted)
	}
	// Redaction can lengthen a string, though never to twice its length.
	switch {
	case role == link || role == identifier:
		w.joinKey(role, quoted)
	case role == note && len(quoted) > study.MaxNote/2:
		if wtf8.Units(record.Unquote(quoted)) <= study.MaxNote {
			if redacted := w.redactString(quoted, false); wtf8.Units(record.Unquote(redacted)) <= study.MaxNote {
				w.out = append(w.out, redacted...)
				return true
			}
		}
		w.counts.NotesDropped++
		return false
	case role == quotation && mayHoldAddress(quoted), w.snapshot && len(quoted) > study.MaxString/2:
		w.bounded(w.redactString(quoted, role == quotation), role == quotation)
	default:
		w.out = append(w.out, quoted...)
	}
	return true
}

// mayHoldAddress looks for an at sign, and for the start of each of its encodings.
func mayHoldAddress(quoted []byte) bool {
	return bytes.IndexByte(quoted, '@') >= 0 || bytes.IndexByte(quoted, '&') >= 0 ||
		bytes.IndexByte(quoted, '%') >= 0 || bytes.Contains(quoted, []byte(`\u0040`))
}

// bounded writes a redacted string, cut to the limit without dividing a surrogate pair.
func (w *rewriter) bounded(quoted []byte, everyAddress bool) {
	for cuts := 0; len(quoted) > study.MaxString && wtf8.Units(record.Unquote(quoted)) > study.MaxString; cuts++ {
		if cuts == 0 {
			w.counts.StringsTruncated++
		}
		head, _ := wtf8.Split(decodeString(quoted), study.MaxString)
		if n := len(head); n >= 3 && head[n-3] == 0xED && head[n-2]&0xF0 == 0xA0 {
			head = head[:n-3] // a high surrogate
		}
		// What is left of a word may be a leak although the word was none.
		quoted = w.redactString(encodeString(head), everyAddress)
	}
	w.out = append(w.out, quoted...)
}

// redactString redacts a JSON string by itself. A clean one keeps its spelling.
func (w *rewriter) redactString(quoted []byte, everyAddress bool) []byte {
	options := leak.Options{File: w.work.Path, EveryAddress: everyAddress}
	if !w.work.Contains(quoted, options) {
		return quoted
	}
	return encodeString(string(w.work.Redact([]byte(decodeString(quoted)), options)))
}

func decodeString(quoted []byte) string {
	var text wtf8.String
	_ = text.UnmarshalJSON(quoted) // the scanner has checked it
	return string(text)
}

func encodeString(text string) []byte {
	quoted, _ := wtf8.String(text).MarshalJSON() // any string can be written
	return quoted
}

// joined is the published form of a link or identifier.
type joined struct {
	quoted []byte // nil if it is published as it is
	found  leak.Counts
}

const maxRememberedKeys = 4096

// joinKey writes a value by which records are joined or counted. Rows repeat these many times.
func (w *rewriter) joinKey(role role, quoted []byte) {
	if w.joins[role] == nil || len(w.joins[role]) == maxRememberedKeys {
		w.joins[role] = map[string]joined{}
	}
	known, ok := w.joins[role][string(quoted)]
	if !ok {
		text := string(record.Unquote(quoted))
		redact := w.plan.tags.redactLink
		if role == identifier {
			redact = w.plan.tags.redactIdentifier
		}
		if redacted, found := redact(w.work.Scanner(), text); redacted != text {
			known = joined{record.AppendQuote(nil, redacted), found}
		}
		w.joins[role][string(quoted)] = known
	}
	if known.quoted != nil {
		quoted = known.quoted
		w.work.Count(known.found)
	}
	w.out = append(w.out, quoted...)
}

// redactLink redacts a URL so that two spellings have the same canonical form afterwards exactly if
// they had before.
func (t *tags) redactLink(scanner *leak.Scanner, url string) (string, leak.Counts) {
	canonical := study.CanonicalURL(url)
	if redacted, found := scanner.Redact([]byte(canonical), leak.Options{}); found.Total() > 0 {
		separator := "?"
		if bytes.Contains(redacted, []byte("?")) {
			separator = "&"
		}
		return string(redacted) + separator + "redacted=" + t.of(canonical, string(redacted)), found
	}
	if url == canonical {
		return url, leak.Counts{}
	}
	// Any leak is in a part that the canonical form leaves out, such as the fragment.
	redacted, found := scanner.Redact([]byte(url), leak.Options{})
	switch {
	case found.Total() == 0 || study.CanonicalURL(string(redacted)) == canonical:
		return string(redacted), found
	case study.CanonicalURL(canonical) != canonical && strings.HasSuffix(canonical, "/"):
		return canonical + "/", found
	}
	return canonical, found
}

func (t *tags) redactIdentifier(scanner *leak.Scanner, id string) (string, leak.Counts) {
	redacted, found := scanner.Redact([]byte(id), leak.Options{})
	if found.Total() == 0 {
		return id, found
	}
	return string(redacted) + "-" + t.of(id, string(redacted)), found
}
