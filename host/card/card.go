// Package card goes from an address to the Server Cards published there.
package card

import (
	"foyer/host/consent"
	"foyer/host/draft"
	"foyer/host/trust"
)

// A Card is what a publisher claims about a server: a claim, never a proof.
type Card struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Version     string `json:"version"`
	Description string `json:"description"`
	// Source is the URL of the document, and Publisher its host, in ASCII.
	Source    string `json:"source"`
	Publisher string `json:"publisher"`
	Website   string `json:"website,omitempty"`
	// Icon is a data: URL of a checked raster image, so showing it contacts nobody.
	Icon             string     `json:"icon,omitempty"`
	Endpoints        []Endpoint `json:"endpoints,omitempty"`
	ProtocolVersions []string   `json:"protocolVersions,omitempty"`
	// Auth is "none", "oauth", "token", or empty when the card does not say.
	Auth      string            `json:"auth"`
	Scopes    []string          `json:"scopes,omitempty"`
	Tools     []string          `json:"tools,omitempty"`
	Signature trust.Signature   `json:"signature"`
	Warnings  []consent.Warning `json:"warnings,omitempty"`
}

// An Endpoint is one place where a card says that its server lives.
type Endpoint struct {
	URL       string `json:"url"`
	Transport string `json:"transport"`
	// Headers and the URL may refer to Blanks, as a draft does.
	Headers map[string]string `json:"headers,omitempty"`
	Blanks  []draft.Blank     `json:"blanks,omitempty"`
}
