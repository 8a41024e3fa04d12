package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A greeting is the result of server/discover or of initialize.
type greeting struct {
	envelope
	SupportedVersions []string
	ProtocolVersion   string
	ServerInfo        serverInfo
	Instructions      string
	Capabilities      map[string]any
}

type serverInfo struct{ Name, Version loose }

// A loose string takes a number as it is written, such as the version 1.0.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(l)) != nil {
		*l = loose(data)
	}
	return nil
}

func (g *greeting) name() string    { return string(cmp.Or(g.ServerInfo.Name, g.Meta.ServerInfo.Name)) }
func (g *greeting) version() string { return cmp.Or(string(g.ServerInfo.Version), g.stamp()) }

func (g *greeting) has(capability string) bool {
	value := g.Capabilities[capability]
	return value != nil && value != false
}

func (g *greeting) flag(capability, name string) bool {
	flags, _ := g.Capabilities[capability].(map[string]any)
	return flags[name] == true
}

// capabilityNames lists capabilities and extensions, without their settings.
func (g *greeting) capabilityNames() (names []string) {
	for name, value := range g.Capabilities {
		if name == "extensions" || name == "experimental" {
			members, _ := value.(map[string]any)
			for member := range members {
				names = append(names, member)
			}
		} else if g.has(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var capabilities = &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{
	Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{},
}}

func (c *Client) identity() *mcp.Implementation {
	return &mcp.Implementation{Name: "foyer", Title: "Foyer", Version: cmp.Or(c.config.Version, "dev")}
}

// A handshake steers the SDK's own. Left alone, that waits for ever on a silent
// server, and takes any failure for a sign of the legacy era.
type handshake struct {
	session  *session
	patience time.Duration
	probe    *probe
	failure  error
}

// A probe is a server/discover, which may be answered long after we stopped waiting.
type probe struct {
	done     chan struct{}
	greeting *greeting
	err      error
}

func (p *probe) endsWithin(ctx context.Context, limit time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}

func (p *probe) modern() bool {
	return p.err == nil && slices.Contains(p.greeting.SupportedVersions, firstModern)
}

func (h *handshake) middleware(send mcp.MethodHandler) mcp.MethodHandler {
	h.session.send = send
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		switch method {
		case "server/discover":
			return h.discover(ctx, request)
		case "initialize":
			if result, h.failure = h.initialize(ctx, request); h.failure != nil {
				h.session.end(h.failure) // or the SDK would wait for the probe before it closes
			}
			return result, h.failure
		}
		if result, err = send(ctx, method, request); err != nil && method == "notifications/initialized" {
			h.failure = err
			h.session.end(err)
		}
		return result, err
	}
}

func (h *handshake) discover(ctx context.Context, request mcp.Request) (mcp.Result, error) {
	p := &probe{done: make(chan struct{})}
	h.probe = p
	go func() {
		defer close(p.done)
		p.greeting, p.err = h.session.greet(context.WithoutCancel(ctx), "server/discover", request)
	}()
	if !p.endsWithin(ctx, h.patience) {
		return nil, errors.New("no answer yet")
	}
	if p.err != nil {
		return nil, p.err
	}
	if p.modern() {
		h.session.settle(p.greeting, firstModern)
	}
	return &mcp.DiscoverResult{SupportedVersions: p.greeting.SupportedVersions}, nil
}

func (h *handshake) initialize(ctx context.Context, request mcp.Request) (mcp.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p := h.probe
	if p != nil {
		select {
		case <-p.done:
			if final(p.err) || fromModern(p.err) {
				return nil, p.err
			}
		default:
			// The server is either deaf to the probe or still starting. Its answers will tell which.
			go func() {
				if p.endsWithin(ctx, h.session.client.timing.localStart) && p.modern() {
					cancel()
				}
			}()
		}
	}

	g, err := h.session.greet(ctx, "initialize", request)
	if p != nil && p.endsWithin(context.Background(), h.lateness(ctx)) && p.modern() {
		return nil, errLateModern
	}
	if err != nil {
		return nil, err
	}
	if g.ProtocolVersion >= firstModern || !slices.Contains(mcp.SupportedProtocolVersions(), g.ProtocolVersion) {
		return nil, errors.New(unsupported(g.ProtocolVersion))
	}
	h.session.settle(g, g.ProtocolVersion)
	return &mcp.InitializeResult{ProtocolVersion: g.ProtocolVersion}, nil
}

// lateness is how long the probe's answer may trail that of initialize.
func (h *handshake) lateness(ctx context.Context) time.Duration {
	if ctx.Err() != nil {
		return 10 * time.Millisecond
	}
	return h.session.client.timing.lateProbe
}

func (s *session) greet(ctx context.Context, method string, request mcp.Request) (*greeting, error) {
	raw, err := s.roundTrip(ctx, &exchange{}, method, request)
	if err != nil {
		return nil, err
	}
	g := &greeting{}
	return g, decode(raw, g)
}

// greetAgain asks the server afresh who it is. A legacy session cannot be
// asked twice, but neither can its server change without ending it.
func (s *session) greetAgain(ctx context.Context) (*greeting, error) {
	switch {
	case s.modern():
		g, err := s.greet(ctx, "server/discover", s.request(&params{}))
		if status := statusOf(err); !final(err) && status < 500 && status != http.StatusForbidden &&
			(status != 0 || codeOf(err) == mcp.CodeUnsupportedProtocolVersion || codeOf(err) == jsonrpc.CodeMethodNotFound) {
			// It has left this era. The next connection finds out for which.
			s.client.end(err)
		}
		return g, err
	case s.transport == transportHTTP && s.SessionID() == "":
		return s.greet(ctx, "initialize", s.request(&mcp.InitializeParams{
			ProtocolVersion: s.protocol(), ClientInfo: s.client.identity(), Capabilities: capabilities,
		}))
	}
	return s.greeting, nil
}
