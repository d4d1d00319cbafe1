package strip

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/field"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/text/digest"
)

const fingerprintLength = 16

// secret is one that lies in the links of a sealed text, and where it was first seen.
type secret struct {
	file, what  string
	host        string // of its link, if a rule may declare that public
	line, times int
}

// checkSkeleton looks for secrets in the part of a sealed text that anyone with the page can read.
func (e *editor) checkSkeleton(v *field.Value, skeleton string) {
	if skeleton == "" {
		return
	}
	for _, match := range e.run.scanner.Find([]byte(skeleton), leak.Options{File: e.Path}) {
		if match.Rule.Check() != detect.Secret || match.Rule == detect.Unopened {
			continue
		}
		fingerprint := digest.Blake3([]byte(match.Value))[:fingerprintLength]
		found := secret{times: 1}
		if match.Rule != detect.KnownSecret { // the user's own key is on no public page
			found.host = hostOfLink(skeleton[:match.From])
		}
		public := v.Rule.Rule.Public
		if slices.Contains(public, fingerprint) || found.host != "" && slices.Contains(public, found.host) {
			e.Notice(field.Pattern(v.Path, e.rules), "published as public: a link with what looks like a secret ("+match.Kind+")")
			continue
		}
		if _, known := e.secrets[fingerprint]; !known {
			found.file, found.line = e.Source, e.walker.Line()
			found.what = fmt.Sprintf("at %s: %s", v.Path.Pointer(), match.Kind)
		}
		e.addSecret(fingerprint, found)
	}
}

var openLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(https?://([\w.-]+)(?::\d+)?[/?#][^()]*$`) })

// hostOfLink returns the host of the link that a skeleton ends in, or "".
func hostOfLink(skeleton string) string {
	match := openLink().FindStringSubmatch(skeleton[max(0, strings.LastIndexByte(skeleton, '(')):])
	if match == nil {
		return ""
	}
	return strings.ToLower(match[1])
}

func (t *tally) addSecret(fingerprint string, found secret) {
	if t.secrets == nil {
		t.secrets = map[string]secret{}
	}
	first, known := t.secrets[fingerprint]
	if known && (found.file == "" || first.file <= found.file) {
		first, found = found, first
	}
	found.times += first.times
	if known || len(t.secrets) < maxNotices {
		t.secrets[fingerprint] = found
	}
}

// secrets offers fingerprints where they are few. A site that signs its links has one for each, so then it offers hosts.
func (r *run) secrets() (gaps []error) {
	var offered []string
	for _, fingerprint := range slices.Sorted(maps.Keys(r.total.secrets)) {
		s, offer := r.total.secrets[fingerprint], fingerprint
		if s.host != "" {
			s.what += " in a link to " + s.host
			if len(r.total.secrets) > maxListed {
				offer = s.host
			}
		}
		offered = append(offered, offer)
		gaps = append(gaps, fmt.Errorf("[%s] %s: line %d, %s, %s", fingerprint, s.file, s.line, s.what,
			output.Count(s.times, "time")))
	}
	if gaps == nil {
		return nil
	}
	slices.Sort(offered)
	return []error{fmt.Errorf("%w\nanyone with the page can read the links of a sealed text, and these hold a secret\n"+
		"remove it from RAW; if the page shows it to everybody, add to the rule: public: [%s]",
		joinSome(gaps), strings.Join(slices.Compact(offered), ", "))}
}
