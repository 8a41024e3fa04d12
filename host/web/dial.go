package web

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"time"
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// dialler connects to the very addresses that it checked, so DNS gets no second say.
func (c *Client) dialler(publicOnly bool) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		host = canonicalHost(host)
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		ips, err := c.lookUp(ctx, host)
		if err != nil {
			return nil, err
		}
		if publicOnly || c.seenPublic(host) {
			if ips = onlyPublic(ips); len(ips) == 0 {
				return nil, refusePrivate(host)
			}
		}
		return c.dialFirst(ctx, network, ips, port)
	}
}

// lookUp returns at least one address, and remembers a host that has a public one.
func (c *Client) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	ip, err := netip.ParseAddr(host)
	ips := []netip.Addr{ip}
	if localhost(host) {
		ips = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	} else if err != nil {
		if ips, err = c.options.Resolve(ctx, host); err != nil {
			return nil, err
		}
	}
	if len(ips) == 0 {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	if !privateHost(host) && slices.ContainsFunc(ips, publicIP) {
		c.public.Store(host, true)
	}
	return ips, nil
}

func onlyPublic(ips []netip.Addr) []netip.Addr {
	return slices.DeleteFunc(slices.Clone(ips), func(ip netip.Addr) bool { return !publicIP(ip) })
}

// dialFirst staggers its attempts, so that a network with broken IPv6 costs only a moment.
func (c *Client) dialFirst(ctx context.Context, network string, ips []netip.Addr, port string) (net.Conn, error) {
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts := make(chan attempt)
	try := func(ip netip.Addr) {
		conn, err := c.options.Dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port))
		select {
		case attempts <- attempt{conn, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close()
			}
		}
	}
	for started, failed := 0, 0; ; {
		var next <-chan time.Time
		if started < len(ips) {
			go try(ips[started])
			started++
			next = time.After(nextAddressDelay)
		}
		select {
		case <-next:
		case <-ctx.Done():
			return nil, ctx.Err()
		case a := <-attempts:
			if failed++; a.err == nil || failed == len(ips) {
				return a.conn, a.err
			}
		}
	}
}
