// Package probe asks a hosted System One model one question of each type, to learn which model
// answers today and whether its replies still have the documented shape.
package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/drift/fetch"
)

const timeout = time.Minute

// DefaultModel is the API's alias for its newest model. A request must name one.
const DefaultModel = "jev-latest"

// IsAlias reports whether a model's name stands for whichever version is the newest.
func IsAlias(model string) bool { return strings.HasSuffix(model, "latest") }

type question struct {
	Type         string `json:"type"`
	Instructions string `json:"instructions"`
	Criteria     any    `json:"criteria,omitzero"`
}

func questions() map[string]question {
	return map[string]question{
		"q0": {"noul", "Does the text say when the ferry leaves?", nil},
		"q1": {"score", "How precise is the time that the text gives?", []string{"no time", "a vague time", "an exact time"}},
		"q2": {"choice", "What is the text about?", map[string]string{"a": "travel", "b": "cooking"}},
	}
}

// Request is the one request of a probe.
type Request struct {
	URL   *url.URL
	Model string // that is asked for; may be empty
	// Expected and Checkpoint are demanded of the reply, unless they are empty.
	Expected, Checkpoint string
	UserAgent            string
	key                  string
}

// NewRequest takes a server's address, with or without /v1/systemone. If a key is to be sent, it
// refuses an address at which others could read that.
func NewRequest(address string, withKey bool) (*Request, error) {
	target, err := fetch.Resolve(nil, address)
	if err != nil {
		return nil, errors.New("URL must begin with https:// or http://")
	}
	if typed, err := url.Parse(address); err == nil && typed.User != nil {
		return nil, errors.New("URL holds a user name or password\nput the key in a variable, and name that with --key-env")
	}
	ip, err := netip.ParseAddr(target.Hostname())
	loopback := target.Hostname() == "localhost" || err == nil && ip.IsLoopback()
	if withKey && target.Scheme != "https" && !loopback {
		return nil, errors.New("the key is sent only over https, or to a loopback address\nuse an https:// URL")
	}
	target.Path = strings.TrimRight(target.Path, "/")
	if !strings.HasSuffix(target.Path, "/systemone") {
		target.Path = strings.TrimSuffix(target.Path, "/v1") + "/v1/systemone"
	}
	return &Request{URL: target}, nil
}

// RepeatsKey reports whether the URL holds the key, which would then be logged and printed with it.
func (r *Request) RepeatsKey(key string) bool {
	key = strings.TrimSpace(key)
	return len(key) >= minKeyPart && strings.Contains(r.URL.String(), key)
}

// SetKey takes the key for the Authorization header, without the line end that a file leaves on it.
func (r *Request) SetKey(key string) error {
	r.key = strings.TrimSpace(key)
	if r.key == "" {
		return errors.New("is not set, or is empty")
	}
	if strings.ContainsFunc(r.key, func(c rune) bool { return c <= ' ' || c >= unicode.MaxASCII }) {
		return errors.New("holds spaces or other characters that no key has")
	}
	return nil
}

// Header gives the request's headers around a key, which may be a placeholder or empty.
func (r *Request) Header(key string) http.Header {
	header := http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {r.UserAgent}}
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

// Body is the request's JSON.
func (r *Request) Body() (jsontext.Value, error) {
	return json.Marshal(struct {
		Model     string              `json:"model,omitzero"`
		State     string              `json:"state"`
		Questions map[string]question `json:"questions"`
	}{r.Model, "The ferry leaves the east pier at 09:15.", questions()}, json.Deterministic(true), jsontext.WithIndent("  "))
}

// Send makes the request, once. An error means that there is no reply to judge.
func (r *Request) Send(ctx context.Context) (*Result, error) {
	body, err := r.Body()
	if err != nil {
		return nil, err
	}
	exchange, err := fetch.Post(ctx, r.URL, r.Header(r.key), body, timeout)
	if err != nil {
		return nil, fmt.Errorf("no reply from %s: %w", r.URL.Host, err)
	}
	if !exchange.OK() {
		return nil, fmt.Errorf("%s: %s", fetch.StatusText(exchange.Status), r.advice(exchange))
	}
	return r.judge(exchange)
}

// advice never quotes the body of a refusal, where servers repeat the key.
func (r *Request) advice(exchange fetch.Exchange) string {
	mentionsModel := bytes.Contains(bytes.ToLower(exchange.Body), []byte("model"))
	switch status := exchange.Status; {
	case (status == http.StatusUnauthorized || status == http.StatusForbidden) && r.key == "":
		return "the server wants a key\nput it in a variable, and name that with --key-env"
	case status == http.StatusUnauthorized:
		return "the server does not accept the key\ncheck that it is complete, current and meant for this provider"
	case status == http.StatusForbidden:
		return "the key has no permission for this request\ncheck that its account may use this model"
	case status == http.StatusUnprocessableEntity && strings.Contains(string(exchange.Body), "token_budget_exceeded"):
		return "the server finds the request too large (token_budget_exceeded)\nthe request is small, so check the account's token limit"
	case (status == http.StatusBadRequest || status == http.StatusNotFound) && mentionsModel:
		return "the server does not know the model " + r.shown(r.Model) + "\nit may be retired: name another with --model, or none with --model ''"
	case status == http.StatusUnprocessableEntity || status == http.StatusBadRequest:
		return "the server rejects the request as invalid\ncheck --model, and see the request with --dry-run"
	case status == http.StatusTooManyRequests && exchange.RetryAfter > 0:
		return "the rate limit is reached\ntry again in " + exchange.RetryAfter.Round(time.Second).String()
	case status == http.StatusTooManyRequests:
		return "the rate limit is reached\ntry again later"
	case exchange.Redirects():
		return "a redirect is not followed, so that the key goes nowhere else\ngive the final URL"
	case status >= http.StatusInternalServerError:
		return "the server failed\ntry again later"
	}
	return "the server did not take the request\ncheck the URL; --dry-run shows it in full"
}
