package web

import (
	"context"
	"crypto/x509"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// A sleeper loses all that is written once the computer has slept, and says nothing.
type sleeper struct {
	net.Conn
	slept  *atomic.Bool
	closed context.CancelFunc
}

func (s sleeper) Write(data []byte) (int, error) {
	if s.slept.Load() {
		return len(data), nil
	}
	return s.Conn.Write(data)
}

func (s sleeper) Close() error {
	s.closed()
	return s.Conn.Close()
}

func TestConnectionThatDiedInSleepIsDropped(t *testing.T) {
	site := httptest.NewUnstartedServer(http.NotFoundHandler())
	site.EnableHTTP2 = true
	site.StartTLS()
	defer site.Close()
	roots := x509.NewCertPool()
	roots.AddCert(site.Certificate())
	var slept atomic.Bool
	open, closed := context.WithCancel(t.Context())
	defer closed()
	c := New(Options{RootCAs: roots, DocumentTimeout: time.Minute, Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return sleeper{conn, &slept, closed}, err
	}})
	c.anywhere.HTTP2.SendPingTimeout /= 100
	c.anywhere.HTTP2.PingTimeout /= 10

	if _, err := c.Get(t.Context(), site.URL, site.URL, nil); err != nil {
		t.Fatal(err)
	}
	slept.Store(true)
	select {
	case <-open.Done():
	case <-time.After(time.Minute):
		t.Fatal("the dead connection is still in use")
	}
}
