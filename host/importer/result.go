package importer

import "foyer/host/draft"

// A Result is what a pasted text or a config holds.
type Result struct {
	// Address is set alone when the text is just a domain or URL.
	Address string        `json:"address,omitempty"`
	Servers []draft.Draft `json:"servers,omitempty"`
	Skipped []Skipped     `json:"skipped,omitempty"`
}

// Skipped is an entry that could not be used.
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// A Source is another app's config on this computer.
type Source struct {
	App  string `json:"app"`
	Path string `json:"path"`
}
