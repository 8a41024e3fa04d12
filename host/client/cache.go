package client

import (
	"maps"
	"slices"
	"sync"
	"time"

	"foyer/host/content"
)

// resources holds the contents that were read, and counts the followers of a legacy server's.
type resources struct {
	mu        sync.Mutex
	cached    map[string]cachedResource
	bytes     int // an upper bound: it falls only when the cache is emptied
	epoch     int // counts updates, so that a read which one overtook is not kept
	followers map[string]int
}

type cachedResource struct {
	blocks  []content.Block
	expires time.Time
}

func (r *resources) recall(uri string) (blocks []content.Block, epoch int, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry := r.cached[uri]
	return slices.Clone(entry.blocks), r.epoch, time.Now().Before(entry.expires)
}

func (r *resources) remember(uri string, blocks []content.Block, ttl time.Duration, epoch int) {
	size := len(uri)
	for _, b := range blocks {
		size += len(b.Text) + len(b.Data) + len(b.URI) + len(b.Name) + len(b.MIMEType)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if epoch != r.epoch {
		return
	}
	if r.cached == nil || r.bytes+size > maxCachedBytes {
		r.cached, r.bytes = map[string]cachedResource{}, 0
	}
	// The wall clock, unlike the monotonic one, runs on while the computer sleeps.
	r.cached[uri] = cachedResource{slices.Clone(blocks), time.Now().Round(0).Add(ttl)}
	r.bytes += size
}

func (r *resources) forget(uri string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.cached, uri)
	r.epoch++
}

// follow adds to the number of a resource's followers, and returns it.
func (r *resources) follow(uri string, change int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.followers == nil {
		r.followers = map[string]int{}
	}
	if r.followers[uri] += change; r.followers[uri] == 0 {
		delete(r.followers, uri)
	}
	return r.followers[uri]
}

func (r *resources) followed() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.followers))
}
