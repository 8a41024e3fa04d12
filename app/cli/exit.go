package cli

import (
	"errors"
	"fmt"

	"foyer/host/server"
	"foyer/host/trust"
)

const (
	exitFailed = iota + 1
	exitUsage
	exitConsent
	exitRefused
)

// failure marks an error as a command's own. Any other is cobra's, and so a matter of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// usage is a mistake in a command's arguments that only the command can see.
type usage string

func (u usage) Error() string { return string(u) }

// unagreed says what needs the user's consent, and how to give it.
type unagreed string

func (u unagreed) Error() string { return string(u) }

func verdict(err error) (code int, advice string) {
	var needs *server.NeedsUser
	switch {
	case !is[failure](err) || is[usage](err):
		return exitUsage, ""
	case is[*trust.Refusal](err):
		return exitRefused, ""
	case errors.As(err, &needs):
		return exitConsent, howToGive(needs)
	case is[unagreed](err) || errors.Is(err, server.ErrMoved):
		return exitConsent, ""
	}
	return exitFailed, ""
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func howToGive(needs *server.NeedsUser) string {
	name := shellWord(needs.Server)
	switch needs.State {
	case server.StateSignIn:
		return "Run: foyer login " + name + " (with --yes where there is no terminal)"
	case server.StateNeedsValues:
		return "Run: foyer set " + name + " NAME=VALUE"
	case server.StateBlocked:
		return "Run: foyer review --reopen " + name
	case server.StateReady:
		return "Run: foyer rule " + name + " TOOL ask"
	default:
		return fmt.Sprintf("Run: foyer review %s, and then: foyer approve %s FINGERPRINT", name, name)
	}
}
