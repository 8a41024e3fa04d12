// Package gate is the only way between a server and the model: it checks, asks,
// calls and records.
package gate

import (
	"cmp"
	"context"
	"fmt"

	"foyer/host/client"
	"foyer/host/consent"
	"foyer/host/server"
)

// approvedTool returns the grant's copy of a tool that may be called now.
func approvedTool(st server.Standing, name string) (consent.Tool, error) {
	tool, err := approved(st, consent.KindTool, st.Diff.Tools, name)
	if err == nil && st.Grant.Rule(name) == consent.RuleOff {
		err = &server.NeedsUser{Server: st.Name, State: server.StateReady, Reason: fmt.Sprintf("%s's tool %q is switched off", st.Name, name)}
	}
	return tool, err
}

func approved[T consent.Item[T]](st server.Standing, kind consent.Kind, usable []T, name string) (item T, err error) {
	if _, err := st.Client(); err != nil {
		return item, err
	}
	if item, ok := consent.Find(usable, name); ok {
		return item, nil
	}
	return item, cmp.Or(held(st, kind, name), fmt.Errorf("%s has no %s named %q", st.Name, kind, name))
}

// held says why a tool or prompt is held, if it is.
func held(st server.Standing, kind consent.Kind, name string) error {
	for _, change := range st.Diff.Changes {
		if change.Kind == kind && change.Subject == name {
			needs := &server.NeedsUser{Server: st.Name, State: server.StateNeedsReview, Reason: fmt.Sprintf("%s's %s %q is %s", st.Name, kind, name, whyHeld(change))}
			if change.Blocked {
				needs.State = server.StateBlocked
			}
			return needs
		}
	}
	return nil
}

func whyHeld(change consent.Change) string {
	if change.Blocked {
		return "kept blocked"
	}
	return "held for review"
}

// stillOpen looks again after a server has answered, for it, or the item that was
// used, may have changed while it did.
func stillOpen(ctx context.Context, s *server.Server, used *client.Client, kind consent.Kind, name string) error {
	st, err := s.Current(ctx)
	if err != nil {
		return err
	}
	// A server may answer and then go down. But one that announced a change must be read first.
	down := st.State == server.StateFailed || st.State == server.StateSignIn || st.State == server.StateStarting
	if _, closed := st.Client(); closed != nil && (!down || used.Changed()) {
		return closed
	}
	return held(st, kind, name)
}
