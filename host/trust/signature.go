package trust

// A Status is the outcome of checking a card's signature.
type Status string

// The outcomes.
const (
	StatusUnsigned  Status = "unsigned"
	StatusVerified  Status = "verified"
	StatusInvalid   Status = "invalid"
	StatusUnchecked Status = "unchecked"
)

// A Signature says who vouches for a card.
type Signature struct {
	Status   Status `json:"status"`
	Issuer   string `json:"issuer"`
	Identity string `json:"identity"`
	// Signer is what an approval pins: issuer and repository, without the release tag.
	Signer string `json:"signer,omitempty"`
	// Summary is the sentence for the user, with the reason if it is invalid or unchecked.
	Summary string `json:"summary"`
}
