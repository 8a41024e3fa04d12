// Package vault keeps secrets: one key in the OS keyring, and values sealed
// with it in SQLite. Keyrings cap a value below the size of some tokens.
package vault

import (
	"context"
	"crypto/cipher"
	"database/sql"
	"errors"
	"sync"
	"time"

	"foyer/store"
)

// The ways in which the keyring fails.
var (
	ErrNoKeyring = errors.New("no keyring is running")
	ErrLocked    = errors.New("the keyring is locked: unlock it and try again")
	ErrLostKey   = errors.New("the keyring no longer holds the key that this secret was sealed with: enter the secret again")
)

// A Vault touches the keyring only when a secret is read or written, because a
// locked keyring blocks.
type Vault struct {
	store *store.Store
	// Patience is how long to wait for the user to unlock the keyring.
	Patience time.Duration

	mu      sync.Mutex
	fetch   *fetch
	key     cipher.AEAD
	thisRun map[string][]byte // secrets that there was no keyring to keep
}

// New returns the vault of a store.
func New(s *store.Store) *Vault {
	return &Vault{store: s, Patience: 20 * time.Second, thisRun: map[string][]byte{}}
}

// Get returns a secret, or nil if there is none.
func (v *Vault) Get(ctx context.Context, name string) ([]byte, error) {
	v.mu.Lock()
	value, ok := v.thisRun[name]
	v.mu.Unlock()
	if ok {
		return value, nil
	}

	sealed, err := v.store.Secret(ctx, name)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	key, err := v.unlock(ctx)
	if err != nil {
		return nil, err
	}
	if value, err = key.Open(nil, nil, sealed, []byte(name)); err != nil {
		return nil, ErrLostKey
	}
	return value, nil
}

// Prepare waits for the keyring, so that a transaction that goes on to [Vault.Put]
// does not. Having no keyring is no error here.
func (v *Vault) Prepare(ctx context.Context) error {
	if err := v.Check(ctx); !errors.Is(err, ErrNoKeyring) {
		return err
	}
	return nil
}

// Put stores a secret as part of a transaction, after [Vault.Prepare]. A nil
// value deletes it, and needs no preparing.
func (v *Vault) Put(ctx context.Context, q *store.Queries, name string, value []byte) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.thisRun, name)
	switch {
	case value == nil:
		return q.DeleteSecret(ctx, name)
	case v.key == nil:
		v.thisRun[name] = value
		return nil
	default:
		// The name is authenticated, so that a sealed value cannot be moved to another server.
		return q.SetSecret(ctx, name, v.key.Seal(nil, nil, value, []byte(name)))
	}
}

// Set stores one secret on its own.
func (v *Vault) Set(ctx context.Context, name string, value []byte) error {
	if value != nil {
		if err := v.Prepare(ctx); err != nil {
			return err
		}
	}
	return v.store.Write(ctx, func(q *store.Queries) error { return v.Put(ctx, q, name, value) })
}

// Check says why secrets cannot be kept past this run, if they cannot.
func (v *Vault) Check(ctx context.Context) error {
	_, err := v.unlock(ctx)
	return err
}
