package fetch

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

var errPrivate = &NoVerdict{Reason: "refused: a private, loopback or link-local address; --allow-private permits it"}

// Some proxies answer every lookup with an address of this range, which then says nothing about the host.
var (
	proxyRange    = netip.MustParsePrefix("198.18.0.0/15")
	errProxyRange = &NoVerdict{Reason: "refused: an address in 198.18.0.0/15, as some proxies hand out; " +
		"name your proxy in HTTPS_PROXY and HTTP_PROXY, or pass --allow-private"}
)

// checkAddress refuses all but addresses of the public internet.
func checkAddress(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	if ssrf.IPv6NAT64Prefix.Contains(address) {
		bytes := address.As16()
		address = netip.AddrFrom4([4]byte(bytes[12:])) // where an IPv6-only network delivers it
	}
	if proxyRange.Contains(address) {
		return errProxyRange
	}
	if ssrf.New().SafeAddr(address) != nil {
		return errPrivate
	}
	return nil
}

// checkDial sees the very address that is about to be dialled, so no DNS answer can get past it.
func checkDial(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return errPrivate
	}
	return checkAddress(target.Addr())
}

// lookupTimeout leaves most of a request's time to the proxy where DNS does not answer at all.
const lookupTimeout = 5 * time.Second

type lookupFunc func(ctx context.Context, network, host string) ([]netip.Addr, error)

// checkProxied judges a host that a proxy will dial for us. Behind a proxy there is often no DNS, so
// a name that does not resolve passes, unless it is of a kind that only local networks have.
func checkProxied(ctx context.Context, host string, lookup lookupFunc) error {
	if address, err := netip.ParseAddr(host); err == nil {
		return checkAddress(address)
	}
	labels := strings.Split(strings.TrimRight(host, "."), ".")
	local := []string{"localhost", "localdomain", "local", "internal", "intranet", "lan", "home", "corp", "arpa", "svc"}
	if len(labels) == 1 || slices.Contains(local, labels[len(labels)-1]) {
		return errPrivate
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := lookup(ctx, "ip", host)
	for _, address := range addresses {
		if err := checkAddress(address); err != nil && !proxyRange.Contains(address.Unmap()) {
			return err
		}
	}
	return nil
}
