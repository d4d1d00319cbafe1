package fetch

import (
	"strings"
	"testing"
)

func TestRobots(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct {
		file, path string
		allowed    bool
	}{
		{all + "Disallow:", "/a", true},
		{"Disallow: /", "/a", true},
		{"\uFEFFuser-AGENT : * # all\rnonsense\r\ndisallow:/a", "/a/b", false},
		{all + "Disallow: /a\nAllow: /a", "/a", true},
		{all + "Allow: /a\nDisallow: /a/b", "/a/b", false},
		{all + "Disallow: /\nUser-agent: PubCheck/2\nDisallow:", "/a", true},
		{"User-agent: pubcheck\nDisallow: /a\nUser-agent: x\nUser-agent: pubcheck\nDisallow: /b", "/b", false},
		{"User-agent: pubcheck-two\nDisallow: /", "/a", true},
		{all + "Disallow: /*.pdf$", "/a.pdf.pdf", false},
		{all + "Disallow: /*.pdf$", "/a.pdf?b", true},
		{all + "Disallow: /*?s=", "/a?s=1", false},
		{all + "Disallow: /笔记", "/%e7%ac%94%E8%AE%B0", false},
		{all + "Disallow: /%7Ea%2A", "/~a*", false},
		{all + "Disallow: /a%2Fb", "/a/b", true},
		{all + strings.Repeat("# padding\n", 50_000) + "Disallow: /", "/a", false},
		{all + strings.Repeat("# padding\n", 60_000) + "Disallow: /", "/a", true},
	} {
		if got := parseRobots([]byte(c.file)).allow(c.path); got != c.allowed {
			t.Errorf("%.80q allows %s: %v", c.file, c.path, got)
		}
	}
}

func FuzzRobots(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%4$\nAllow: *", "/a%%34")
	f.Fuzz(func(t *testing.T, file, path string) {
		parseRobots([]byte(file)).allow(path)
		normal := NormalizeEscapes("/" + path)
		if NormalizeEscapes(normal) != normal {
			t.Errorf("%q is not stable", normal)
		}
		if len(normal) < maxRobotsBytes/2 && normal != "/robots.txt" && parseRobots([]byte("User-agent: *\nDisallow: "+normal+"$")).allow("/"+path) {
			t.Errorf("a rule for %q does not forbid it", normal)
		}
	})
}
