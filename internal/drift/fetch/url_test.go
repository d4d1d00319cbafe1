package fetch

import "testing"

func TestResolveKeepsTheMeaningOfAPath(t *testing.T) {
	for path, want := range map[string]string{
		"/a%2Fb|c^": "/a%2Fb%7Cc%5E", "/%e4%2f100%": "/%e4%2f100%25", "/q?#top": "/q?", "/q?a|b?": "/q?a|b?", "/[中] {x}": "/[%E4%B8%AD]%20%7Bx%7D",
	} {
		if target, err := Resolve(nil, "http://a.example"+path); err != nil || target.RequestURI() != want {
			t.Errorf("%s gave %v (%v)", path, target, err)
		}
	}
}
