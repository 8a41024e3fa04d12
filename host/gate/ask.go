package gate

import (
	"context"
	"sync"

	"foyer/host/ask"
	"foyer/host/server"
)

// askWhile puts a question, and withdraws it as moot once it no longer applies:
// the user may have settled it in the Servers panel, in another chat or in a terminal.
func askWhile(ctx context.Context, s *server.Server, q ask.Question, applies func(server.Standing) bool) (_ ask.Answer, moot bool, err error) {
	asking, withdraw := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer withdraw()
		for {
			changed := s.Changed()
			if st, err := s.Standing(asking); err != nil || !applies(st) {
				return
			}
			select {
			case <-changed:
			case <-asking.Done():
				return
			}
		}
	})
	answer, err := s.Ask(asking, q)
	moot = err != nil && asking.Err() != nil && ctx.Err() == nil
	withdraw()
	watcher.Wait()
	return answer, moot, err
}
