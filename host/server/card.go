package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"time"

	"golang.org/x/sync/singleflight"

	"foyer/host/card"
	"foyer/host/draft"
)

// An Origin is what discovery found of a remote server. It is zero until that has happened.
type Origin struct {
	// Typed is the address that the user gave, which decides where requests may go.
	Typed string      `json:"typed,omitempty"`
	Card  *card.Found `json:"card,omitempty"`
}

func (s *Services) httpClient(rec *record) *http.Client {
	return s.Web.From(cmp.Or(rec.Typed, rec.Launch.URL))
}

// Identify looks for the card of a remote draft that did not come from discovery.
func (set *Set) Identify(ctx context.Context, d draft.Draft) Origin {
	d, err := complete(d) // takes any secret out of the address
	if err != nil {
		return Origin{}
	}
	return set.services.identify(ctx, d.Launch.URL)
}

func (s *Services) identify(ctx context.Context, endpoint string) Origin {
	cards, err := s.Finder.Discover(ctx, endpoint)
	if _, missed := errors.AsType[card.Missed](err); err != nil && !missed {
		return Origin{} // the site is down, so the next connection looks again
	}
	for _, found := range cards {
		if found.Card.Lists(endpoint) {
			return Origin{Typed: found.From, Card: &found}
		}
	}
	return Origin{Typed: endpoint}
}

// checkCard begins to revalidate the remembered card, if there is one. With discover,
// it instead looks for one if that has never been done, as for an imported or edited address.
func (s *Server) checkCard(discover bool) <-chan singleflight.Result {
	s.mu.Lock()
	rec, stopped := s.rec, s.link == nil
	s.mu.Unlock()
	if discover = discover && rec.Typed == "" && !rec.Launch.Local(); rec.Disabled || rec.Card == nil && !discover {
		return nil
	}
	return s.shared.DoChan("card", func() (any, error) {
		origin := rec.Origin
		if discover {
			origin = s.identify(s.life, rec.Launch.URL)
		} else {
			origin.Card = new(s.Finder.Revalidate(s.life, *rec.Card, time.Now()))
		}
		if reflect.DeepEqual(origin, rec.Origin) {
			return nil, nil
		}
		return nil, s.update(s.life, func(e edit) error {
			if e.Launch.URL != rec.Launch.URL {
				return nil
			}
			if stopped && e.Card != nil && origin.Card != nil && origin.Card.SHA256 != e.Card.SHA256 {
				e.reconnect() // a new card may mean that a revoked server has been replaced
			}
			e.Origin = origin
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
