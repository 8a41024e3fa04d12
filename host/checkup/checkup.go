// Package checkup finds out whether an HTTP server on this computer is open to
// web pages and other programs. It only ever lists, greets and says goodbye.
package checkup

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"

	"foyer/host/consent"
	"foyer/host/web"
)

// The foreign name appears in headers only, and can never be registered.
const (
	foreignHost   = "foyer-checkup.invalid"
	foreignOrigin = "https://" + foreignHost
)

// A probe is a harmless request that one generation of servers answers.
type probe struct {
	method, body string
	header       map[string]string
}

var probes = []probe{
	{http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"foyer-checkup","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}}}`,
		map[string]string{"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list"}},
	// Older servers list nothing before this greeting, so accepting it is the test.
	{http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"clientInfo":{"name":"foyer-checkup","version":"1"},"capabilities":{}}}`, nil},
	{http.MethodGet, "", nil}, // HTTP+SSE
}

// accepted matches a JSON-RPC result, or the first event of HTTP+SSE.
var accepted = regexp.MustCompile(`"result"\s*:|event: ?endpoint`)

// Run returns what it found, the worst first. The client must add no
// credentials. An endpoint that is not on this computer is not contacted.
func Run(ctx context.Context, client *http.Client, endpoint string) (findings []consent.Warning) {
	if !web.Loopback(endpoint) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	s := server{*client, endpoint}
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	found := func(title, detail string) { findings = append(findings, consent.Warning{Title: title, Detail: detail}) }

	for _, p := range probes {
		if !s.accepts(ctx, p, func(*http.Request) {}) {
			continue
		}
		who := "any web page you visit"
		keyed := strings.ContainsAny(endpoint, "?@")
		if keyed {
			who = "a web page that learns its full address"
		}
		if s.accepts(ctx, p, func(r *http.Request) { r.Header.Set("Origin", foreignOrigin) }) {
			if s.allowsCORS(ctx) {
				found("It lets any web site read its answers", "It allows every origin by CORS, so "+who+" can use this server and see the results. Turn CORS off in its settings.")
			}
			found("It accepts requests from other web sites", "It does not check the Origin header, so "+who+" may be able to use this server. Ask its author to refuse foreign origins.")
		}
		if s.accepts(ctx, p, func(r *http.Request) { r.Host = foreignHost }) {
			found("It answers to any host name", "It does not check the Host header, so "+who+" may reach it by pointing a name at this computer (DNS rebinding). Ask its author to accept only localhost.")
		}
		if !keyed {
			found("It answers without a token", "Any program or user on this computer can use this server. If it can require a token, turn that on.")
		}
		break
	}
	if ctx.Err() != nil {
		found("The check-up did not finish", "The server was too slow to answer, so it may be open in ways that are not listed here.")
	}
	return findings
}

type server struct {
	client   http.Client
	endpoint string
}

func (s server) send(ctx context.Context, p probe, disguise func(*http.Request)) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, p.method, s.endpoint, strings.NewReader(p.body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json, text/event-stream")
	req.Header.Set("Content-Type", "application/json")
	for name, value := range p.header {
		req.Header.Set(name, value)
	}
	disguise(req)
	return s.client.Do(req)
}

func (s server) accepts(ctx context.Context, p probe, disguise func(*http.Request)) bool {
	resp, err := s.send(ctx, p, disguise)
	if err != nil {
		return false
	}
	defer s.endSession(ctx, resp.Header.Get("Mcp-Session-Id"))
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK && accepted.MatchReader(bufio.NewReader(io.LimitReader(resp.Body, maxAnswerBytes)))
}

func (s server) endSession(ctx context.Context, id string) {
	if id == "" {
		return
	}
	if resp, err := s.send(ctx, probe{method: http.MethodDelete}, func(r *http.Request) { r.Header.Set("Mcp-Session-Id", id) }); err == nil {
		resp.Body.Close()
	}
}

func (s server) allowsCORS(ctx context.Context) bool {
	resp, err := s.send(ctx, probe{method: http.MethodOptions}, func(r *http.Request) {
		r.Header.Set("Origin", foreignOrigin)
		r.Header.Set("Access-Control-Request-Method", http.MethodPost)
		r.Header.Set("Access-Control-Request-Headers", "content-type")
	})
	if err != nil {
		return false
	}
	resp.Body.Close()
	allowed := resp.Header.Get("Access-Control-Allow-Origin")
	return allowed == "*" || allowed == foreignOrigin
}
