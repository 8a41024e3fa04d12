package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"foyer/host/client"
	"foyer/host/consent"
	"foyer/host/files"
)

var errSilent = fmt.Errorf("it did not list its tools within %v, and may be busy with a call", readLimit)

// look reads the offer, connecting first if need be, and answers those who asked.
func (s *Server) look(ctx context.Context, l *link) error {
	s.mu.Lock()
	l.asked++
	asked, failedBefore := l.asked, l.err != nil
	select {
	case <-l.request: // this look answers it
	default:
	}
	s.mu.Unlock()

	var seen *sighting
	var err error
	if l.conn != nil {
		seen, err = s.sight(ctx, l)
		// One failure may be a hiccup, and silence may be a long call. Neither is a reason to end the calls that are running.
		ended := l.conn.Err() != nil || errors.Is(err, client.ErrClosed)
		if err != nil && !needsSignIn(err) && !errors.Is(err, errSilent) && (failedBefore || ended) {
			s.fail(l, err)
		}
	}
	if l.conn == nil {
		if err = s.connect(ctx, l); err == nil {
			seen, err = s.sight(ctx, l)
		}
	}
	if ctx.Err() != nil {
		return err
	}
	s.remember(ctx, l, seen, err)

	s.mu.Lock()
	defer s.mu.Unlock()
	l.answered, l.err = asked, err
	if err == nil && s.link == l {
		s.seen = seen
	}
	s.announce()
	return err
}

func (s *Server) sight(ctx context.Context, l *link) (*sighting, error) {
	limited, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	offer, err := l.conn.Read(limited)
	if err != nil && limited.Err() != nil {
		return nil, errSilent
	}
	if err != nil {
		return nil, err
	}
	return signedIn(ctx, &sighting{offer: l.redactor.offer(offer), name: l.conn.Name()}, l.session)
}

func (s *Server) connect(ctx context.Context, l *link) error {
	s.awaitCard(ctx, s.checkCard(true))
	// A retry can come long after the last check. If the server is now barred, this cancels ctx.
	standing, err := s.Standing(ctx)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	rec := standing.rec
	secrets, err := s.secrets(ctx, rec)
	if err != nil {
		return err
	}

	for name, value := range secrets {
		l.redactor.hide(name, value)
	}
	config := client.Config{
		Launch: files.Guarding(l.launch, s.Store.Dir), Secrets: secrets, Route: rec.Route, Log: s.log, Version: s.Version, Ask: s.Ask,
		OnChange:   func() { poke(l.notice) },
		OnResource: func(string) { s.OnResource(s.ID) },
	}
	if !l.launch.Local() {
		if l.session == nil {
			session, err := s.newSession(ctx, rec, func() { poke(l.notice) })
			if err != nil {
				return err
			}
			s.mu.Lock()
			l.session = session
			s.mu.Unlock()
		}
		guarded := *s.httpClient(rec)
		guarded.Transport = l.session.Transport(tokenWatcher{guarded.Transport, l.redactor})
		config.HTTP = &guarded
	}

	c, err := client.Connect(ctx, config)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l.conn = &connection{Client: c, redactor: l.redactor, opened: time.Now()}
	return nil
}

// remember stores what a look found that is new: route, identity, the state for
// listings, and a line of activity for a change.
func (s *Server) remember(ctx context.Context, l *link, seen *sighting, failure error) {
	rec, err := s.current(ctx)
	if err != nil || !l.serves(rec) {
		return
	}
	route, who, state, noticed := rec.Route, rec.Identity, StateFailed, rec.Noticed
	var d consent.Difference
	switch {
	case needsSignIn(failure):
		state = StateSignIn
	case failure == nil:
		d = s.cacheDiff(rec, seen)
		route, who, state, noticed = l.conn.Route(), seen.identity(), rec.stateWith(d), ""
		if state == StateNeedsReview {
			noticed = d.Fingerprint()
		}
	}
	if route == rec.Route && who == rec.Identity && state == rec.LastState && noticed == rec.Noticed {
		return
	}
	// None of this opens the gate, so the server works even if it cannot be stored.
	_ = s.update(ctx, func(e edit) error {
		if !l.serves(e.record) {
			return nil
		}
		news := noticed != "" && noticed != e.Noticed
		e.Route, e.Identity, e.LastState, e.Noticed = route, who, state, noticed
		if !news {
			return nil
		}
		return e.note("changed", "", describe(e.name, d))
	})
}

func (s *Server) cacheDiff(rec *record, seen *sighting) consent.Difference {
	d := rec.diff(seen)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.diff = cachedDiff{rec, seen, d}
	return d
}
