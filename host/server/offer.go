package server

import (
	"cmp"
	"slices"
	"time"

	"foyer/host/card"
	"foyer/host/consent"
	"foyer/host/trust"
)

// diff joins what the server said to what its card says, and compares that with the grant.
func (r *record) diff(seen *sighting) consent.Difference {
	now := time.Now()
	var offer consent.Offer
	if seen != nil {
		offer = seen.offer
	}
	offer.Launch = r.Launch
	if r.Stamp != "" && r.Grant.AcceptsVersion(offer.Version, now) {
		offer.Version = r.Stamp
	}
	if r.Card != nil {
		c := r.Card.Card
		offer.CardVersion, offer.CardScopes = c.Version, c.Scopes
		offer.CardEndpoint = endpointOf(c, cmp.Or(r.Grant.Offer.CardEndpoint, r.Launch.URL))
		if signature := r.Card.SignatureFor(r.Launch.URL); signature.Status == trust.StatusVerified {
			offer.Signer = signature.Signer
		}
	}
	return consent.Diff(r.Grant, offer, now)
}

// endpointOf returns the known endpoint while the card lists it, and otherwise the card's first.
func endpointOf(c card.Card, known string) string {
	switch {
	case c.Lists(known):
		return known
	case len(c.Endpoints) > 0:
		return c.Endpoints[0].URL
	default:
		return ""
	}
}

func (r *record) subject(seen *sighting) trust.Subject {
	subject := trust.Subject{Local: r.Launch.Local()}
	if r.Card != nil {
		subject = r.Card.Subject(r.Launch.URL)
	}
	claimed := r.Identity
	if seen != nil {
		claimed = seen.identity()
	}
	subject.Names = append(slices.Clip(subject.Names), claimed.Name)
	subject.Versions = append(slices.Clip(subject.Versions), claimed.Version)
	return subject
}
