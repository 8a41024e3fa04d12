package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"foyer/host/draft"
	"foyer/host/hosttest"
	"foyer/host/web"
)

type rules = hosttest.AuthRules

type memoryStore struct {
	lock sync.Mutex

	mu     sync.Mutex
	data   []byte
	broken error
}

func (m *memoryStore) Load(ctx context.Context) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.data == nil {
		return nil, nil
	}
	return m.data, errors.Join(m.broken, ctx.Err())
}

func (m *memoryStore) Save(ctx context.Context, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := errors.Join(m.broken, ctx.Err())
	if err == nil {
		m.data = data
	}
	return err
}

func (m *memoryStore) Lock(context.Context) (func(), error) {
	m.lock.Lock()
	return m.lock.Unlock, nil
}

// A fixture is a protected server that needs the scope "read" and echoes bodies.
// Sessions of one fixture share only its store, as processes do.
type fixture struct {
	*testing.T
	auth    *hosttest.Auth
	store   *memoryStore
	url     string
	client  *draft.Client
	changes atomic.Int32
	// requests counts those for the MCP endpoint.
	requests atomic.Int32
	// routes may override paths of the protected server.
	routes *http.ServeMux
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, auth: hosttest.NewAuth(t), store: &memoryStore{}, routes: http.NewServeMux()}
	f.auth.Set(func(r *rules) { r.Scopes = []string{"read"} })
	protected := f.auth.Protect(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
	f.routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp" {
			f.requests.Add(1)
		}
		protected.ServeHTTP(w, r)
	})
	f.url = serve(t, f.routes.ServeHTTP) + "/mcp"
	return f
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func (f *fixture) session() *Session {
	network := web.New(web.Options{})
	f.Cleanup(network.CloseIdle)
	return New(Config{Resource: f.url, HTTP: network.From(f.url), Store: f.store, Client: f.client, OnChange: func() { f.changes.Add(1) }})
}

func (f *fixture) signedIn() *Session {
	f.Helper()
	s := f.session()
	f.ok(f.signIn(s))
	return s
}

func (f *fixture) plan(s *Session) Plan {
	f.Helper()
	plan, err := s.Plan(f.Context())
	f.ok(err)
	return plan
}

func (f *fixture) signIn(s *Session) error {
	f.Helper()
	return s.SignIn(f.Context(), f.plan(s), f.auth.Browse)
}

func through(s *Session) *http.Client {
	return &http.Client{Transport: s.Transport(s.cfg.HTTP.Transport)}
}

// call makes a tool call and checks that its body arrived.
func (f *fixture) call(s *Session) error {
	const body = `{"method":"tools/call"}`
	resp, err := through(s).Post(f.url, "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if echo, _ := io.ReadAll(resp.Body); string(echo) != body {
		return errors.New("no echo: " + resp.Status)
	}
	return nil
}

func (f *fixture) granted(s *Session) []string {
	f.Helper()
	_, scopes, err := s.Granted(f.Context())
	f.ok(err)
	return scopes
}

func (f *fixture) stored() record {
	f.Helper()
	rec, err := f.session().load(f.Context())
	f.ok(err)
	return rec
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// fails wants an ordinary error with these words.
func (f *fixture) fails(err error, words string) {
	f.Helper()
	if err == nil || isNeeded(err) || !strings.Contains(err.Error(), words) {
		f.Fatalf("got %v, want an ordinary error with %q", err, words)
	}
}

// needs wants a *Needed with these words.
func (f *fixture) needs(err error, words string) (moreScope bool) {
	f.Helper()
	needed, ok := errors.AsType[*Needed](err)
	if !ok || !needed.SignInNeeded() || !strings.Contains(needed.Error(), words) {
		f.Fatalf("got %v, want a needed sign-in with %q", err, words)
	}
	return needed.MoreScope
}

func later(s *Session, by time.Duration) { s.now = func() time.Time { return time.Now().Add(by) } }

func list(scopes ...string) []string { return scopes }
