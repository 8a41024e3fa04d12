package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"foyer/host/ask"
	"foyer/host/card"
	"foyer/host/checkup"
	"foyer/host/consent"
	"foyer/host/draft"
	"foyer/host/web"
)

// ErrMoved is returned for a decision about an offer that has changed since it was shown.
var ErrMoved = errors.New("the server has changed since that review, so look at it again")

// Review reads the live offer. For a launch that is not agreed to, it starts nothing.
func (s *Server) Review(ctx context.Context) (ask.Review, error) {
	lockWarnings, err := s.lockVersion(ctx)
	if err != nil {
		return ask.Review{}, err
	}
	standing, err := s.reviewable(ctx)
	if err != nil {
		return ask.Review{}, err
	}
	review := standing.Review()
	review.Warnings = append(review.Warnings, lockWarnings...)
	if launch := standing.rec.Launch; review.Stage == ask.StageAllow && web.Loopback(launch.URL) {
		review.Warnings = append(review.Warnings, checkup.Run(ctx, s.httpClient(standing.rec), launch.URL)...)
	}
	return review, nil
}

// reviewable returns a standing whose Diff is of the present launch or offer.
func (s *Server) reviewable(ctx context.Context) (Standing, error) {
	standing, err := s.Standing(ctx)
	if err == nil && (standing.State == StateRefused || !standing.Diff.Has(consent.KindLaunch)) {
		standing, err = s.Fresh(ctx)
	}
	if err != nil || standing.conn != nil {
		return standing, err
	}
	switch standing.State {
	case StateNeedsConsent, StateNeedsReview, StateOff:
		if standing.Diff.Has(consent.KindLaunch) {
			return standing, nil
		}
	}
	return standing, standing.whyClosed()
}

// Review returns what the user would be shown of this standing.
func (st Standing) Review() ask.Review { return st.rec.review(st.Diff, st.seen) }

func (r *record) review(d consent.Difference, seen *sighting) ask.Review {
	review := ask.Review{
		Stage: ask.StageChange, Summary: d.Summary(r.name), Fingerprint: d.Fingerprint(),
		Changes: d.Changes, Pending: len(d.Pending()) > 0,
		Launch: r.Launch, Target: draft.CommandLine(r.Launch), Card: r.card(),
	}
	if !r.Grant.Allowed {
		review.Warnings = append(review.Warnings, r.Warnings...)
	}
	switch {
	case d.Has(consent.KindLaunch):
		review.Stage, review.Warnings = ask.StageConnect, append(draft.Risks(r.Launch), review.Warnings...)
		if !r.Launch.Local() && r.Card == nil { // a card brings its own
			review.Warnings = append(review.Warnings, card.AddressWarnings(r.Launch.URL)...)
		}
		return review
	case d.Has(consent.KindServer):
		review.Stage = ask.StageAllow
	}
	if r.Card != nil && seen != nil && review.Pending {
		review.Warnings = append(review.Warnings, r.Card.Card.Contradictions(seen.offer)...)
	}
	return review
}

// card returns the card with its signature as it bears on the URL that we connect to.
func (r *record) card() *card.Card {
	if r.Card == nil {
		return nil
	}
	c := r.Card.Card
	c.Signature = r.Card.SignatureFor(r.Launch.URL)
	return &c
}

// Decide answers a review. An approval names its fingerprint, and may fail with [ErrMoved].
func (s *Server) Decide(ctx context.Context, fingerprint string, choice ask.Choice) error {
	standing, err := s.Standing(ctx)
	// The other answers grant nothing, so they stand even if the server has since moved or gone down.
	if err == nil && (choice == ask.ChoiceApprove || standing.seen == nil) {
		standing, err = s.reviewable(ctx)
	}
	if err != nil {
		return err
	}
	return s.update(ctx, func(e edit) error {
		if e.Epoch != standing.rec.Epoch || !e.Launch.Equal(standing.rec.Launch) {
			return ErrMoved
		}
		return e.decide(standing.seen, fingerprint, choice)
	})
}

// decide compares within the transaction, so that no other decision can come between.
func (e edit) decide(seen *sighting, fingerprint string, choice ask.Choice) error {
	d := e.diff(seen)
	if choice == ask.ChoiceApprove && d.Fingerprint() != fingerprint {
		return ErrMoved
	}
	if len(d.Pending()) == 0 {
		return nil
	}

	var kind string
	switch choice {
	case ask.ChoiceApprove:
		kind, e.Stamp = "approved", ""
		if err := e.grant(e.Grant.Approve(d, time.Now()), fingerprint); err != nil {
			return err
		}
	case ask.ChoiceBlock:
		kind, e.Grant = "blocked", e.Grant.Block(d)
	case ask.ChoiceKeepWording:
		kind, e.Grant = "kept-wording", e.Grant.KeepWording(d)
	default:
		return fmt.Errorf("%q does not answer a review", choice)
	}
	if e.LastState = ""; !d.Has(consent.KindLaunch) {
		e.LastState = e.stateWith(e.diff(seen))
	}
	return e.note(kind, "", describe(e.name, d))
}

// Reopen makes whatever was kept blocked await a decision again.
func (s *Server) Reopen(ctx context.Context) error {
	return s.update(ctx, func(e edit) error {
		if !e.Grant.Blocked && len(e.Grant.BlockedItems) == 0 {
			return nil
		}
		e.Grant = e.Grant.Reopen()
		return e.note("reopened", "", "")
	})
}

// describe puts the pending changes in words for the activity record.
func describe(name string, d consent.Difference) string {
	var text strings.Builder
	text.WriteString(d.Summary(name))
	for _, change := range d.Pending() {
		switch change.Kind {
		case consent.KindServer:
		case consent.KindLaunch:
			fmt.Fprintf(&text, "\n%s", change.After)
		case consent.KindTool, consent.KindPrompt, consent.KindScope, consent.KindCapability:
			fmt.Fprintf(&text, "\n%s: %s", change.Kind, change.Subject)
		default:
			fmt.Fprintf(&text, "\n%s: %s", change.Kind, change.After)
		}
	}
	return text.String()
}
