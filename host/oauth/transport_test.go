package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"foyer/host/ask"
	"foyer/host/hosttest"
)

func TestNothingHappensBeforeTheUserAgrees(t *testing.T) {
	f := newFixture(t)
	s := f.session()
	f.equal("more scope", f.needs(f.call(s), "Sign in to use"), false)
	f.equal("question", f.plan(s).Question, ask.SignIn{Issuer: f.auth.Issuer(), Scopes: list("read")})
	f.equal("counts", f.auth.Counts(), hosttest.AuthCounts{})
}

func TestLongTokenWithoutRefreshTokenSurvivesRestart(t *testing.T) {
	f := newFixture(t)
	f.auth.Set(func(r *rules) { r.TokenBytes, r.NoRefreshToken = 3000, true })
	f.signedIn()
	s := f.session()
	f.ok(f.call(s))
	later(s, 2*time.Hour) // a wrong clock does not end it either
	f.ok(f.call(s))
	f.auth.ExpireTokens()
	f.needs(f.call(s), "Sign in again")
	f.equal("counts", f.auth.Counts(), hosttest.AuthCounts{Registrations: 1, Visits: 1, Asked: list("read")})
}

func TestOneRefreshAtATime(t *testing.T) {
	f := newFixture(t)
	sessions := []*Session{f.signedIn(), f.session()}
	for round := 1; round <= 3; round++ {
		f.auth.ExpireTokens()
		var calls errgroup.Group
		for i := range 12 {
			calls.Go(func() error { return f.call(sessions[i%2]) })
		}
		f.ok(calls.Wait())
		f.equal("refreshes", f.auth.Counts().Refreshes, round)
	}
	f.equal("visits", f.auth.Counts().Visits, 1)
}

func TestRefreshAheadOfExpiry(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	f.auth.ExpireTokens()
	later(s, time.Hour)
	f.requests.Store(0)
	f.ok(f.call(s))
	f.equal("requests", f.requests.Load(), int32(1))
}

func TestLoginSurvivesTokenEndpointOutage(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	f.auth.Set(func(r *rules) { r.Unavailable = true })
	due := f.stored().Login.RenewAt
	s.now = func() time.Time { return due }
	f.ok(f.call(s)) // the old token has seconds left
	f.equal("refreshes", f.auth.Counts().Refreshes, 1)

	s.now = time.Now
	f.auth.ExpireTokens()
	f.fails(f.call(s), "HTTP 503")
	f.equal("granted", f.granted(s), list("read"))
	f.auth.Set(func(r *rules) { r.Unavailable = false })
	f.ok(f.call(s))
	f.equal("visits", f.auth.Counts().Visits, 1)
}

func TestOneRetryThenSignInAgain(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	f.auth.Set(func(r *rules) { r.RejectTokens = true })
	f.requests.Store(0)
	f.needs(f.call(s), "Sign in again")
	f.equal("requests", f.requests.Load(), int32(2))
	f.needs(f.call(s), "Sign in again")
	f.equal("refreshes", f.auth.Counts().Refreshes, 1)

	f.auth.Set(func(r *rules) { r.RejectTokens = false })
	f.ok(f.call(s))
	f.auth.ExpireTokens()
	f.ok(f.call(s))
}

func TestDeadRefreshTokenIsTriedOnce(t *testing.T) {
	f := newFixture(t)
	f.auth.Set(func(r *rules) { r.Extra = list("write") })
	s := f.signedIn()
	f.auth.EndSignIns()
	f.needs(f.call(s), "Sign in again")
	f.needs(f.call(f.session()), "Sign in again")
	f.equal("refreshes", f.auth.Counts().Refreshes, 1)
	f.equal("granted", f.granted(s), list())
	f.equal("next sign-in", f.plan(s).Question.Scopes, list("read", "write"))
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestCancelingDuringRefreshKeepsTheNewToken(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	f.auth.ExpireTokens()
	ctx, cancel := context.WithCancel(t.Context())
	client, next, gaveUp := through(s), s.cfg.HTTP.Transport, make(chan struct{})
	s.cfg.HTTP = &http.Client{Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(r)
		cancel()
		<-gaveUp
		return resp, err
	})}
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, f.url, nil)
	_, err := client.Do(req) //nolint:bodyclose // there is no response
	close(gaveUp)
	f.fails(err, "canceled")
	f.ok(f.call(f.session()))
	f.equal("refreshes", f.auth.Counts().Refreshes, 1)
}

func TestWiderTokensShowInEveryProcess(t *testing.T) {
	f := newFixture(t)
	f.auth.Set(func(r *rules) { r.Extra = list("email") })
	s, other := f.signedIn(), f.session()
	f.equal("at sign-in", f.granted(other), list("email", "read"))

	f.changes.Store(0)
	f.auth.ExpireTokens()
	f.ok(f.call(s))
	f.equal("changes after a plain refresh", f.changes.Load(), int32(0))

	f.auth.Set(func(r *rules) { r.ExtraAtRefresh = list("admin") })
	f.auth.ExpireTokens()
	f.ok(f.call(s))
	f.equal("changes", f.changes.Load(), int32(1))
	f.equal("at refresh", f.granted(other), list("admin", "email", "read"))
	f.ok(f.call(other))
	f.equal("changes in both", f.changes.Load(), int32(2))
}

func TestOnChangeMayUseTheSession(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	inner := errors.New("OnChange did not run")
	s.cfg.OnChange = func() { inner = f.call(s) }
	f.auth.Set(func(r *rules) { r.ExtraAtRefresh = list("admin") })
	f.auth.ExpireTokens()
	f.ok(f.call(s))
	f.ok(inner)
}

func TestStepUpInAnotherProcess(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	f.auth.Set(func(r *rules) { r.CallScopes = list("write") })
	f.changes.Store(0)
	f.equal("more scope", f.needs(f.call(s), "more access (write)"), true)
	f.equal("changes", f.changes.Load(), int32(1))
	f.equal("granted", f.granted(s), list("read"))

	other := f.session()
	f.equal("demanded", other.Demanded(t.Context()), list("write"))
	f.equal("question", f.plan(other).Question, ask.SignIn{Issuer: f.auth.Issuer(), Scopes: list("read", "write"), Granted: list("read")})
	f.ok(f.signIn(other))
	f.ok(f.call(s))
	f.equal("demanded", s.Demanded(t.Context()), list())
	f.equal("counts", f.auth.Counts(), hosttest.AuthCounts{Registrations: 1, Visits: 2, Asked: list("read", "write")})
}

func TestStepUpEndsWhenScopeIsWithheld(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	f.auth.Set(func(r *rules) { r.CallScopes, r.Withheld = list("write"), list("write") })
	for range maxAsks {
		f.needs(f.call(s), "more access")
		f.ok(f.signIn(s))
	}
	f.fails(f.call(s), "did not bring")

	f.auth.Set(func(r *rules) { r.Withheld = nil })
	f.ok(f.signIn(s)) // the user can still try
	f.ok(f.call(s))
}

func TestForbidden(t *testing.T) {
	for header, want := range map[string]string{
		`Bearer error="insufficient_scope", scope="read"`:                                         "already given (read)",
		`Bearer error="insufficient_scope", scope="` + strings.Repeat("x", maxScopeBytes+1) + `"`: "16 KB",
		"Bearer error=\"insufficient_scope\", scope=\"read\u202eetirw\"":                          "characters",
		`Bearer error="account_suspended"`:                                                        "403 Forbidden",
	} {
		f := newFixture(t)
		s := f.signedIn()
		f.routes.HandleFunc("/mcp", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", header)
			w.WriteHeader(http.StatusForbidden)
		})
		f.fails(f.call(s), want)
		f.equal("demanded", s.Demanded(t.Context()), list())
	}
}

func TestTokenStaysWithItsResource(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Authorization")) })
	f.routes.Handle("/moved", http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect))
	for _, address := range []string{elsewhere, strings.Replace(f.url, "/mcp", "/moved", 1)} {
		// A plain transport, so that the guarded client cannot be what removes it.
		resp, err := (&http.Client{Transport: s.Transport(http.DefaultTransport)}).Get(address)
		f.ok(err)
		seen, _ := io.ReadAll(resp.Body)
		resp.Body.Close()
		f.equal("Authorization at "+address, string(seen), "")
	}

	f.url += "/other" // the server would accept the token here
	f.needs(f.call(f.session()), "Sign in to use")
	f.equal("granted", f.granted(f.session()), list())
}

func TestUsersOwnHeaderIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	req, _ := http.NewRequest(http.MethodGet, f.url, nil)
	req.Header.Set("Authorization", "Bearer typed-by-the-user")
	resp, err := through(f.signedIn()).Do(req)
	f.ok(err)
	resp.Body.Close()
	f.equal("status", resp.StatusCode, http.StatusUnauthorized)
	f.equal("refreshes", f.auth.Counts().Refreshes, 0)
}

func TestLockedStore(t *testing.T) {
	f := newFixture(t)
	s := f.session()
	f.store.broken = errors.New("the keyring is locked")
	f.needs(f.call(s), "Sign in to use")
	f.fails(f.signIn(s), "keyring is locked")
	f.equal("visits", f.auth.Counts().Visits, 0)

	f.store.broken = nil
	f.ok(f.signIn(s))
	f.store.broken = errors.New("the keyring is locked")
	f.fails(f.call(s), "keyring is locked")
	_, _, err := s.Granted(t.Context())
	f.fails(err, "keyring is locked")
}

func TestBothHTTPTransportsOfMCP(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	server.AddTool(&mcp.Tool{Name: "read", InputSchema: map[string]any{"type": "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{}, nil
		})
	get := func(*http.Request) *mcp.Server { return server }
	for name, handler := range map[string]http.Handler{"streamable": mcp.NewStreamableHTTPHandler(get, nil), "sse": mcp.NewSSEHandler(get, nil)} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.routes.Handle("/mcp", f.auth.Protect(handler))
			s := f.session()
			var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: f.url, HTTPClient: through(s)}
			if name == "sse" {
				transport = &mcp.SSEClientTransport{Endpoint: f.url, HTTPClient: through(s)}
			}
			client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
			_, err := client.Connect(t.Context(), transport, nil)
			f.needs(err, "Sign in to use")
			f.ok(f.signIn(s))
			conn, err := client.Connect(t.Context(), transport, nil)
			f.ok(err)
			defer conn.Close()
			f.auth.ExpireTokens()
			_, err = conn.CallTool(t.Context(), &mcp.CallToolParams{Name: "read"})
			f.ok(err)
			f.equal("refreshes", f.auth.Counts().Refreshes, 1)
		})
	}
}
