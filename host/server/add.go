package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"foyer/host/ask"
	"foyer/host/consent"
	"foyer/host/draft"
	"foyer/store"
)

// Propose completes a draft, and returns it with the review that asks "Connect?".
// It starts and stores nothing.
func (set *Set) Propose(ctx context.Context, d draft.Draft, origin Origin) (draft.Draft, ask.Review, error) {
	d, err := complete(d)
	if err != nil {
		return d, ask.Review{}, err
	}
	if len(d.Blanks) > 0 {
		return d, ask.Review{}, fmt.Errorf("%s needs a value for %s", d.Name, d.Blanks[0].Name)
	}
	if err := nameIsFree(ctx, set.services.Store.Queries, d.Name, 0); err != nil {
		return d, ask.Review{}, err
	}
	rec := newRecord(d, origin)
	if err := set.services.Policy.Check(ctx, rec.subject(nil)); err != nil {
		return d, ask.Review{}, err
	}
	var warnings []consent.Warning
	if !d.Unlocked {
		rec.Launch, warnings = locked(ctx, rec.Launch)
		d.Launch = rec.Launch
	}
	review := rec.review(rec.diff(nil), nil)
	review.Warnings = append(review.Warnings, warnings...)
	return d, review, nil
}

// Add stores a server. With the fingerprint of its proposal, that is also the first agreement.
func (set *Set) Add(ctx context.Context, d draft.Draft, origin Origin, fingerprint string) (*Server, error) {
	d, err := complete(d)
	if err != nil {
		return nil, err
	}
	services := set.services
	if err := services.prepareVault(ctx, d); err != nil {
		return nil, err
	}
	var id int64
	err = services.Store.Write(ctx, func(q *store.Queries) (err error) {
		if err := nameIsFree(ctx, q, d.Name, 0); err != nil {
			return err
		}
		if id, err = q.AddServer(ctx, d.Name); err != nil {
			return err
		}
		return edit{newRecord(d, origin), ctx, q, id}.apply(func(e edit) error {
			err := errors.Join(services.seal(e, d), e.note("added", "", draft.CommandLine(d.Launch)))
			if err != nil || fingerprint == "" {
				return err
			}
			return e.decide(nil, fingerprint, ask.ChoiceApprove)
		})
	})
	if err != nil {
		return nil, err
	}
	services.OnState()
	services.OnActivity()
	return set.Get(id), nil
}

func complete(d draft.Draft) (draft.Draft, error) {
	d.Name = strings.TrimSpace(d.Name)
	d, err := d.Fill()
	if err != nil {
		return d, err
	}
	d = draft.Protect(d)
	return d, d.Validate()
}

func newRecord(d draft.Draft, origin Origin) *record {
	return &record{
		name: d.Name, Launch: d.Launch, Blanks: d.Blanks, Warnings: d.Warnings, Unlocked: d.Unlocked, Disabled: d.Disabled, Origin: origin,
		Grant: consent.Grant{}.WithRule(consent.RuleOff, d.OffTools...),
	}
}

func nameIsFree(ctx context.Context, q *store.Queries, name string, self int64) error {
	switch id, err := q.ServerNamed(ctx, name); {
	case errors.Is(err, sql.ErrNoRows) || err == nil && id == self:
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("there is already a server named %q: choose another name, or forget that one first", name)
}

func (s *Services) prepareVault(ctx context.Context, d draft.Draft) error {
	if len(d.Secrets) == 0 && d.Client == nil {
		return nil
	}
	return s.Vault.Prepare(ctx)
}

func (s *Services) seal(e edit, d draft.Draft) error {
	var values, client []byte
	if len(d.Secrets) > 0 {
		values = []byte(store.JSON(d.Secrets))
	}
	if d.Client != nil {
		client = []byte(store.JSON(d.Client))
	}
	return errors.Join(
		s.Vault.Put(e.ctx, e.q, vaultName(e.id, vaultValues), values),
		s.Vault.Put(e.ctx, e.q, vaultName(e.id, vaultClient), client),
	)
}
