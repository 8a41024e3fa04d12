package host

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"foyer/host/card"
	"foyer/host/consent"
	"foyer/host/draft"
	"foyer/host/files"
	"foyer/host/pin"
	"foyer/host/server"
)

// Inspect fetches the public discovery documents of an address, and nothing else.
func (h *Host) Inspect(ctx context.Context, address string) ([]card.Card, error) {
	found, err := h.finder.Discover(ctx, address)
	cards := make([]card.Card, len(found))
	for i, f := range found {
		cards[i] = f.Card
	}
	return cards, err
}

// Discover returns the servers offered at an address. An endpoint that no card
// names is still a candidate, though an unidentified one.
func (h *Host) Discover(ctx context.Context, address string) ([]Candidate, error) {
	address, err := card.Normalize(address)
	if err != nil {
		return nil, err
	}
	typed, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("that is not a web address")
	}
	mayBeEndpoint := typed.Path != "" && typed.Path != "/"
	found, err := h.finder.Discover(ctx, address)
	if err != nil && (!mayBeEndpoint || !errors.Is(err, card.ErrOutOfReach)) {
		return nil, err
	}

	var candidates []Candidate
	named := false
	for _, f := range found {
		if len(f.Card.Endpoints) == 0 {
			continue
		}
		endpoint := 0
		for i, e := range f.Card.Endpoints {
			if e.URL == address {
				endpoint, named = i, true
			}
		}
		named = named || f.URL == address
		candidates = append(candidates, h.candidate(ctx, f, endpoint))
	}
	if len(candidates) == 0 || !named && mayBeEndpoint {
		plain := draft.Protect(draft.Draft{Name: typed.Hostname(), Launch: consent.Launch{URL: address}})
		plain.CardID = h.keep(server.Origin{Typed: plain.Launch.URL})
		candidates = append(candidates, Candidate{Draft: plain})
	}
	return candidates, nil
}

func (h *Host) candidate(ctx context.Context, found card.Found, endpoint int) Candidate {
	shown := found.Card
	c := Candidate{Card: &shown, Draft: shown.Draft(endpoint)}
	shown.Signature = found.SignatureFor(c.Draft.Launch.URL)
	if err := h.Policy.Check(ctx, found.Subject(c.Draft.Launch.URL)); err != nil {
		c.Refusal = err.Error()
	}
	c.Draft.CardID = h.keep(server.Origin{Typed: found.From, Card: &found})
	return c
}

// keep holds what discovery found on this side of the window, so that nothing else can say who signed a card.
func (h *Host) keep(origin server.Origin) (cardID string) {
	cardID = rand.Text()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.origins[cardID] = origin
	return cardID
}

func (h *Host) origin(d draft.Draft) server.Origin {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.origins[d.CardID]
}

// Files returns the built-in Files server for a folder.
func (h *Host) Files(folder string) (draft.Draft, error) {
	launch, err := files.Launch(draft.ExpandHome(strings.TrimSpace(folder)), h.store.Dir)
	return draft.Draft{Name: "Files in " + filepath.Base(launch.Dir), Launch: launch}, err
}

// Propose prepares the first agreement. It starts and stores nothing.
func (h *Host) Propose(ctx context.Context, d draft.Draft) (Proposal, error) {
	if d.CardID == "" && !d.Launch.Local() { // an address from a config
		d.CardID = h.keep(h.Servers.Identify(ctx, d))
	}
	proposed, review, err := h.Servers.Propose(ctx, d, h.origin(d))
	given, fetches := pin.Of(d.Launch)
	locked, _ := pin.Of(proposed.Launch)
	return Proposal{Draft: proposed, Review: review, Lockable: fetches && given.Version == "", Locked: locked.Version != ""}, err
}

// Add stores a server. With its proposal's fingerprint, that is also the first
// agreement, and the server starts.
func (h *Host) Add(ctx context.Context, d draft.Draft, fingerprint string) (*server.Server, error) {
	s, err := h.Servers.Add(ctx, d, h.origin(d), fingerprint)
	if err == nil && fingerprint != "" {
		_, err = s.Wake(ctx)
	}
	return s, err
}
