// Package drift looks for published text in later copies of its pages: in web archives, saved pages or the live web.
// What is looked for, and how, is up to a Subject.
package drift

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"pubcheck/internal/drift/fetch"
	"pubcheck/internal/output"
	"pubcheck/internal/seal"
)

// Ask names a page that a published file quotes.
type Ask struct {
	URL      string
	FinalURL string    // where the URL led at the time, if that is known
	Language string    // for Accept-Language; may be empty
	Fetched  time.Time // zero if unknown
	File     string    // the published file
}

// Source has later copies of pages. It is first told of every page that will be asked for, and then loaded.
type Source interface {
	Want(Ask)
	// Load returns the files that it could not read in full.
	Load(context.Context) ([]output.Gap, error)
	// Get is safe for concurrent use. It gives nil if the source has no say on such a page.
	Get(context.Context, Ask) *Copy
	// Name is for reports: "the live pages".
	Name() string
	Close()
}

// Copy is what a source has of one page.
type Copy struct {
	Failure    Status // Unreachable or Unchecked; empty if there is a page
	Reason     string
	tryArchive bool // an unchecked page that a web archive may have

	Body        []byte
	ContentType string
	At          *url.URL // after redirects; nil if unknown
	// Extracted is set where the source and the subject have a form of their own. Body may then be nil.
	Extracted any
	// Candidates are pages of unknown URL, one of which may be the page that the source lacks.
	Candidates []*Copy

	once sync.Once
	read readable
}

// Unknown is a copy that says nothing about its page.
func Unknown(reason string) *Copy { return &Copy{Failure: Unchecked, Reason: reason} }

// Gone is the copy of a page that is no more.
func Gone(reason string) *Copy { return &Copy{Failure: Unreachable, Reason: reason} }

func walled(reason string) *Copy { return &Copy{Failure: Unchecked, Reason: reason, tryArchive: true} }

// Letters gives the page as sealed text is searched in it, or nil if it is not HTML, text or a PDF.
func (c *Copy) Letters() *seal.Page { return c.readable().letters }

// IsPDF goes by the bytes, whatever the server said.
func (c *Copy) IsPDF() bool { return isPDF(c.Body) }

func (c *Copy) readable() *readable {
	c.once.Do(func() { c.read = read(c.Body, c.ContentType) })
	return &c.read
}

// OfStatus judges an HTTP status that is no success. Some say only that we were not let in.
func OfStatus(status int) *Copy {
	const linkedInRefusal = 999
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusMethodNotAllowed,
		http.StatusNotAcceptable, http.StatusRequestTimeout, http.StatusPreconditionFailed, http.StatusTeapot,
		http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons, http.StatusNetworkAuthenticationRequired,
		linkedInRefusal:
		return walled(fetch.StatusText(status) + ", which says nothing about the text")
	}
	return Gone(fetch.StatusText(status))
}

func ofResponse(response fetch.Response, at *url.URL, err error) *Copy {
	if refusal, ok := errors.AsType[*fetch.NoVerdict](err); ok {
		return &Copy{Failure: Unchecked, Reason: refusal.Reason, tryArchive: refusal.HostSilent}
	}
	page := &Copy{Body: response.Body, ContentType: response.ContentType, At: at}
	switch {
	case errors.Is(err, fetch.ErrTooLarge):
		return Unknown(err.Error())
	case err != nil:
		return Gone(err.Error())
	case response.Challenge, !response.OK() && page.readable().isWall():
		return walled(wallReason + " (" + fetch.StatusText(response.Status) + ")")
	case !response.OK():
		return OfStatus(response.Status)
	}
	return page
}
