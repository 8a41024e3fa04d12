package oauth

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
)

// RedirectURI is what the user registers for a client of their own, or lists in
// a client ID metadata document. While its port is taken, another is used.
const RedirectURI = "http://127.0.0.1:23614" + callbackPath

const (
	fixedPort    = 23614
	callbackPath = "/callback"
)

// A callback waits on 127.0.0.1 for the browser to come back, once.
type callback struct {
	port  int
	state string
	// answer receives the query of the one visit that knew the state.
	answer chan url.Values

	listener net.Listener
	server   *http.Server
	used     atomic.Bool
	page     chan string
	shown    chan struct{}
}

// listen starts a callback on port, or on any if that is zero or taken.
func listen(port int) (*callback, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		listener, err = net.Listen("tcp4", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("Could not wait for the browser on this computer: %w", err)
	}
	cb := &callback{
		listener: listener, port: listener.Addr().(*net.TCPAddr).Port, state: rand.Text(),
		answer: make(chan url.Values, 1), page: make(chan string, 1), shown: make(chan struct{}),
	}
	cb.server = &http.Server{Handler: cb, ReadTimeout: requestTimeout}
	go func() { _ = cb.server.Serve(listener) }() // ends with close
	return cb, nil
}

func (cb *callback) host() string        { return "127.0.0.1:" + strconv.Itoa(cb.port) }
func (cb *callback) redirectURI() string { return "http://" + cb.host() + callbackPath }

// ServeHTTP shows only Foyer's own words, as plain text. A stray visit does not end the wait.
func (cb *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Connection", "close")
	query := r.URL.Query()
	if r.Method != http.MethodGet || r.Host != cb.host() || r.URL.Path != callbackPath ||
		subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(cb.state)) != 1 || cb.used.Swap(true) {
		http.Error(w, "This is not the sign-in that Foyer is waiting for.", http.StatusBadRequest)
		return
	}
	defer close(cb.shown)
	cb.answer <- query
	page := <-cb.page
	// Sent whole before close cuts the connection.
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	_, _ = io.WriteString(w, page)
	_ = http.NewResponseController(w).Flush()
}

// close tells the browser, if it came, how the sign-in ended, and frees the port.
func (cb *callback) close(outcome error) {
	if outcome == nil {
		cb.page <- "You are signed in. You can close this tab and go back to Foyer.\n"
	} else {
		cb.page <- "The sign-in did not finish. Go back to Foyer to see why.\n"
	}
	if cb.used.Swap(true) {
		<-cb.shown
	}
	cb.server.Close()
	cb.listener.Close() // Serve may not have taken it over yet
}
