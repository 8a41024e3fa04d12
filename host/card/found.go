package card

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"foyer/host/trust"
)

// A Found is a card with all that is needed to check it again. It holds nothing
// of the typed address's query or user name, so it can be stored.
type Found struct {
	Card Card `json:"card"`
	// Typed is the origin that the user typed.
	Typed string `json:"typed"`
	// From is the address for web.Client.From when reaching the card's endpoints.
	// It is Typed, unless a private site pointed to a public card.
	From string `json:"from"`
	// URL is where the document is asked for, before any redirect.
	URL     string    `json:"url"`
	SHA256  string    `json:"sha256"`
	ETag    string    `json:"etag,omitempty"`
	Expires time.Time `json:"expires,omitzero"`

	// Body and Bundle are kept whole, to verify again when one of them or the trusted root changes.
	Body   []byte `json:"body"`
	Bundle []byte `json:"bundle,omitempty"`
	// Signature is the document's. [Found.SignatureFor] gives a server's.
	Signature trust.Signature `json:"signature"`
	// Absolute lists the endpoints that the document spells out whole.
	Absolute []string `json:"absolute,omitempty"`
	// Borrowed is what other documents said about the same endpoint.
	Borrowed Card `json:"borrowed,omitzero"`
}

// Lists reports whether an address is one of the card's endpoints, with any variables filled in or a query added.
func (c Card) Lists(address string) bool {
	bare, _, _ := strings.Cut(address, "?")
	return slices.ContainsFunc(c.Endpoints, func(e Endpoint) bool {
		return matches(e.URL, address) || mergeKey(e.URL) == mergeKey(address) || mergeKey(e.URL) == mergeKey(bare)
	})
}

// SignatureFor returns the signature of the server at an address. It is verified
// only if the signed bytes name that address whole, so that a card and its
// bundle are of no use when copied to another site.
func (f Found) SignatureFor(address string) trust.Signature {
	covers := func(template string) bool { return fixedDomain(template) && matches(template, address) }
	if f.Signature.Status != trust.StatusVerified || slices.ContainsFunc(f.Absolute, covers) {
		return cmp.Or(f.Signature, trust.Unsigned())
	}
	s := trust.Unsigned()
	s.Summary += ": the card has a signature, but the signed text does not name the server's full address"
	return s
}

// Subject returns what policy needs to know about the server at an address.
func (f Found) Subject(address string) trust.Subject {
	return trust.Subject{
		Names:     distinct([]string{f.Card.Name}),
		Versions:  distinct([]string{f.Card.Version}),
		SHA256:    f.SHA256,
		Signature: f.SignatureFor(address),
	}
}

// present completes the card that the user sees.
func (f *Found) present() {
	c := &f.Card
	if f.Signature.Status != trust.StatusVerified {
		c.fill(f.Borrowed) // beside a signature, only signed text is shown
	}
	c.Name = cmp.Or(c.Name, c.Publisher)
	c.Signature = f.SignatureFor("")
	uncovered := func(e Endpoint) bool { return f.SignatureFor(e.URL) != f.Signature }
	if len(c.Endpoints) > 0 && !slices.ContainsFunc(c.Endpoints, uncovered) {
		c.Signature = f.Signature
	}
	c.Warnings = c.warnings(f.Typed)
}

// fill takes from another card what this one leaves out.
func (c *Card) fill(other Card) {
	c.Name = cmp.Or(c.Name, other.Name)
	c.Title = cmp.Or(c.Title, other.Title)
	c.Version = cmp.Or(c.Version, other.Version)
	c.Description = cmp.Or(c.Description, other.Description)
	c.Website = cmp.Or(c.Website, other.Website)
	c.Auth = cmp.Or(c.Auth, other.Auth)
	c.ProtocolVersions = orList(c.ProtocolVersions, other.ProtocolVersions)
	c.Scopes = orList(c.Scopes, other.Scopes)
	c.Tools = orList(c.Tools, other.Tools)
}

func orList(first, second []string) []string {
	if len(first) > 0 {
		return first
	}
	return second
}
