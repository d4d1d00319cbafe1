package leaks

import (
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
)

// A PDF repeats the addresses of its first page in links and page footers, and in its drawing commands,
// where kerning may cut off their start. Those parts come first, so their findings wait here. So do
// the targets of an Office file's links, which it keeps apart from its text.

// mostHeld is far more than papers have. Further addresses stay errors.
const mostHeld = 10_000

type papers struct {
	mu     sync.Mutex
	signed map[[2]string][]string // by path and commit
	held   []output.Finding
}

// hold reports whether it keeps the finding of an address until the end.
func (p *papers) hold(in *source, m leak.Match, finding output.Finding) bool {
	isPDF, isLinks := strings.HasSuffix(strings.ToLower(in.Path), ".pdf"), strings.HasSuffix(in.Path, ".xml.rels")
	if !isPDF && !isLinks && !unwrap.IsOfficeText(in.Path) {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case m.Excuse == detect.Signature && (!isPDF || in.Label == "PDF text"): // its other parts are not in reading order
		if p.signed == nil {
			p.signed = map[[2]string][]string{}
		}
		paper := [2]string{documentOf(in.Path), in.commit}
		p.signed[paper] = append(p.signed[paper], strings.ToLower(m.Value))
	case m.Excuse == "" && (isPDF || isLinks || in.Kind != unwrap.Content) && len(p.held) < mostHeld:
		finding.Commit = in.commit
		p.held = append(p.held, finding)
		return true
	}
	return false
}

func (p *papers) report(release *check.Release) {
	for _, finding := range p.held {
		if slices.ContainsFunc(p.signed[[2]string{documentOf(finding.Path), finding.Commit}], func(signed string) bool {
			return sameAuthor(signed, strings.ToLower(finding.Value))
		}) {
			finding.Severity, finding.Message = output.Warning, finding.Message+", "+string(detect.Signature)
		}
		release.Report(finding)
	}
}

// documentOf gives the Office file that an XML part lies in, and any other path as it is.
func documentOf(path string) string {
	if i := strings.LastIndexByte(path, '!'); i >= 0 && strings.Contains(path[i:], ".xml") {
		return path[:i]
	}
	return path
}

// sameAuthor knows the end of a signed address, and one member of {ana,ben}@host.
func sameAuthor(signed, address string) bool {
	local, domain, _ := strings.Cut(address, "@")
	signedLocal, signedDomain, _ := strings.Cut(signed, "@")
	return strings.Contains(signedLocal, local) && strings.HasPrefix(signedDomain, domain)
}
