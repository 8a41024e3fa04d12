package card

import "time"

const (
	discoveryTimeout = 20 * time.Second
	parallelFetches  = 8
	maxDocuments     = 128
	maxCards         = 500 // each may bring an icon
	// maxPointerDepth counts the documents on the way from a typed address to a card.
	maxPointerDepth = 4

	maxCardsPerDocument = 100
	maxEndpoints        = 32
	maxFields           = 64 // headers and variables of one endpoint
	maxListItems        = 2000
	maxURLBytes         = 4096
	maxNameRunes        = 255
	maxDescriptionRunes = 2000
	maxDraftNameRunes   = 40

	// maxFreshness bounds max-age, so that one answer cannot hide a change for long.
	maxFreshness = 24 * time.Hour

	maxIconBytes  = 256 << 10
	maxIconPixels = 2048
	maxIconTries  = 3
	iconTimeout   = 3 * time.Second
)
