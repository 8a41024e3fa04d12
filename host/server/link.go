package server

import (
	"context"
	"errors"
	"time"

	"foyer/host/client"
	"foyer/host/consent"
	"foyer/host/oauth"
)

// A link keeps a server connected under one launch. Its goroutine does all the
// connecting and reading, so there is never a second client, and no read overtakes another.
type link struct {
	launch   consent.Launch
	epoch    int
	cancel   context.CancelFunc
	redactor *redactor
	// request asks for a look at once; notice, for one soon.
	request, notice chan struct{}

	// The rest is guarded by the server's mu.

	// A caller that raises asked knows, once answered reaches it, that a look began after it asked.
	asked, answered int
	conn            *connection
	session         *oauth.Session // nil for a local server
	err             error          // of the last look
}

type connection struct {
	*client.Client
	redactor *redactor
	opened   time.Time
}

func (l *link) serves(rec *record) bool { return l.epoch == rec.Epoch && l.launch.Equal(rec.Launch) }

func poke(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// start and stop must be called with mu held.
func (s *Server) start(rec *record) {
	if s.life.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(s.life)
	l := &link{launch: rec.Launch, epoch: rec.Epoch, cancel: cancel, redactor: newRedactor(), request: make(chan struct{}, 1), notice: make(chan struct{}, 1)}
	previous, done := s.stopped, make(chan struct{})
	s.link, s.stopped = l, done
	s.announce()
	s.workers.Go(func() {
		defer close(done)
		<-previous
		s.keep(ctx, l)
	})
}

func (s *Server) stop() {
	if s.link != nil {
		s.link.cancel()
		s.link = nil
		s.announce()
	}
}

// keep looks at the server whenever asked or told of a change, and after a failure with backoff.
func (s *Server) keep(ctx context.Context, l *link) {
	defer s.disconnect(l)
	delay := firstRetry
	for ctx.Err() == nil {
		err := s.look(ctx, l)
		var retry <-chan time.Time
		if err != nil && !needsSignIn(err) {
			retry, delay = time.After(delay), min(2*delay, lastRetry)
		}

		for waiting := true; waiting; {
			var ended <-chan struct{}
			if l.conn != nil {
				ended = l.conn.Done()
			}
			select {
			case <-ctx.Done():
				return
			case <-l.request:
				waiting = false
			case <-retry:
				waiting = false
			case <-l.notice:
				if retry == nil && err == nil {
					retry = time.After(noticeDelay)
				}
			case <-ended:
				if time.Since(l.conn.opened) > steadyAfter {
					delay = firstRetry
				}
				retry, delay = time.After(delay), min(2*delay, lastRetry)
				s.fail(l, l.conn.Err())
			}
		}
	}
}

func (s *Server) fail(l *link, err error) {
	if err == nil {
		err = errors.New("the connection ended")
	}
	s.mu.Lock()
	l.err = err
	s.announce()
	s.mu.Unlock()
	s.disconnect(l)
}

func (s *Server) disconnect(l *link) {
	s.mu.Lock()
	conn := l.conn
	l.conn = nil
	s.mu.Unlock()
	if conn != nil {
		conn.Close()
	}
}
