// Package fetch holds the only code that dials. It gets a stranger's URLs politely, and without
// letting them reach the user's own network.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// The defaults of a Client.
const (
	Delay   = 1500 * time.Millisecond
	Timeout = 20 * time.Second
)

// Product is our name in the User-Agent header and in robots.txt.
const Product = "pubcheck"

const (
	parallelHosts = 32
	attempts      = 3
	maxWait       = 2 * time.Minute // the longest Retry-After that is sat out
	// The Wayback Machine may take this long to answer, and wants as long a pause after a 429 that names none.
	archivePatience = time.Minute
	// After this many requests in a row that failed, an archive is taken to be down.
	archiveFailures = 3 * attempts
)

// Client gets pages. It is safe for concurrent use.
type Client struct {
	Transport http.RoundTripper
	UserAgent string
	Delay     time.Duration // from the end of one request to a host to the start of the next
	Timeout   time.Duration // for one request, its body included
	Cache     *Cache        // may be nil

	isArchive bool

	hosts  sync.Map // host and port to *host
	robots sync.Map // origin to func() (robotRules, error)
}

// host lets one request through at a time.
type host struct {
	sync.Mutex
	notBefore time.Time
	failures  int   // in a row
	closed    error // set once the host has asked to be left alone
}

// ForArchive gives a client with the same settings for a web archive.
func (c *Client) ForArchive() *Client {
	return &Client{
		Transport: c.Transport, UserAgent: c.UserAgent, Delay: c.Delay, Timeout: max(c.Timeout, archivePatience),
		Cache: c.Cache, isArchive: true,
	}
}

// Get follows an address to its page, and returns where that was found. The language is for Accept-Language,
// and may be empty. An error other than a *NoVerdict means that the page cannot be had.
func (c *Client) Get(ctx context.Context, address, language string) (Response, *url.URL, error) {
	maxRedirects := MaxRedirects
	if c.isArchive {
		maxRedirects = 2*MaxRedirects + 1 // it adds one of its own before each capture
	}
	return Follow(address, maxRedirects, func(target *url.URL) (Response, error) {
		if response, ok := c.Cache.load(target, language); ok {
			return response, nil
		}
		if err := c.askRobots(ctx, target); err != nil {
			return Response{}, err
		}
		response, err := c.getWithRetries(ctx, target, language)
		if err == nil && !response.isPassing() {
			c.Cache.store(target, language, response)
		}
		return response, err
	})
}

// Answers reports whether the host of a URL gives any response now, whatever the cache holds.
func (c *Client) Answers(ctx context.Context, at *url.URL) bool {
	response, _ := c.getWithRetries(ctx, &url.URL{Scheme: at.Scheme, Host: at.Host, Path: "/robots.txt"}, "")
	return response.Status != 0
}

// EachByHost calls visit for every address: those of one host in order, and hosts in parallel.
func EachByHost(addresses []string, visit func(address string)) {
	var hosts []string
	queues := map[string][]string{}
	for _, address := range addresses {
		name := ""
		if target, err := Resolve(nil, address); err == nil {
			name = target.Host
		}
		if queues[name] == nil {
			hosts = append(hosts, name)
		}
		queues[name] = append(queues[name], address)
	}
	var group errgroup.Group
	group.SetLimit(parallelHosts)
	for _, name := range hosts {
		group.Go(func() error {
			for _, address := range queues[name] {
				visit(address)
			}
			return nil
		})
	}
	_ = group.Wait() // no visit fails
}

func (c *Client) askRobots(ctx context.Context, target *url.URL) error {
	origin := target.Scheme + "://" + target.Host
	load, _ := c.robots.LoadOrStore(origin, sync.OnceValues(func() (robotRules, error) { return c.loadRobots(ctx, origin) }))
	rules, err := load.(func() (robotRules, error))()
	if err == nil && !rules.allow(target.RequestURI()) {
		return &NoVerdict{Reason: "robots.txt forbids it"}
	}
	return err
}

// loadRobots follows RFC 9309: a missing file allows everything, and one that cannot be had nothing.
// If the host itself is down, that is the fate of its pages too: leaving dead sites unchecked would
// flatter the shares.
func (c *Client) loadRobots(ctx context.Context, origin string) (robotRules, error) {
	response, at, err := Follow(origin+"/robots.txt", MaxRedirects, func(target *url.URL) (Response, error) {
		return c.getWithRetries(ctx, target, "")
	})
	if refusal, ok := errors.AsType[*NoVerdict](err); ok {
		return nil, refusal
	}
	_, silent := errors.AsType[Silence](err)
	switch {
	case silent && response.Status == 0 && at.String() == origin+"/robots.txt":
		return nil, err
	case response.OK() && (err == nil || errors.Is(err, ErrTooLarge)):
		return parseRobots(response.Body), nil
	case errors.Is(err, ErrRedirects), err == nil && (response.Status < 500 || response.Challenge):
		return nil, nil
	case err == nil:
		err = errors.New(StatusText(response.Status))
	}
	return nil, &NoVerdict{Reason: fmt.Sprintf("robots.txt cannot be had (%v), which forbids every page", err), HostSilent: true}
}

func (c *Client) getWithRetries(ctx context.Context, target *url.URL, language string) (response Response, err error) {
	entry, _ := c.hosts.LoadOrStore(target.Host, &host{})
	host := entry.(*host)
	host.Lock()
	defer host.Unlock()
	for attempt := 1; host.closed == nil; attempt++ {
		select {
		case <-ctx.Done():
			return Response{}, ctx.Err()
		case <-time.After(time.Until(host.notBefore)):
		}
		var asked time.Duration
		response, asked, err = c.getOnce(ctx, target, language)
		if _, refused := errors.AsType[*NoVerdict](err); refused {
			return Response{}, err
		}
		c.pace(host, attempt, response, asked, err != nil)
		worthRetry := response.isPassing() || err != nil && !errors.Is(err, errTimeout) && !errors.Is(err, ErrTooLarge)
		if !worthRetry || attempt == attempts && host.closed == nil {
			return response, err
		}
	}
	return Response{}, host.closed
}

// pace says when a host may be asked again, if at all.
func (c *Client) pace(host *host, attempt int, response Response, asked time.Duration, failed bool) {
	limited := response.isPassing() && response.Status == http.StatusTooManyRequests
	lastAttempt := attempt == attempts
	if c.isArchive && limited && asked == 0 {
		asked, lastAttempt = archivePatience, attempt > 1
	}
	host.notBefore = time.Now().Add(max(asked, c.Delay*time.Duration(attempt)))
	host.failures++
	if !failed && !response.isPassing() {
		host.failures = 0
	}
	switch {
	case asked > maxWait || limited && lastAttempt:
		host.closed = &NoVerdict{Reason: "the host asks to be left alone (" + StatusText(response.Status) + "); run again later"}
	case c.isArchive && host.failures >= archiveFailures:
		host.closed = &NoVerdict{Reason: "it keeps failing; run again later"}
	}
}

// getOnce also returns how long the server asks us to wait.
func (c *Client) getOnce(ctx context.Context, target *url.URL, language string) (Response, time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	request := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{
		"User-Agent":      {c.UserAgent},
		"Accept":          {"text/html,application/xhtml+xml,*/*;q=0.8"},
		"Accept-Encoding": {"gzip, deflate, br"},
	}}
	if language != "" {
		request.Header.Set("Accept-Language", language)
	}
	reply, err := c.Transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return Response{}, 0, explain(err)
	}
	defer func() { _ = reply.Body.Close() }()
	response := Head(reply)
	if response.Status == http.StatusProxyAuthRequired {
		return Response{}, 0, proxyRefusal(response.Status)
	}
	if response.NeedsBody() {
		response.Body, err = Body(reply)
	}
	switch {
	case err != nil && response.OK():
		return response, 0, explain(err)
	case response.Captured != "":
		return response, 0, nil
	}
	return response, RetryAfter(reply, time.Now()), nil
}

// isPassing reports whether a status may be another one soon.
func isPassing(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500
}

// RetryAfter reads that header, in seconds or as a date, on the statuses that give it a meaning.
func RetryAfter(reply *http.Response, now time.Time) time.Duration {
	if reply.StatusCode/100 != 3 && !isPassing(reply.StatusCode) {
		return 0
	}
	value := reply.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, date.Sub(now))
	}
	return 0
}

// StatusText names a status without the server's own words: "HTTP 404 Not Found".
func StatusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}
