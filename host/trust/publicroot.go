package trust

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/tuf"
	"github.com/theupdateframework/go-tuf/v2/metadata"

	"foyer/host/web"
)

// A publicRoot is the root of Sigstore's public-good instance, kept current by TUF.
type publicRoot struct {
	guard  *Guard
	mirror string
	anchor []byte
	busy   chan struct{} // a lock whose wait can be cancelled

	material root.TrustedMaterial
	err      error
	until    time.Time
}

func newPublicRoot(g *Guard) publicRoot {
	return publicRoot{guard: g, mirror: tuf.DefaultMirror, anchor: tuf.DefaultRoot(), busy: make(chan struct{}, 1)}
}

func (p *publicRoot) get(ctx context.Context) (root.TrustedMaterial, error) {
	select {
	case p.busy <- struct{}{}:
		defer func() { <-p.busy }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	now := p.guard.now()
	if now.Before(p.until) {
		return p.material, p.err
	}
	fetcher := &tufFetcher{ctx: ctx, web: p.guard.web}
	options := &tuf.Options{
		Root:              p.anchor,
		RepositoryBaseURL: p.mirror,
		CachePath:         filepath.Join(p.guard.dataDir, "sigstore"),
		CacheValidity:     int(rootRefresh / (24 * time.Hour)),
		Fetcher:           fetcher,
	}
	material, err := root.FetchTrustedRootWithOptions(options)
	if err != nil {
		// Offline, the copy on disk serves until its own metadata expires.
		material, err = root.FetchTrustedRootWithOptions(options.WithForceCache())
	}
	switch {
	case err == nil:
		p.material, p.err, p.until = material, nil, now.Add(rootRefresh)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	default:
		p.material, p.until = nil, now.Add(rootRetry)
		p.err = fmt.Errorf("Sigstore's public root is not available: %w", cmp.Or(fetcher.unreachable, err))
	}
	return p.material, p.err
}

// A tufFetcher sends TUF's downloads through the one client, and gives up after the first outage.
type tufFetcher struct {
	ctx         context.Context
	web         *web.Client
	unreachable error
}

func (f *tufFetcher) DownloadFile(address string, maxLength int64, _ time.Duration) ([]byte, error) {
	if f.unreachable != nil {
		return nil, f.unreachable
	}
	doc, err := f.web.Get(f.ctx, address, address, nil)
	switch {
	case err != nil:
		f.unreachable = err
		return nil, err
	case doc.Status != http.StatusOK:
		return nil, &metadata.ErrDownloadHTTP{StatusCode: doc.Status, URL: address}
	case int64(len(doc.Body)) > maxLength:
		return nil, errors.New("a file is longer than its metadata allows")
	}
	return doc.Body, nil
}
