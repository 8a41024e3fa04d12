package vault

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"foyer/store"
)

const (
	service   = "Foyer"
	idSetting = "vault"
	keySize   = 32
)

// A fetch is one request to the keyring. It cannot be cancelled, so callers
// share it, and it outlives those who give up.
type fetch struct {
	done chan struct{}
	key  cipher.AEAD
	err  error
}

func (v *Vault) unlock(ctx context.Context) (cipher.AEAD, error) {
	v.mu.Lock()
	if v.fetch == nil {
		v.fetch = &fetch{done: make(chan struct{})}
		go v.run(v.fetch)
	}
	f := v.fetch
	v.mu.Unlock()

	select {
	case <-f.done:
		return f.key, f.err
	case <-time.After(v.Patience):
		return nil, ErrLocked
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (v *Vault) run(f *fetch) {
	defer close(f.done)
	f.key, f.err = v.loadKey(context.Background())
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.key = f.key; f.err != nil {
		v.fetch = nil // so that the next caller tries again
	}
}

// loadKey reads the key, or makes one. The lock keeps two processes from each making their own.
func (v *Vault) loadKey(ctx context.Context) (cipher.AEAD, error) {
	release, err := v.store.Lock(ctx, "vault")
	if err != nil {
		return nil, err
	}
	defer release()

	id, err := store.Setting[string](ctx, v.store.Queries, idSetting)
	if err == nil && id == "" {
		id = rand.Text()
		err = v.store.Write(ctx, func(q *store.Queries) error { return q.SetSetting(ctx, idSetting, store.JSON(id)) })
	}
	if err != nil {
		return nil, err
	}

	encoded, err := keyring.Get(service, id)
	if errors.Is(err, keyring.ErrNotFound) {
		key := make([]byte, keySize)
		_, _ = rand.Read(key) // never fails
		encoded = hex.EncodeToString(key)
		err = keyring.Set(service, id, encoded)
	}
	if err != nil {
		return nil, explain(err)
	}

	key, err := hex.DecodeString(encoded)
	if err != nil || len(key) != keySize {
		return nil, fmt.Errorf("the keyring's entry for %s (%s) is not Foyer's key: delete it, and enter your secrets again", service, id)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// explain tells a keyring that refused from none at all. Windows and macOS always have one.
func explain(err error) error {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" || strings.Contains(err.Error(), "unlock") {
		return fmt.Errorf("%w (%w)", ErrLocked, err)
	}
	return fmt.Errorf("%w, so keys and sign-ins last only until Foyer quits. To keep them, install GNOME Keyring, KWallet or KeePassXC "+
		"(on Debian or Ubuntu: sudo apt install gnome-keyring), and log in again. The system said: %w", ErrNoKeyring, err)
}
