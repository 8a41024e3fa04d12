package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"foyer/store/vault"
)

// What a server keeps in the vault.
const (
	vaultValues = "values"
	vaultClient = "client"
	vaultSignIn = "sign-in"
)

func vaultName(serverID int64, part string) string {
	return fmt.Sprintf("server/%d/%s", serverID, part)
}

func unseal[T any](ctx context.Context, s *Server, part string) (value T, err error) {
	data, err := s.Vault.Get(ctx, vaultName(s.ID, part))
	if err != nil {
		return value, fmt.Errorf("cannot read its saved secrets: %w", err)
	}
	if data != nil && json.Unmarshal(data, &value) != nil {
		return value, errors.New("its saved secrets are damaged: edit the server and enter them again")
	}
	return value, nil
}

func (s *Server) secrets(ctx context.Context, rec *record) (map[string]string, error) {
	if len(rec.Launch.Secrets) == 0 {
		return nil, nil
	}
	return unseal[map[string]string](ctx, s, vaultValues)
}

// unlessLost lets the user replace what was sealed with a key that is gone.
func unlessLost[T any](value T, err error) (T, error) {
	if errors.Is(err, vault.ErrLostKey) {
		return value, nil
	}
	return value, err
}
