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
	// Root is the SHA-256 of the trusted root that gave the outcome, or empty for the public one.
	Root string `json:"root,omitempty"`
}

// Unsigned is the signature of a server that nobody vouches for.
func Unsigned() Signature { return Signature{Status: StatusUnsigned, Summary: "Unsigned"} }

// Unchecked is a signature that may exist, but could not be checked for the given reason.
func Unchecked(reason error) Signature {
	return Signature{Status: StatusUnchecked, Summary: "The signature could not be checked: " + reason.Error()}
}

func invalid(reason string) Signature {
	return Signature{Status: StatusInvalid, Summary: "The signature is not valid: " + reason}
}
