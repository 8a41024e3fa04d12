// Package server is the life cycle of each server: what is stored of it, its one
// connection, and where it stands against the user's grant.
package server

import (
	"context"
	"sync"

	"golang.org/x/sync/singleflight"

	"foyer/host/ask"
	"foyer/host/card"
	"foyer/host/process"
	"foyer/host/trust"
	"foyer/host/web"
	"foyer/store"
	"foyer/store/vault"
)

// Services are what all servers share.
type Services struct {
	Store   *store.Store
	Vault   *vault.Vault
	Web     *web.Client
	Policy  *trust.Guard
	Finder  card.Finder
	Asker   ask.Asker
	OpenURL func(url string) error
	// Version is Foyer's own.
	Version string

	// These tell a window to draw again. They must not block.
	OnState    func()
	OnActivity func()
	OnResource func(serverID int64)
}

// A Server is one server. It is started only once something has woken it, and
// only while its [Standing] permits.
type Server struct {
	ID int64

	*Services
	life    context.Context
	workers *sync.WaitGroup
	log     *process.Log
	shared  singleflight.Group

	mu      sync.Mutex
	rec     *record
	awake   bool
	link    *link           // nil while stopped
	stopped <-chan struct{} // closed once the last link has ended
	seen    *sighting
	diff    cachedDiff
	changed chan struct{}
	// cancelSignIn abandons the sign-in under way.
	cancelSignIn context.CancelFunc
	// signInFailure is why the last sign-in did not succeed.
	signInFailure error
}

// Changed returns a channel that is closed at the next change of the server's standing.
func (s *Server) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// announce must be called with mu held.
func (s *Server) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
	s.OnState()
}

// Ask puts a question about this server to the user.
func (s *Server) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	rec, err := s.current(ctx)
	if err != nil {
		return ask.Answer{}, err
	}
	q.ServerID, q.Server = s.ID, rec.name
	answer, err := s.Asker.Ask(ctx, q)
	if err == nil && q.Kind == ask.KindLink && answer.Choice == ask.ChoiceAccept {
		err = s.OpenURL(q.Link.URL)
	}
	return answer, err
}
