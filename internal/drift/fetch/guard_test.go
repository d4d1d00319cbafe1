package fetch

import (
	"context"
	"errors"
	"net/netip"
	"testing"
)

// These tests call the guard's functions. Nothing in them resolves a name or dials.

func TestCheckDial(t *testing.T) {
	for address, refused := range map[string]bool{
		"127.0.0.1:80": true, "10.1.2.3:443": true, "172.16.0.1:80": true, "192.168.1.1:80": true, "169.254.1.1:80": true,
		"100.64.0.1:80": true, "0.0.0.0:80": true, "[::1]:80": true, "[::]:80": true, "[fe80::1%eth0]:80": true, "[fd00::1]:80": true,
		"[::ffff:10.0.0.1]:80": true, "[64:ff9b::a00:1]:80": true, "[2002:a00:1::]:80": true, "nonsense": true,
		"93.184.216.34:8443": false, "[2606:2800:220:1::1]:443": false, "[64:ff9b::5db8:d822]:80": false,
	} {
		if err := checkDial("tcp", address, nil); (err != nil) != refused {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestRouteJudgesTheTargetAndNotTheProxy(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "ALL_PROXY"} {
		t.Setenv(name, "http://127.0.0.1:3128")
	}
	t.Setenv("NO_PROXY", "direct.example.org")
	t.Setenv("no_proxy", "direct.example.org")
	r := NewTransport(false).(*router)
	r.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		public, private := netip.MustParseAddr("93.184.216.34"), netip.MustParseAddr("10.0.0.1")
		if found := map[string][]netip.Addr{"example.org": {public}, "inside.example.org": {public, private}}[host]; found != nil {
			return found, nil
		}
		return nil, errors.New("no such host")
	}
	for address, want := range map[string]string{
		"https://example.org/": "proxied", "http://unknown.example.org/": "proxied",
		"http://inside.example.org/": "refused", "http://10.0.0.1/": "refused", "http://0xa.1/": "refused", "http://[fd00::1]/": "refused",
		"http://wiki/": "refused", "http://db.internal./": "refused", "http://a.localhost/": "refused",
		"http://direct.example.org/": "guarded", "http://2130706433/": "guarded",
	} {
		target, err := Resolve(nil, address)
		if err != nil {
			t.Fatal(err)
		}
		got := "guarded"
		if transport, err := r.route(t.Context(), target); err != nil {
			got = "refused"
		} else if transport == r.proxied {
			got = "proxied"
		}
		if got != want {
			t.Errorf("%s is %s, want %s", address, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for address, want := range map[string]string{
		"HTTP://name:word@EXAMPLE.org:80/a%2Fb/../笔?q=a b#c": "http://example.org/%E7%AC%94?q=a%20b",
		"https://example.org/100%":                           "https://example.org/100%25",
		"file:///notes.txt":                                  "", "ftp://example.org/": "", "example.org": "",
	} {
		got := ""
		if target, err := Resolve(nil, address); err == nil {
			got = target.String()
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", address, got, want)
		}
	}
}

func nothingResolves(context.Context, string, string) ([]netip.Addr, error) {
	return nil, errors.New("no such host")
}
