package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"foyer/host/process"
)

// A Set keeps the one Server for each stored server.
type Set struct {
	services *Services
	life     context.Context
	end      context.CancelFunc
	workers  sync.WaitGroup

	mu      sync.Mutex
	servers map[int64]*Server
}

// NewSet starts nothing.
func NewSet(services *Services) *Set {
	set := &Set{services: services, servers: map[int64]*Server{}}
	set.life, set.end = context.WithCancel(context.Background())
	return set
}

// Close ends every connection, and waits for that.
func (set *Set) Close() {
	set.end()
	set.workers.Wait()
}

// Get returns the server with an ID. If there is none, its methods fail with [ErrForgotten].
func (set *Set) Get(id int64) *Server {
	set.mu.Lock()
	defer set.mu.Unlock()
	if s, ok := set.servers[id]; ok {
		return s
	}
	stopped := make(chan struct{})
	close(stopped)
	s := &Server{
		ID: id, Services: set.services, life: set.life, workers: &set.workers,
		log: process.NewLog(set.services.OnState), stopped: stopped, changed: make(chan struct{}),
	}
	set.servers[id] = s
	return s
}

// Named finds a server by name, in any letter case.
func (set *Set) Named(ctx context.Context, name string) (*Server, error) {
	id, err := set.services.Store.ServerNamed(ctx, name)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fmt.Errorf("there is no server named %q", name)
	}
	if err != nil {
		return nil, err
	}
	return set.Get(id), nil
}

// All returns the stored servers by name.
func (set *Set) All(ctx context.Context) ([]*Server, error) {
	ids, err := set.services.Store.ServerIDs(ctx)
	servers := make([]*Server, len(ids))
	for i, id := range ids {
		servers[i] = set.Get(id)
	}
	return servers, err
}

// Views returns the stored servers' lines. It starts nothing that was not awake.
func (set *Set) Views(ctx context.Context) ([]View, error) {
	servers, err := set.All(ctx)
	if err != nil {
		return nil, err
	}
	views := []View{}
	for _, s := range servers {
		switch standing, err := s.Standing(ctx); {
		case errors.Is(err, ErrForgotten):
		case err != nil:
			return nil, err
		default:
			views = append(views, s.view(standing))
		}
	}
	return views, nil
}

// Sync wakes every server, and catches up with what another process or an edit
// of the policy has done to them.
func (set *Set) Sync(ctx context.Context) error {
	if _, err := set.All(ctx); err != nil {
		return err
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	for id, s := range set.servers {
		set.workers.Go(func() {
			standing, err := s.Wake(set.life)
			switch {
			case errors.Is(err, ErrForgotten):
				set.mu.Lock()
				defer set.mu.Unlock()
				delete(set.servers, id)
			case err == nil:
				s.checkReleaseIfDue(set.life, standing)
			}
		})
	}
	return nil
}
