package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"foyer/host/web"
	"foyer/host/web/webtest"
)

// The user typed an intranet address, which must not lend its reach to the public sites that it names.
func TestPublicSitesCannotSteerASignInToTheIntranet(t *testing.T) {
	const typed, public, inside = "https://wiki.corp.example", "https://a.example", "https://login.corp.example"
	var issuer atomic.Value
	var reached atomic.Int32
	n := webtest.New(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := "https://" + r.Host
		w.Header().Set("Content-Type", "application/json")
		switch {
		case site == inside:
			reached.Add(1)
		case strings.Contains(r.URL.Path, "protected-resource"):
			fmt.Fprintf(w, `{"resource": %q, "authorization_servers": [%q]}`, site, issuer.Load())
		case strings.Contains(r.URL.Path, "authorization-server"):
			fmt.Fprintf(w, `{"issuer": %[1]q, "authorization_endpoint": %[1]q, "token_endpoint": %[2]q, "registration_endpoint": %[2]q,
				"code_challenge_methods_supported": ["S256"]}`, site, inside)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}), "a.example", "wiki.corp.example", "login.corp.example")
	n.Point("wiki.corp.example", webtest.Private)
	n.Point("login.corp.example", webtest.Private)
	f := &fixture{T: t, store: &memoryStore{}}
	restarted := func(resource string) *Session {
		return New(Config{Resource: resource, HTTP: web.New(n.Options).From(typed), Store: f.store})
	}

	issuer.Store(inside)
	_, err := restarted(public).Plan(t.Context())
	f.fails(err, "private network")

	issuer.Store(public)
	s := restarted(typed)
	f.fails(s.SignIn(t.Context(), f.plan(s), func(string) error { return errors.New("opened") }), "private network")

	stored := login{Issuer: public, TokenURL: inside, RevokeURL: inside, Access: "a", Refresh: "r"}
	f.ok(s.save(t.Context(), record{Resource: typed, Login: stored}))
	_, err = restarted(typed).renew(t.Context(), stored)
	f.fails(err, "private network")
	f.ok(restarted(typed).SignOut(t.Context()))
	f.equal("requests to the intranet", reached.Load(), int32(0))
}
