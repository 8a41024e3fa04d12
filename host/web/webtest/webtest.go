// Package webtest is a pretend internet. Its names and IP addresses exist only
// in an injected resolver and dialler, and every connection ends on loopback.
package webtest

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"foyer/host/web"
)

// Addresses that are never dialled. Public is from a range kept for documentation.
const (
	Public  = "203.0.113.1"
	Private = "10.0.0.1"
)

// A Net serves one handler under any number of names, on ports 80 and 443.
type Net struct {
	// Options make a client that can reach this net and nothing else.
	Options web.Options

	mu      sync.Mutex
	names   map[string][]netip.Addr
	dialled []string
}

// New starts a net on which the given hosts are public and have a trusted certificate.
func New(t testing.TB, handler http.Handler, hosts ...string) *Net {
	t.Helper()
	n := &Net{names: map[string][]netip.Addr{}}
	for _, host := range hosts {
		n.Point(host, Public)
	}
	cert := certificate(t, hosts)
	plain, secure := httptest.NewServer(handler), httptest.NewUnstartedServer(handler)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{cert}}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)

	n.Options = web.Options{
		RootCAs:         x509.NewCertPool(),
		DocumentTimeout: time.Minute,
		Proxy:           func(*http.Request) (*url.URL, error) { return nil, nil },
		Resolve:         n.resolve,
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			n.mu.Lock()
			n.dialled = append(n.dialled, address)
			n.mu.Unlock()
			_, port, _ := net.SplitHostPort(address)
			server := map[string]*httptest.Server{"80": plain, "443": secure}[port]
			if server == nil {
				return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
			}
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}
	n.Options.RootCAs.AddCert(cert.Leaf)
	return n
}

// Point sets what a host resolves to. With no address, it is not found.
func (n *Net) Point(host string, ips ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.names[host] = nil
	for _, ip := range ips {
		n.names[host] = append(n.names[host], netip.MustParseAddr(ip))
	}
}

// Dialled returns every address that a client asked to connect to.
func (n *Net) Dialled() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.dialled)
}

func (n *Net) resolve(_ context.Context, host string) ([]netip.Addr, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.names[host] == nil {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	return n.names[host], nil
}

func certificate(t testing.TB, hosts []string) tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: hosts, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		t.Fatal(err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}
