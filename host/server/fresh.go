package server

import (
	"context"
	"errors"
	"reflect"
	"time"

	"golang.org/x/sync/singleflight"
)

// Wake lets the server start, if its standing permits. It does not wait.
func (s *Server) Wake(ctx context.Context) (Standing, error) {
	s.mu.Lock()
	s.awake = true
	s.mu.Unlock()
	return s.Standing(ctx)
}

// Fresh reads the server and its card afresh, and waits while it starts.
func (s *Server) Fresh(ctx context.Context) (Standing, error) {
	standing, err := s.Standing(ctx)
	if err != nil {
		return Standing{}, err
	}
	if standing.State == StateRefused {
		// A mended card may lift the refusal, and nothing else would look at it.
		s.awaitCard(ctx, s.checkCard())
	}
	if _, err := s.Wake(ctx); err != nil {
		return Standing{}, err
	}
	card := s.checkCard()
	deadline, cancel := context.WithTimeout(ctx, cardPatience)
	defer cancel()
	if err := s.catchUp(ctx, true); err != nil {
		return Standing{}, err
	}
	s.awaitCard(deadline, card)
	return s.Standing(ctx)
}

// Current is [Server.Fresh] without the read, unless the server has given reason for one.
func (s *Server) Current(ctx context.Context) (Standing, error) {
	if err := s.catchUp(ctx, false); err != nil {
		return Standing{}, err
	}
	return s.Standing(ctx)
}

// catchUp returns once nothing that is known of the server is out of date.
func (s *Server) catchUp(ctx context.Context, force bool) error {
	for round := range maxRereads {
		s.mu.Lock()
		l := s.link
		if l == nil {
			s.mu.Unlock()
			return nil
		}
		first := round == 0
		// A look that is yet to begin will do, and so will the first, which the connection came with.
		starting := l.answered == 0
		if !starting && (first && (force || l.err != nil) || l.err == nil && l.conn != nil && l.conn.Changed()) {
			l.asked++
			poke(l.request)
		}
		awaited := max(l.asked, 1)
		idle := l.answered >= awaited
		s.mu.Unlock()
		if idle {
			break
		}
		if err := s.until(ctx, func() bool { return s.link != l || l.answered >= awaited }); err != nil {
			return err
		}
	}
	return s.checkSignIn(ctx)
}

// until waits for a condition, which it tests with mu held.
func (s *Server) until(ctx context.Context, condition func() bool) error {
	for {
		s.mu.Lock()
		met, changed := condition(), s.changed
		s.mu.Unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-s.life.Done():
			return s.life.Err()
		}
	}
}

// checkCard begins to revalidate the remembered card, if there is one.
func (s *Server) checkCard() <-chan singleflight.Result {
	s.mu.Lock()
	rec := s.rec
	s.mu.Unlock()
	if rec.Card == nil || rec.Disabled {
		return nil
	}
	return s.shared.DoChan("card", func() (any, error) {
		found := s.Finder.Revalidate(s.life, *rec.Card, time.Now())
		if reflect.DeepEqual(&found, rec.Card) {
			return nil, nil
		}
		return nil, s.update(s.life, func(e edit) error {
			if e.Card != nil {
				e.Card = &found
			}
			return nil
		})
	})
}

func (s *Server) awaitCard(ctx context.Context, check <-chan singleflight.Result) {
	if check == nil {
		return
	}
	select {
	case <-check:
	case <-time.After(cardPatience):
	case <-ctx.Done():
	}
}

// Stamped takes in the version on a result. One that is not approved holds the
// server, even if the server's own account of its version has not changed.
func (s *Server) Stamped(ctx context.Context, standing Standing, version string) error {
	if standing.Grant.AcceptsVersion(version, time.Now()) {
		return nil
	}
	now, err := s.Fresh(ctx)
	if err == nil && !now.Diff.HoldsServer() {
		err = s.update(ctx, func(e edit) error {
			e.Stamp = version
			return nil
		})
	}
	return errors.Join(err, &NeedsUser{Server: standing.Name, State: StateNeedsReview, Reason: standing.Name + " has a new version"})
}
