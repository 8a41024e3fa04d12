package oauth

import "time"

const (
	// browserTimeout is how long the user has to finish in the browser.
	browserTimeout = 10 * time.Minute
	// requestTimeout bounds discovery, a registration or a token request.
	requestTimeout = 30 * time.Second
	// lockTimeout is enough to wait out another holder's token request and then make one.
	lockTimeout   = 3 * requestTimeout
	revokeTimeout = 5 * time.Second
	// renewEarly is the most by which a token is refreshed ahead of its expiry.
	renewEarly = 30 * time.Second

	// maxAsks is how many sign-ins in a row may ask for the same scopes before a
	// demand for them no longer prompts.
	maxAsks = 2

	maxScopeBytes    = 16 << 10 // all scopes of one sign-in
	maxMetadataBytes = 1 << 20
	maxQuotedRunes   = 300 // of a server's own words in an error
	maxRedirects     = 5
)
