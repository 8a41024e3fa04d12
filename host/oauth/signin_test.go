package oauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"foyer/host/ask"
	"foyer/host/draft"
)

// answering is a browser that goes straight to the callback with query and the right state.
func (f *fixture) answering(query string) func(string) error {
	return func(page string) error {
		q := queryOf(page)
		return f.auth.Browse(q.Get("redirect_uri") + "?state=" + q.Get("state") + "&" + query)
	}
}

func queryOf(address string) url.Values {
	u, _ := url.Parse(address)
	return u.Query()
}

func TestFailedSignInLosesNothing(t *testing.T) {
	for want, attempt := range map[string]func(*fixture, *Session) error{
		"declined": func(f *fixture, s *Session) error {
			f.auth.Set(func(r *rules) { r.Deny = true })
			return f.signIn(s)
		},
		"HTTP 503": func(f *fixture, s *Session) error {
			f.auth.Set(func(r *rules) { r.Unavailable = true })
			return f.signIn(s)
		},
		"no browser here": func(f *fixture, s *Session) error {
			return s.SignIn(f.Context(), f.plan(s), func(string) error { return errors.New("no browser here") })
		},
		"not finished in the browser within": func(f *fixture, s *Session) error {
			s.browserTimeout = time.Millisecond
			return s.SignIn(f.Context(), f.plan(s), func(string) error { return nil })
		},
		"canceled": func(f *fixture, s *Session) error {
			ctx, cancel := context.WithCancel(f.Context())
			defer cancel()
			return s.SignIn(ctx, f.plan(s), func(string) error { cancel(); <-f.Context().Done(); return nil })
		},
		"not prepared": func(f *fixture, s *Session) error { return s.SignIn(f.Context(), Plan{}, f.auth.Browse) },
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			s := f.signedIn()
			f.auth.Set(func(r *rules) { r.CallScopes = list("write") })
			f.needs(f.call(s), "more access")
			f.fails(attempt(f, s), want)
			f.equal("demanded", s.Demanded(t.Context()), list("write"))
			f.auth.Set(func(r *rules) { r.CallScopes = nil })
			f.ok(f.call(s))
		})
	}
}

func TestAnswerMustComeFromTheIssuer(t *testing.T) {
	for _, c := range []struct {
		advertised  bool
		query, want string
	}{
		{true, "code=c", "does not name"},
		{true, "code=c&iss=ISSUER/", "does not name"},
		{true, "code=c&iss=ISSUER&iss=other", "does not name"},
		{false, "code=c&iss=other", "does not name"},
		{false, "code=c&iss=", "does not name"},
		{false, "error=access_denied&error_description=CALL+US&iss=other", "does not name"},
		{true, "iss=ISSUER", "without a sign-in code"},
		{true, "error=x&error_description=%1b[2J&iss=ISSUER", `\x1b[2J`},
		{false, "code=c", "invalid_grant"}, // passed on to the token endpoint
	} {
		f := newFixture(t)
		f.auth.Set(func(r *rules) {
			r.Metadata = map[string]any{"authorization_response_iss_parameter_supported": c.advertised}
		})
		s := f.session()
		err := s.SignIn(t.Context(), f.plan(s), f.answering(strings.ReplaceAll(c.query, "ISSUER", f.auth.Issuer())))
		f.fails(err, c.want)
		f.equal("shows a stranger's words", strings.Contains(err.Error(), "CALL US"), false)
	}
}

func TestCallbackAnswersOnlyItsOwnSignInAndOnce(t *testing.T) {
	f := newFixture(t)
	s := f.session()
	pages, done, plan := make(chan string), make(chan error, 1), f.plan(s)
	go func() { done <- s.SignIn(t.Context(), plan, func(page string) error { pages <- page; return nil }) }()
	page := <-pages
	back, state := queryOf(page).Get("redirect_uri"), queryOf(page).Get("state")
	f.equal("on loopback", strings.HasPrefix(back, "http://127.0.0.1:"), true)

	visit := func(method, address, host string, status int) string {
		t.Helper()
		req, _ := http.NewRequest(method, address, nil)
		req.Host = host
		req.Header.Set("Origin", "https://site.example")
		resp, err := http.DefaultClient.Do(req)
		f.ok(err)
		defer resp.Body.Close()
		f.equal("status", resp.StatusCode, status)
		f.equal("CORS", resp.Header.Get("Access-Control-Allow-Origin"), "")
		f.equal("type", resp.Header.Get("Content-Type"), "text/plain; charset=utf-8")
		body, err := io.ReadAll(resp.Body)
		f.ok(err)
		return string(body)
	}
	visit(http.MethodGet, back+"?code=c", "", http.StatusBadRequest)
	visit(http.MethodGet, back+"?code=c&state=wrong", "", http.StatusBadRequest)
	visit(http.MethodGet, back+"?code=c&state="+state, "site.example", http.StatusBadRequest)
	visit(http.MethodGet, back+"/x?code=c&state="+state, "", http.StatusBadRequest)
	visit(http.MethodPost, back+"?code=c&state="+state, "", http.StatusBadRequest)
	f.equal("says so", strings.Contains(visit(http.MethodGet, page, "", http.StatusOK), "You are signed in"), true)
	f.ok(<-done)
	f.fails(f.auth.Browse(back), "refused")
}

func TestRegistersAgain(t *testing.T) {
	for name, spoil := range map[string]func(*fixture, *Session){
		"when its port is taken": func(f *fixture, _ *Session) {
			taken, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", f.stored().Login.Client.Port))
			if err == nil { // otherwise someone else has taken it
				f.Cleanup(func() { taken.Close() })
			}
		},
		"when a refresh shows it forgotten": func(f *fixture, s *Session) {
			f.auth.ForgetClients()
			f.needs(f.call(s), "Sign in again")
		},
		"after the browser got stuck on it": func(f *fixture, s *Session) {
			f.auth.ForgetClients()
			ctx, cancel := context.WithCancel(f.Context())
			defer cancel()
			f.fails(s.SignIn(ctx, f.plan(s), func(page string) error { defer cancel(); return f.auth.Browse(page) }), "not finished")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			spoil(f, f.signedIn())
			f.ok(f.call(f.signedIn()))
			f.equal("registrations", f.auth.Counts().Registrations, 2)
		})
	}
}

func TestRegistrationHeldToItsFirstScopes(t *testing.T) {
	f := newFixture(t)
	s := f.signedIn()
	first := f.stored().Login.Client.ID
	f.ok(s.SignIn(t.Context(), f.plan(s), func(page string) error {
		if queryOf(page).Get("client_id") == first {
			return f.answering("error=invalid_scope&iss=" + f.auth.Issuer())(page)
		}
		return f.auth.Browse(page)
	}))
	f.equal("registrations", f.auth.Counts().Registrations, 2)
}

func TestNewIssuerGetsNothingOfTheOld(t *testing.T) {
	f := newFixture(t)
	f.auth.Set(func(r *rules) { r.Extra = list("old") })
	s, old := f.signedIn(), f.auth.Issuer()
	f.auth.ChangeIssuer()
	f.needs(f.call(s), "Sign in again")
	f.equal("question", f.plan(s).Question, ask.SignIn{Issuer: f.auth.Issuer(), Scopes: list("read"), PreviousIssuer: old})
	f.ok(f.signIn(s))
	issuer, _, err := s.Granted(t.Context())
	f.ok(err)
	f.equal("issuer", issuer, f.auth.Issuer())
	f.equal("registrations", f.auth.Counts().Registrations, 2)
}

func TestPreRegisteredClient(t *testing.T) {
	for _, method := range list(methodBasic, methodPost) {
		f := newFixture(t)
		f.auth.Set(func(r *rules) {
			r.NoRegistration, r.Metadata = true, map[string]any{"token_endpoint_auth_methods_supported": list(method)}
		})
		_, err := f.session().Plan(t.Context())
		f.fails(err, RedirectURI)

		f.auth.AddClient("my app", "s3:cr+et")
		f.client = &draft.Client{ID: "my app", Secret: "wrong"}
		f.fails(f.signIn(f.session()), "check them")
		f.client.Secret = "s3:cr+et"
		s := f.signedIn()
		f.equal("in a header", f.stored().Login.Client.Basic, method == methodBasic)
		f.auth.ExpireTokens()
		f.ok(f.call(s))
		f.ok(s.SignOut(t.Context()))
		f.equal("revocations", f.auth.Counts().Revocations, 2)

		f.auth.ChangeIssuer()
		_, err = s.Plan(t.Context())
		f.fails(err, "belongs to")
	}
}

func TestClientIDMetadataDocument(t *testing.T) {
	for supported, registrations := range map[bool]int{true: 0, false: 1} {
		f := newFixture(t)
		f.client = &draft.Client{ID: "https://app.example/client.json"}
		f.auth.AddClient(f.client.ID, "")
		f.auth.Set(func(r *rules) { r.Metadata = map[string]any{"client_id_metadata_document_supported": supported} })
		f.ok(f.call(f.signedIn()))
		f.equal("registrations", f.auth.Counts().Registrations, registrations)
	}
}

func TestEndpointCannotAddScopes(t *testing.T) {
	f := newFixture(t)
	f.auth.Set(func(r *rules) { r.Scopes = nil })
	endpoint := f.auth.Issuer() + "/authorize?tenant=7&scope=admin#"
	f.auth.Set(func(r *rules) { r.Metadata = map[string]any{"authorization_endpoint": endpoint} })
	s, tenant := f.session(), make(chan string, 1)
	f.ok(s.SignIn(t.Context(), f.plan(s), func(page string) error {
		tenant <- queryOf(page).Get("tenant")
		return f.auth.Browse(page)
	}))
	f.equal("tenant", <-tenant, "7")
	f.equal("asked", f.auth.Counts().Asked, list())
}

func TestTokenEndpointCannotLeakTheCode(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the code followed a redirect") })
	for want, endpoint := range map[string]http.HandlerFunc{
		"HTTP 307": http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
		`"invalid_grant: bad code …"`: func(w http.ResponseWriter, r *http.Request) {
			document(map[string]any{"error": "invalid_grant", "error_description": "bad code " + r.FormValue("code")})(w, r)
		},
	} {
		f := newFixture(t)
		f.auth.Set(func(r *rules) { r.Metadata = map[string]any{"token_endpoint": serve(t, endpoint)} })
		f.fails(f.signIn(f.session()), want)
	}
}

func TestSignOut(t *testing.T) {
	f := newFixture(t)
	s, other := f.signedIn(), f.session()
	f.ok(f.call(other))
	tokens := f.stored().Login
	f.ok(s.SignOut(t.Context()))
	f.equal("revocations", f.auth.Counts().Revocations, 2)
	for _, token := range list(tokens.Access, tokens.Refresh) {
		f.equal("still stored", strings.Contains(string(f.store.data), token), false)
	}
	f.equal("granted", f.granted(other), list())
	f.needs(f.call(other), "Sign in to use")
	f.ok(f.signIn(other))
	f.equal("registrations", f.auth.Counts().Registrations, 1)
}

func TestSignOutNeedsNoRevocationAndNoReadableRecord(t *testing.T) {
	f := newFixture(t)
	down := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	f.auth.Set(func(r *rules) { r.Metadata = map[string]any{"revocation_endpoint": down} })
	s := f.signedIn()
	f.ok(s.SignOut(t.Context()))
	f.equal("granted", f.granted(s), list())

	f.store.data = []byte("{damaged")
	f.fails(f.call(s), "Sign out")
	f.ok(s.SignOut(t.Context()))
	f.equal("deleted", f.store.data == nil, true)
}
