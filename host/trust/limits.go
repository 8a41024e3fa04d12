package trust

import "time"

const (
	maxPolicyBytes = 256 << 10
	// maxFileBytes bounds a trusted root or a revocation list on disk.
	maxFileBytes = 4 << 20

	listRefresh = 15 * time.Minute
	// listRetry is how soon a list that has never been fetched is tried again.
	listRetry   = 30 * time.Second
	rootRefresh = 24 * time.Hour
	// rootRetry spares each of a site's cards its own wait for an unreachable root.
	rootRetry = 30 * time.Second

	// clockTick is the coarsest step of a file system's modification times.
	clockTick = 2 * time.Second
)
