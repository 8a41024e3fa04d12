package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"foyer/host/web"
)

// currentLogin returns the login to send a request with, refreshed if that is
// due. Its access token is empty when signed out. An expired token that cannot
// be refreshed is left for the server to judge.
func (s *Session) currentLogin(ctx context.Context) (login, error) {
	rec, err := s.load(ctx)
	if err != nil {
		return login{}, err
	}
	s.announce(rec)
	l := rec.Login
	if l.Refresh == "" || l.RenewAt.IsZero() || s.now().Before(l.RenewAt) {
		return l, nil
	}
	renewed, err := s.renew(ctx, l)
	if err != nil && !isNeeded(err) && s.now().Before(l.Expiry) {
		return l, nil
	}
	return renewed, err
}

// renew returns a login newer than stale. The refresh outlives a caller who
// gives up, since the old refresh token may be spent by then.
func (s *Session) renew(ctx context.Context, stale login) (login, error) {
	detached := context.WithoutCancel(ctx)
	done := s.refreshes.DoChan(stale.Access, func() (any, error) {
		var failure error
		rec, err := s.update(detached, func(rec *record) (changed bool) {
			// Later callers must not join: one of them may be OnChange, which this flight waits for.
			defer s.refreshes.Forget(stale.Access)
			if rec.Login.Access != "" && (rec.Login.Access != stale.Access || !rec.Login.Expiry.Equal(stale.Expiry)) {
				return false // someone else was first
			}
			changed, failure = s.refresh(detached, rec)
			return changed
		})
		if err != nil {
			return login{}, err
		}
		return rec.Login, failure
	})
	select {
	case result := <-done:
		return result.Val.(login), result.Err
	case <-ctx.Done():
		return login{}, ctx.Err()
	}
}

// refresh replaces rec's tokens. It drops them only when the issuer says that they are dead.
func (s *Session) refresh(ctx context.Context, rec *record) (changed bool, err error) {
	l := &rec.Login
	if l.Refresh == "" {
		return false, &Needed{again: l.Issuer != ""}
	}
	ctx, cancel := s.issuerContext(ctx, l.Issuer)
	defer cancel()
	// oauth2.Config's own refresh cannot carry the resource parameter.
	token, err := (&clientcredentials.Config{
		ClientID: l.Client.ID, ClientSecret: l.Client.Secret, AuthStyle: l.Client.authStyle(), TokenURL: l.TokenURL,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {l.Refresh}, "resource": {l.Audience}},
	}).Token(ctx)
	if err == nil {
		l.accept(token)
		return true, nil
	}

	failure := tokenFailure(l.Issuer, err, l.Refresh, l.Client.Secret)
	var refused *refusal
	if !errors.As(failure, &refused) {
		return false, fmt.Errorf("Could not renew the sign-in, which is kept. %w", failure)
	}
	if refused.code == "invalid_client" && rec.Registered[l.Issuer].ID == l.Client.ID {
		delete(rec.Registered, l.Issuer)
		changed = true
	}
	if refused.code == "invalid_grant" {
		l.Access, l.Refresh = "", ""
		changed = true
	}
	return changed, &Needed{again: true}
}

// accept takes over a token response.
func (l *login) accept(token *oauth2.Token) {
	l.Access, l.Refresh = token.AccessToken, token.RefreshToken
	l.Scopes = issuedScopes(token.Extra("scope"), l.Scopes)
	l.Expiry, l.RenewAt = token.Expiry, token.Expiry
	if !token.Expiry.IsZero() {
		l.RenewAt = token.Expiry.Add(-min(renewEarly, time.Until(token.Expiry)/10))
	}
}

// issuerContext is for a request to an endpoint that an issuer named.
func (s *Session) issuerContext(ctx context.Context, issuer string) (context.Context, context.CancelFunc) {
	ctx = web.SteeredBy(ctx, s.cfg.Resource, issuer)
	return context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, confined(s.cfg.HTTP)), requestTimeout)
}

// A refusal is an authorization server's "no", as opposed to its being out of order.
type refusal struct{ issuer, code, description string }

func (r *refusal) Error() string {
	reason := clip(strings.Trim(r.code+": "+r.description, ": "))
	switch r.code {
	case "access_denied":
		return fmt.Sprintf("The sign-in was declined at %s (%q)", r.issuer, reason)
	case "invalid_client", "unauthorized_client":
		return fmt.Sprintf("%s does not accept Foyer as a client (%q). If you entered a client ID and secret, check them", r.issuer, reason)
	case "invalid_scope":
		return fmt.Sprintf("%s refused the scopes (%q). Sign out to start again from the server's basic ones", r.issuer, reason)
	}
	return fmt.Sprintf("%s refused the sign-in (%q). Try again", r.issuer, reason)
}

// tokenFailure words a failed token request. It leaves out the response's body,
// and any of the request's secrets that the server repeats.
func tokenFailure(issuer string, err error, secrets ...string) error {
	var answer *oauth2.RetrieveError
	if !errors.As(err, &answer) {
		return fmt.Errorf("%s gave no token: %w", issuer, web.Plain(err))
	}
	status, code := answer.Response.StatusCode, answer.ErrorCode
	outOfOrder := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests ||
		code == "temporarily_unavailable" || code == "server_error"
	unexplained := code == "" && status != http.StatusBadRequest && status != http.StatusUnauthorized
	if outOfOrder || unexplained {
		return fmt.Errorf("%s is not issuing tokens now (HTTP %d). Try again later", issuer, status)
	}
	description := answer.ErrorDescription
	if code == "" {
		description = fmt.Sprint("HTTP ", status)
	}
	for _, secret := range secrets {
		if secret != "" {
			description = strings.ReplaceAll(description, secret, "…")
		}
	}
	return &refusal{issuer, code, description}
}
