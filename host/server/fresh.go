package server

import (
	"context"
	"errors"
	"time"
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
		// A card, or a mended one, may lift the refusal.
		s.awaitCard(ctx, s.checkCard(true))
	}
	if _, err := s.Wake(ctx); err != nil {
		return Standing{}, err
	}
	card := s.checkCard(false)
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
