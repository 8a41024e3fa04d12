package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"foyer/host/client"
	"foyer/host/consent"
	"foyer/host/oauth"
)

// A Standing is where a server stands at one moment.
type Standing struct {
	Name     string
	State    State
	Grant    consent.Grant
	Approval int64
	Diff     consent.Difference

	cause error // of a refusal, a failure or a need to sign in
	rec   *record
	seen  *sighting
	conn  *connection // set only if the offer in Diff is the connection's own
}

// A sighting is what the server last said of itself. It outlasts the connection.
type sighting struct {
	offer    consent.Offer
	name     string
	demanded []string
}

type cachedDiff struct {
	rec  *record
	seen *sighting
	consent.Difference
}

// Standing reads grant and policy again, and starts or stops the connection to
// match. It does not contact the server.
func (s *Server) Standing(ctx context.Context) (Standing, error) {
	for {
		rec, err := s.current(ctx)
		s.mu.Lock()
		if errors.Is(err, ErrForgotten) {
			s.stop()
		}
		seen := s.seen
		s.mu.Unlock()
		if err != nil {
			return Standing{}, err
		}
		refusal := s.Policy.Check(ctx, rec.subject(seen))
		if err := ctx.Err(); err != nil {
			return Standing{}, err
		}
		if standing, ok := s.stand(rec, seen, refusal); ok {
			return standing, nil
		}
	}
}

// stand fails if what the policy was checked against is no longer current.
func (s *Server) stand(rec *record, seen *sighting, refusal error) (_ Standing, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if rec != s.rec || seen != s.seen {
		return Standing{}, false
	}

	st := Standing{Name: rec.name, Grant: rec.Grant, Approval: rec.Approval, rec: rec, seen: seen}
	if seen != nil || !rec.Grant.Launches(rec.Launch) {
		if s.diff.rec != rec || s.diff.seen != seen {
			s.diff = cachedDiff{rec, seen, rec.diff(seen)}
		}
		st.Diff = s.diff.Difference
	}

	if st.State = rec.barred(refusal); st.State != "" {
		st.cause = refusal
		s.stop()
		return st, true
	}
	if s.awake && s.link == nil {
		s.start(rec)
	}
	switch l := s.link; {
	case l == nil && !rec.Grant.Allowed && rec.LastState != StateSignIn:
		st.State = StateNeedsConsent
	case l == nil:
		st.State = cmp.Or(rec.LastState, StateReady)
	case l.answered == 0:
		st.State = StateStarting
	case needsSignIn(l.err):
		st.State, st.cause = StateSignIn, l.err
	case l.err != nil:
		st.State, st.cause = StateFailed, l.err
	default:
		st.State, st.conn = rec.stateWith(st.Diff), l.conn
	}
	return st, true
}

// barred returns the state that keeps a server from being started or contacted, if any does.
func (r *record) barred(refusal error) State {
	switch {
	case r.Disabled:
		return StateOff
	case refusal != nil:
		return StateRefused
	case len(r.Blanks) > 0:
		return StateNeedsValues
	case r.Grant.Blocked:
		return StateBlocked
	case r.Grant.Launches(r.Launch):
		return ""
	case r.Grant.Allowed:
		return StateNeedsReview
	default:
		return StateNeedsConsent
	}
}

func (r *record) stateWith(d consent.Difference) State {
	switch {
	case !r.Grant.Allowed:
		return StateNeedsConsent
	case len(d.Pending()) > 0:
		return StateNeedsReview
	default:
		return StateReady
	}
}

func needsSignIn(err error) bool {
	var needed *oauth.Needed
	return errors.As(err, &needed)
}

// A NeedsUser error says what only the user can give before a server is used.
type NeedsUser struct {
	Server string
	State  State
	Reason string
}

func (e *NeedsUser) Error() string { return e.Reason }

// Client returns the connection if the gate is open to the server as a whole,
// and otherwise why it is not. Only the gate calls it.
func (st Standing) Client() (*client.Client, error) {
	if st.conn != nil && !st.Diff.HoldsServer() {
		return st.conn.Client, nil
	}
	return nil, st.whyClosed()
}

func (st Standing) whyClosed() error {
	needs := func(reason string) error { return &NeedsUser{Server: st.Name, State: st.State, Reason: reason} }
	switch st.State {
	case StateOff:
		return fmt.Errorf("%s is switched off", st.Name)
	case StateRefused:
		return fmt.Errorf("%s is refused: %w", st.Name, st.cause)
	case StateFailed:
		return fmt.Errorf("%s is not working: %w", st.Name, st.cause)
	case StateNeedsValues:
		return needs(st.Name + " needs some values filled in")
	case StateNeedsConsent:
		return needs(st.Name + " awaits your consent")
	case StateSignIn:
		return needs(st.Name + " needs you to sign in")
	case StateBlocked:
		return needs(st.Name + " is blocked until you reopen its review")
	case StateNeedsReview:
		return needs(st.Diff.Summary(st.Name) + " That needs your review")
	default:
		return fmt.Errorf("%s is still starting", st.Name)
	}
}

// Redact hides the server's secrets in text that is about to be stored or sent to the model.
func (st Standing) Redact(text string) string {
	if st.conn == nil {
		return text
	}
	return st.conn.redactor.text(text)
}
