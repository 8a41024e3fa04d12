package web

import (
	"context"
	"io"
	"net/http"
	"strings"
)

// A Document is the answer to a Get, whatever its status.
type Document struct {
	// URL is where the answer came from, after redirects.
	URL    string
	Status int
	Header http.Header
	// Body is read only with status 200, and never from an event stream.
	Body []byte
}

// Get fetches a small document that was reached from a typed address. It
// refuses one over [MaxDocument] and gives up on a slow host.
func (c *Client) Get(ctx context.Context, typed, address string, header http.Header) (Document, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.DocumentTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Document{}, Plain(err)
	}
	if header != nil {
		req.Header = header
	}
	resp, err := c.From(typed).Do(req)
	if err != nil {
		return Document{}, Plain(err)
	}
	defer resp.Body.Close()

	doc := Document{URL: resp.Request.URL.String(), Status: resp.StatusCode, Header: resp.Header}
	if doc.Status != http.StatusOK || strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		return doc, nil
	}
	if resp.ContentLength <= MaxDocument {
		if doc.Body, err = io.ReadAll(io.LimitReader(resp.Body, MaxDocument+1)); err != nil {
			return Document{}, explain(req.URL.Host, err)
		}
	}
	if resp.ContentLength > MaxDocument || len(doc.Body) > MaxDocument {
		return Document{}, refuse("%s sent a document over %d MiB, which is more than Foyer reads", req.URL.Host, MaxDocument>>20)
	}
	return doc, nil
}
