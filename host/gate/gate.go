// Package gate is the only way between a server and the model: it checks, asks,
// calls and records.
package gate

import (
	"context"
	"fmt"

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
	for _, change := range st.Diff.Changes {
		if change.Kind == kind && change.Subject == name {
			held := &server.NeedsUser{Server: st.Name, State: server.StateNeedsReview, Reason: fmt.Sprintf("%s's %s %q is %s", st.Name, kind, name, whyHeld(change))}
			if change.Blocked {
				held.State = server.StateBlocked
			}
			return item, held
		}
	}
	return item, fmt.Errorf("%s has no %s named %q", st.Name, kind, name)
}

func whyHeld(change consent.Change) string {
	if change.Blocked {
		return "kept blocked"
	}
	return "held for review"
}

// stillOpen looks again after a server has answered, for it may have changed while it did.
func stillOpen(ctx context.Context, s *server.Server) error {
	st, err := s.Current(ctx)
	if err != nil {
		return err
	}
	if st.State == server.StateRefused || st.Diff.HoldsServer() {
		_, err = st.Client()
	}
	return err
}
