package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"syscall"

	"golang.org/x/net/http/httpproxy"
)

const maxHeaderBytes = 256 << 10

// router sends each request through the user's proxy or directly. The two ways have separate
// transports: a proxy may well have a private address, and only what lies behind it is judged.
type router struct {
	proxyFor        func(*url.URL) (*url.URL, error)
	direct, proxied *http.Transport
	lookup          lookupFunc // nil when private addresses are allowed
	verdicts        sync.Map   // host behind the proxy to its error, or nil
}

// NewTransport follows HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY.
func NewTransport(allowPrivate bool) http.RoundTripper {
	proxies := httpproxy.FromEnvironment()
	fallback := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	proxies.HTTPProxy, proxies.HTTPSProxy = cmp.Or(proxies.HTTPProxy, fallback), cmp.Or(proxies.HTTPSProxy, fallback)
	r := &router{proxyFor: proxies.ProxyFunc(), direct: newTransport(&net.Dialer{}), proxied: newTransport(&net.Dialer{})}
	r.proxied.Proxy = func(request *http.Request) (*url.URL, error) { return r.proxyFor(request.URL) }
	r.proxied.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, reply *http.Response) error {
		if reply.StatusCode != http.StatusOK {
			return proxyRefusal(reply.StatusCode)
		}
		return nil
	}
	if !allowPrivate {
		r.direct, r.lookup = newTransport(&net.Dialer{Control: checkDial}), net.DefaultResolver.LookupNetIP
	}
	return r
}

func newTransport(dialer *net.Dialer) *http.Transport {
	dialer.Timeout = Timeout
	// On a connection that it reuses, net/http repeats a failed request at once, ahead of its turn.
	return &http.Transport{
		DialContext: dialer.DialContext, ForceAttemptHTTP2: true, DisableCompression: true, TLSHandshakeTimeout: Timeout,
		MaxResponseHeaderBytes: maxHeaderBytes, DisableKeepAlives: true,
	}
}

func (r *router) route(ctx context.Context, target *url.URL) (*http.Transport, error) {
	proxy, err := r.proxyFor(target)
	switch {
	case err != nil:
		return nil, &NoVerdict{Reason: "the proxy setting is not usable"}
	case proxy == nil:
		return r.direct, nil
	case r.lookup != nil:
		verdict, known := r.verdicts.Load(target.Hostname())
		if !known {
			verdict = checkProxied(ctx, target.Hostname(), r.lookup)
			r.verdicts.Store(target.Hostname(), verdict)
		}
		err, _ = verdict.(error)
	}
	return r.proxied, err
}

func (r *router) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := r.route(request.Context(), request.URL)
	if err != nil {
		return nil, err
	}
	return transport.RoundTrip(request)
}

func proxyRefusal(status int) error {
	return &NoVerdict{Reason: "the proxy answered " + StatusText(status), HostSilent: status/100 == 5}
}

// Silence is a failure to get any answer from a host. Only other hosts can show that our own network works.
type Silence string

func (s Silence) Error() string { return string(s) }

// ErrRefused is the one silence that takes a packet from the other side.
const ErrRefused = Silence("the host takes no connection")

const errTimeout = Silence("no complete answer within the time limit")

// explain words a network error. Go's own texts can repeat the URL and what the server sent.
func explain(err error) error {
	if refusal, ok := errors.AsType[*NoVerdict](err); ok {
		return refusal
	}
	operation, isOperation := errors.AsType[*net.OpError](err)
	if isOperation && (operation.Op == "proxyconnect" || operation.Op == "socks connect") {
		return &NoVerdict{Reason: "no connection through the proxy"}
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return Silence("the host's name does not resolve")
	} else if ok || errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.ENETDOWN) || errors.Is(err, os.ErrPermission) {
		return &NoVerdict{Reason: "the host cannot be looked up or routed to; check the network", HostSilent: true}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return Silence("the host's certificate is not valid")
	}
	switch {
	case errors.Is(err, ErrTooLarge):
		return ErrTooLarge
	case errors.Is(err, context.DeadlineExceeded) || os.IsTimeout(err):
		return errTimeout
	case isOperation && operation.Op == "dial":
		return ErrRefused
	case isOperation || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the connection broke off")
	}
	return errors.New("the response is damaged, or is not HTTP")
}
