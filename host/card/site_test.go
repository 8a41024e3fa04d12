package card

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"foyer/host/consent"
	"foyer/host/trust"
	"foyer/host/web"
	"foyer/host/web/webtest"
)

const (
	cardAt    = "a.example/.well-known/mcp/server-card.json"
	listAt    = "a.example/.well-known/mcp.json"
	catalogAt = "a.example/.well-known/ai-catalog.json"
	endpoint  = "https://a.example/mcp"
)

// Sites serve files by host and path. A file may also be a status code,
// "-> URL" for a redirect, or "hang". The file "*" answers every other path.
type sites struct {
	Finder
	t     *testing.T
	net   *webtest.Net
	guard *trust.Guard

	mu       sync.Mutex
	files    map[string]string
	requests []string
}

func newSites(t *testing.T, files map[string]string) *sites {
	s := &sites{t: t, files: files}
	s.net = webtest.New(t, s, "a.example", "b.example", "wiki.corp.example", "xn--pple-43d.example")
	s.net.Point("wiki.corp.example", webtest.Private)
	s.Web = web.New(s.net.Options)
	s.guard = trust.NewGuard(t.TempDir(), s.Web)
	s.guard.MachinePath = filepath.Join(t.TempDir(), "policy.json")
	s.Verifier = s.guard.Verifier()
	return s
}

func (s *sites) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Host+r.RequestURI+r.Header.Get("Authorization")+r.Header.Get("If-None-Match"))
	file, ok := s.files[r.Host+r.URL.Path]
	if !ok {
		file = s.files["*"]
	}
	w.Header().Set("Cache-Control", s.files["Cache-Control"])
	s.mu.Unlock()
	if status, err := strconv.Atoi(file); err == nil {
		w.WriteHeader(status)
	} else if to, ok := strings.CutPrefix(file, "-> "); ok {
		http.Redirect(w, r, to, http.StatusFound)
	} else if file == "" {
		http.NotFound(w, r)
	} else if file == "hang" {
		<-r.Context().Done()
	} else {
		w.Header().Set("ETag", strconv.Quote(trust.Digest([]byte(file))))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(file))
	}
}

func (s *sites) put(path, file string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = file
}

// asked returns the requests since it was last called.
func (s *sites) asked() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

// one discovers the only card at an address, and passes it through storage.
func (s *sites) one(address string) (stored Found) {
	s.t.Helper()
	found, err := s.Discover(s.t.Context(), address)
	if err != nil || len(found) != 1 {
		s.t.Fatalf("got %d cards, %v", len(found), err)
	}
	data, err := json.Marshal(found[0])
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return stored
}

func notes(version, url string) string {
	return fmt.Sprintf(`{"name": "com.example/notes", "version": %q, "remotes": [{"type": "streamable-http", "url": %q}]}`, version, url)
}

func catalog(urls ...string) string {
	for i, url := range urls {
		urls[i] = fmt.Sprintf(`{"type": "application/mcp-server-card+json", "url": %q}`, url)
	}
	return `{"entries": [` + strings.Join(urls, ",") + `]}`
}

func titles(warnings []consent.Warning) string {
	var titles []string
	for _, w := range warnings {
		titles = append(titles, w.Title)
	}
	return strings.Join(titles, "; ")
}
