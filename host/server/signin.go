package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foyer/host/ask"
	"foyer/host/draft"
	"foyer/host/oauth"
)

// tokens keeps a server's sign-in in the vault.
type tokens struct{ *Server }

func (t tokens) Load(ctx context.Context) ([]byte, error) {
	return unlessLost(t.Vault.Get(ctx, vaultName(t.ID, vaultSignIn)))
}

func (t tokens) Save(ctx context.Context, data []byte) error {
	// A refresh that ends after Forget must leave nothing behind.
	if _, err := t.current(ctx); err != nil {
		return err
	}
	return t.Vault.Set(ctx, vaultName(t.ID, vaultSignIn), data)
}

func (t tokens) Lock(ctx context.Context) (func(), error) {
	return t.Store.Lock(ctx, fmt.Sprintf("sign-in-%d", t.ID))
}

func (s *Server) newSession(ctx context.Context, rec *record, onChange func()) (*oauth.Session, error) {
	client, err := unseal[*draft.Client](ctx, s, vaultClient)
	if err != nil {
		return nil, err
	}
	return oauth.New(oauth.Config{
		Resource: rec.Grant.Offer.Launch.URL, HTTP: s.httpClient(rec), Store: tokens{s}, Client: client, OnChange: onChange,
	}), nil
}

// signedIn returns the sighting with the token's present issuer and scopes: the same one, if they have not moved.
func signedIn(ctx context.Context, seen *sighting, session *oauth.Session) (*sighting, error) {
	if session == nil {
		return seen, nil
	}
	issuer, scopes, err := session.Granted(ctx)
	if err != nil {
		return nil, err
	}
	demanded := session.Demanded(ctx)
	if issuer == seen.offer.Issuer && slices.Equal(scopes, seen.offer.Scopes) && slices.Equal(demanded, seen.demanded) {
		return seen, nil
	}
	next := *seen
	next.offer.Issuer, next.offer.Scopes, next.demanded = issuer, scopes, demanded
	return &next, nil
}

// checkSignIn sees a token that a refresh, in any process, has widened since the last look.
func (s *Server) checkSignIn(ctx context.Context) error {
	for {
		s.mu.Lock()
		l, seen := s.link, s.seen
		if l == nil || l.session == nil || seen == nil {
			s.mu.Unlock()
			return nil
		}
		session := l.session
		s.mu.Unlock()

		next, err := signedIn(ctx, seen, session)
		if err != nil || next == seen {
			return err
		}
		s.mu.Lock()
		if s.seen == seen {
			s.seen = next
			s.announce()
		}
		s.mu.Unlock()
	}
}

// SignIn shows the issuer and the scopes, and if the user agrees, opens the
// browser and waits. Callers at the same time share one question.
func (s *Server) SignIn(ctx context.Context) error {
	outcome := s.shared.DoChan("sign-in", func() (any, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		s.mu.Lock()
		s.cancelSignIn = cancel
		s.mu.Unlock()

		err := s.signIn(ctx)
		if errors.Is(err, context.Canceled) {
			err = errors.New("the sign-in was cancelled")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.signInFailure = err
		s.announce()
		return nil, err
	})
	select {
	case result := <-outcome:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Server) signIn(ctx context.Context) error {
	if _, err := s.Wake(ctx); err != nil {
		return err
	}
	standing, err := s.Current(ctx)
	if err != nil {
		return err
	}
	if standing.rec.Launch.Local() {
		return fmt.Errorf("%s runs on this computer, and has no sign-in", standing.Name)
	}
	var session *oauth.Session
	s.mu.Lock()
	if s.link != nil {
		session = s.link.session
	}
	s.mu.Unlock()
	if session == nil {
		return standing.whyClosed()
	}

	plan, err := session.Plan(ctx)
	if err != nil {
		return err
	}
	if standing.Grant.Allowed {
		// The token may have come back wider than the user ever agreed to.
		plan.Question.Granted = slices.DeleteFunc(slices.Clone(plan.Question.Granted), func(scope string) bool {
			return !slices.Contains(standing.Grant.Offer.Scopes, scope)
		})
	}
	scopes := strings.Join(plan.Question.Scopes, " ")
	answer, err := s.Ask(ctx, ask.Question{Kind: ask.KindSignIn, SignIn: &plan.Question})
	switch {
	case errors.Is(err, ask.ErrUnanswered):
		return &NeedsUser{Server: standing.Name, State: StateSignIn, Reason: strings.TrimSuffix(
			fmt.Sprintf("%s needs you to sign in at %s, for: %s", standing.Name, plan.Question.Issuer, scopes), ", for: ")}
	case err != nil:
		return err
	case answer.Choice != ask.ChoiceAccept:
		return &NeedsUser{Server: standing.Name, State: StateSignIn, Reason: "you declined to sign in to " + standing.Name}
	}

	// Recorded first, so that the token never exists without the agreement to it.
	err = s.update(ctx, func(e edit) error {
		if e.Grant.Allowed {
			grant := e.Grant.WithSignIn(plan.Question.Issuer, plan.Question.Scopes)
			if err := e.grant(grant, grant.Fingerprint()); err != nil {
				return err
			}
		}
		return e.note("approved", "sign-in at "+plan.Question.Issuer, scopes)
	})
	if err != nil {
		return err
	}
	if err := session.SignIn(ctx, plan, s.OpenURL); err != nil {
		return err
	}
	// As an edit, so that other processes notice.
	if err := s.update(ctx, func(e edit) error { return e.note("signed-in", plan.Question.Issuer, scopes) }); err != nil {
		return err
	}
	_, err = s.Fresh(ctx)
	return err
}

// CancelSignIn abandons the sign-in under way, if there is one.
func (s *Server) CancelSignIn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancelSignIn != nil {
		s.cancelSignIn()
	}
}

// SignOut deletes the tokens, and revokes them where the server supports it.
func (s *Server) SignOut(ctx context.Context) error {
	if err := s.revoke(ctx); err != nil {
		return err
	}
	return s.update(ctx, func(e edit) error {
		e.reconnect()
		e.LastState = StateSignIn
		return e.note("signed-out", "", "")
	})
}

func (s *Server) revoke(ctx context.Context) error {
	s.CancelSignIn()
	rec, err := s.current(ctx)
	if err != nil || rec.Grant.Offer.Launch.Local() {
		return err
	}
	session, err := s.newSession(ctx, rec, func() {})
	if err != nil {
		return err
	}
	return session.SignOut(ctx)
}
