package fetch

import "strings"

const maxRobotsBytes = 512 << 10

// robotRules are the lines of a robots.txt that apply to us, by RFC 9309.
type robotRules []robotRule

type robotRule struct {
	allow    bool
	length   int      // the longest rule that matches decides
	parts    []string // the pattern, split at each "*"
	anchored bool     // it ends in "$"
}

// parseRobots merges the groups that name the product, or else those for "*". It skips bad lines.
func parseRobots(file []byte) robotRules {
	text := string(file)
	if len(text) > maxRobotsBytes {
		text = text[:strings.LastIndexAny(text[:maxRobotsBytes], "\r\n")+1] // half a rule could allow too much
	}
	var own, general robotRules
	var named, forUs, forAll, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, isField := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch {
		case !isField:
		case key == "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			forUs = forUs || strings.EqualFold(productToken(value), Product)
			forAll, named = forAll || value == "*", named || forUs
		case key == "allow" || key == "disallow":
			inRules = true
			if value != "" && forUs {
				own = append(own, newRobotRule(key == "allow", value))
			} else if value != "" && forAll {
				general = append(general, newRobotRule(key == "allow", value))
			}
		}
	}
	if named {
		return own
	}
	return general
}

// productToken drops what follows the name, as in "pubcheck/1.0".
func productToken(agent string) string {
	rest := strings.TrimLeftFunc(agent, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' || r == '-' || r == '_' })
	return agent[:len(agent)-len(rest)]
}

func newRobotRule(allow bool, pattern string) robotRule {
	rule := robotRule{allow: allow}
	pattern, rule.anchored = strings.CutSuffix(pattern, "$")
	if rule.anchored {
		rule.length++
	}
	for part := range strings.SplitSeq(pattern, "*") {
		rule.parts = append(rule.parts, NormalizeEscapes(part))
	}
	rule.length += len(strings.Join(rule.parts, "*"))
	return rule
}

// allow judges a path with its query. Allow wins a tie.
func (rules robotRules) allow(path string) bool {
	path = NormalizeEscapes(path)
	best := robotRule{allow: true}
	for _, rule := range rules {
		if (rule.length > best.length || rule.length == best.length && rule.allow) && rule.matches(path) {
			best = rule
		}
	}
	return best.allow || path == "/robots.txt"
}

func (r robotRule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.parts[0])
	for i := 1; ok && i < len(r.parts); i++ {
		if r.anchored && i == len(r.parts)-1 {
			return strings.HasSuffix(rest, r.parts[i])
		}
		_, rest, ok = strings.Cut(rest, r.parts[i])
	}
	return ok && (!r.anchored || rest == "")
}
