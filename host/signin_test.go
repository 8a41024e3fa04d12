package host_test

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"foyer/host/ask"
	"foyer/host/consent"
	"foyer/host/draft"
	"foyer/host/gate"
	"foyer/host/hosttest"
	"foyer/host/server"
)

// signedIn has the approved server "notes", signed in with the scopes "read" and "list".
type signedIn struct {
	*fixture
	auth   *hosttest.Auth
	remote *hosttest.Server
}

func newSignedIn(t *testing.T) signedIn {
	f := signedIn{auth: hosttest.NewAuth(t), remote: hosttest.NewServer(t, hosttest.ServerOptions{}, notes("1", tool("find", "Finds notes.")))}
	f.auth.Set(func(r *hosttest.AuthRules) { r.Scopes = []string{"list", "read"} })
	site := httptest.NewServer(f.auth.Protect(f.remote.Handler()))
	t.Cleanup(site.Close)
	f.fixture = newFixture(t)
	f.openURL = f.auth.Browse
	f.restart()

	s := f.connect(draft.Draft{Name: "notes", Launch: consent.Launch{URL: site.URL + "/mcp"}})
	f.answer(ask.KindSignIn, ask.ChoiceAccept)
	f.must(s.SignIn(f.ctx))
	f.approve(s)
	f.script(nil)
	return f
}

// wantOffered runs a turn in which the user is asked nothing.
func (f signedIn) wantOffered(offered bool) {
	f.t.Helper()
	f.script(nil)
	f.turn("hello")
	if asked := f.questions(); len(asked) > 0 || strings.Contains(f.lastRequest(), "Finds notes.") != offered {
		f.t.Fatalf("asked %+v, and sent %s", asked, f.lastRequest())
	}
}

// wantHeld runs a turn, which must stop at a review of one change.
func (f signedIn) wantHeld(kind consent.Kind, after string) {
	f.t.Helper()
	f.script(nil)
	before := len(f.model.Requests())
	f.turn("hello")
	asked, requests := f.questions(), len(f.model.Requests())-before
	if requests > 0 || len(asked) != 1 || asked[0].Review == nil {
		f.t.Fatalf("the model got %d requests, and the user was asked %+v", requests, asked)
	}
	if changes := asked[0].Review.Changes; len(changes) != 1 || changes[0].Kind != kind || changes[0].After != after {
		f.t.Fatalf("the changes are %+v", changes)
	}
}

func (f signedIn) wantSignInNeeded(reason string) {
	f.t.Helper()
	page, err := f.named("notes").Page(f.ctx)
	f.must(err)
	if page.View.State != server.StateSignIn || !strings.Contains(page.View.Detail, reason) {
		f.t.Fatalf("it is %s: %s", page.View.State, page.View.Detail)
	}
}

func TestASignInSurvivesARestartAndARefresh(t *testing.T) {
	f := newSignedIn(t)
	f.restart()
	f.auth.ExpireTokens()
	f.wantOffered(true)
	if counts := f.auth.Counts(); counts.Visits != 1 || counts.Refreshes != 1 {
		t.Errorf("got %+v", counts)
	}
}

func TestATokenWidenedAtRefreshHoldsTheServer(t *testing.T) {
	f := newSignedIn(t)
	f.auth.Set(func(r *hosttest.AuthRules) { r.ExtraAtRefresh = []string{"admin"} })
	f.auth.ExpireTokens()
	f.wantHeld(consent.KindScope, "admin")
	f.restart()
	f.wantHeld(consent.KindScope, "admin")
	f.approve(f.named("notes"))
	f.wantOffered(true)
}

func TestATokenWiderThanWasAskedForHoldsTheServer(t *testing.T) {
	f := newSignedIn(t)
	f.auth.Set(func(r *hosttest.AuthRules) { r.Extra = []string{"admin"} })
	f.answer(ask.KindSignIn, ask.ChoiceAccept)
	f.must(f.named("notes").SignIn(f.ctx))
	f.wantHeld(consent.KindScope, "admin")
}

func TestATokenWidenedDuringACallStopsTheTurn(t *testing.T) {
	f := newSignedIn(t)
	f.must(f.named("notes").SetRule(f.ctx, consent.RuleAllow, "find"))
	f.model.Script(func(r hosttest.Request) hosttest.Reply {
		f.auth.Set(func(r *hosttest.AuthRules) { r.ExtraAtRefresh = []string{"admin"} })
		f.auth.ExpireTokens()
		return hosttest.Reply{Calls: []hosttest.ToolCall{{Name: r.ToolName("find"), Arguments: "{}"}}}
	})
	f.turn("hello")
	if requests, state := len(f.model.Requests()), f.state("notes"); requests != 1 || state != server.StateNeedsReview {
		t.Errorf("the model got %d requests, and the server is %s", requests, state)
	}
}

func TestFewerScopesNeverPrompt(t *testing.T) {
	f := newSignedIn(t)
	f.auth.Set(func(r *hosttest.AuthRules) { r.Scopes, r.Withheld = []string{"read"}, []string{"list"} })
	f.auth.ExpireTokens()
	f.wantOffered(true)
	page, err := f.named("notes").Page(f.ctx)
	if err != nil || !slices.Equal(page.Scopes, []string{"read"}) {
		t.Fatalf("got %v, %v", page.Scopes, err)
	}

	// Nor does the return of one that was approved.
	f.auth.Set(func(r *hosttest.AuthRules) { r.Withheld, r.ExtraAtRefresh = nil, []string{"list"} })
	f.auth.ExpireTokens()
	f.wantOffered(true)
}

func TestANewIssuerIsKeptFromTheModelUntilAgreedTo(t *testing.T) {
	f := newSignedIn(t)
	old := f.auth.Issuer()
	f.auth.ChangeIssuer()
	f.wantOffered(false)

	if err := f.named("notes").SignIn(f.ctx); err == nil {
		t.Fatal("it signed in unanswered")
	}
	if q := f.questions()[0].SignIn; q.PreviousIssuer != old || q.Issuer != f.auth.Issuer() || f.auth.Counts().Visits != 1 {
		t.Fatalf("asked %+v, with %+v", q, f.auth.Counts())
	}
	f.answer(ask.KindSignIn, ask.ChoiceAccept)
	f.must(f.named("notes").SignIn(f.ctx))
	f.wantHeld(consent.KindIssuer, f.auth.Issuer())
	f.approve(f.named("notes"))
	f.wantOffered(true)
}

func TestADemandForScopeAsksBeforeTheBrowserOpens(t *testing.T) {
	f := newSignedIn(t)
	f.auth.Set(func(r *hosttest.AuthRules) { r.CallScopes = []string{"write"} })
	f.answer(ask.KindSignIn, ask.ChoiceDecline)
	_, err := gate.Call(f.ctx, f.named("notes"), "find", "{}", noProgress)
	if _, needsUser := errors.AsType[*server.NeedsUser](err); !needsUser || f.auth.Counts().Visits != 1 {
		t.Fatalf("got %v, with %+v", err, f.auth.Counts())
	}
	if q := f.questions()[0].SignIn; fmt.Sprint(q.Granted, q.Scopes) != "[list read] [list read write]" {
		t.Errorf("asked %+v", q)
	}
	f.wantOffered(true)

	f.answer(ask.KindSignIn, ask.ChoiceAccept)
	_, err = gate.Call(f.ctx, f.named("notes"), "find", "{}", noProgress)
	if err != nil || len(f.remote.Calls()) != 1 {
		t.Fatalf("got %v, with %d calls", err, len(f.remote.Calls()))
	}
	f.wantOffered(true)
}

func TestASignInThatDoesNotSucceedSaysWhyAndLosesNothing(t *testing.T) {
	f := newSignedIn(t)
	f.auth.EndSignIns()
	fail := func(choice ask.Choice, reason string) {
		t.Helper()
		f.wantOffered(false)
		f.answer(ask.KindSignIn, choice)
		if err := f.named("notes").SignIn(f.ctx); err == nil {
			t.Fatal("it signed in")
		}
		f.wantSignInNeeded(reason)
	}
	fail(ask.ChoiceDecline, "you declined")
	f.auth.Set(func(r *hosttest.AuthRules) { r.Deny = true })
	fail(ask.ChoiceAccept, "access_denied")
	f.auth.Set(func(r *hosttest.AuthRules) { r.Deny, r.Unavailable = false, true })
	fail(ask.ChoiceAccept, "503")
	f.auth.Set(func(r *hosttest.AuthRules) { r.Unavailable = false })

	f.openURL = func(string) error { f.named("notes").CancelSignIn(); return nil }
	f.restart()
	fail(ask.ChoiceAccept, "cancelled")

	f.openURL = f.auth.Browse
	f.restart()
	f.must(f.named("notes").SignIn(f.ctx))
	f.wantOffered(true)
}

func TestTwoHostsRefreshOnce(t *testing.T) {
	f := newSignedIn(t)
	servers := []*server.Server{f.named("notes"), f.beside(t).named("notes")}
	for round := range 5 {
		var group sync.WaitGroup
		for _, s := range slices.Repeat(servers, 3) {
			group.Go(func() {
				if _, err := gate.Call(f.ctx, s, "find", "{}", noProgress); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if refreshes := f.auth.Counts().Refreshes; refreshes != round {
			t.Fatalf("%d refreshes for %d expiries", refreshes, round)
		}
		f.auth.ExpireTokens()
	}
}

func TestSignOutAndForgetRevokeAndDelete(t *testing.T) {
	f := newSignedIn(t)
	other := signedIn{f.beside(t), f.auth, f.remote}
	other.wantOffered(true)
	f.must(f.named("notes").SignOut(f.ctx))
	if revoked := f.auth.Counts().Revocations; revoked != 2 {
		t.Errorf("signing out revoked %d tokens", revoked)
	}
	other.wantOffered(false)
	other.wantSignInNeeded("")

	f.answer(ask.KindSignIn, ask.ChoiceAccept)
	f.must(f.named("notes").SignIn(f.ctx))
	other.wantOffered(true)
	f.must(f.named("notes").Forget(f.ctx))
	if revoked, kept := f.auth.Counts().Revocations, f.scalar("SELECT count(*) FROM secrets"); revoked != 4 || kept != "0" {
		t.Errorf("%d tokens were revoked, and %s secrets kept", revoked, kept)
	}
}
