package fetch

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"time"
)

// Exchange is the answer to a Post.
type Exchange struct {
	Response
	RetryAfter, Latency time.Duration
}

// Post sends one request to an address that the user typed, which may therefore be private. It
// neither retries nor follows a redirect, so the headers go to no one else.
func Post(ctx context.Context, target *url.URL, header http.Header, body []byte, timeout time.Duration) (Exchange, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return Exchange{}, explain(err)
	}
	request.Header = header
	start := time.Now()
	reply, err := NewTransport(true).RoundTrip(request)
	if err != nil {
		return Exchange{}, explain(err)
	}
	defer func() { _ = reply.Body.Close() }()
	exchange := Exchange{Response: Head(reply), RetryAfter: RetryAfter(reply, time.Now())}
	exchange.Body, err = Body(reply)
	if err != nil && exchange.OK() {
		return Exchange{}, explain(err)
	}
	exchange.Latency = time.Since(start)
	return exchange, nil
}
