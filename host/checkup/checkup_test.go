package checkup

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"foyer/host/web"
	"foyer/host/web/webtest"
)

const (
	cors    = "It lets any web site read its answers"
	origin  = "It accepts requests from other web sites"
	host    = "It answers to any host name"
	noToken = "It answers without a token"
)

func TestFindings(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, nil)
	get := func(*http.Request) *mcp.Server { return server }
	refuse := func(next http.Handler, when func(*http.Request) bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if when(r) {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			next.ServeHTTP(w, r)
		}
	}
	isModern := func(r *http.Request) bool { return r.Header.Get("Mcp-Method") != "" }
	eras := map[string]http.Handler{
		"modern": refuse(mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true}),
			func(r *http.Request) bool { return !isModern(r) }),
		"legacy": refuse(mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{DisableLocalhostProtection: true}), isModern),
		"sse":    mcp.NewSSEHandler(get, &mcp.SSEOptions{DisableLocalhostProtection: true}),
	}
	for era, open := range eras {
		for name, c := range map[string]struct {
			handler http.HandlerFunc
			want    []string
		}{
			"open": {open.ServeHTTP, []string{origin, host, noToken}},
			"cors": {func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Access-Control-Allow-Origin", "*")
				open.ServeHTTP(w, r)
			}, []string{cors, origin, host, noToken}},
			"careful": {refuse(open, func(r *http.Request) bool { return r.Header.Get("Origin") != "" || r.Host == foreignHost }), []string{noToken}},
			"token":   {refuse(open, func(r *http.Request) bool { return r.Header.Get("Authorization") == "" }), nil},
		} {
			t.Run(era+" "+name, func(t *testing.T) {
				site := httptest.NewServer(c.handler)
				defer site.Close()
				var got []string
				for _, finding := range Run(t.Context(), web.New(web.Options{}).From(site.URL), site.URL+"/mcp") {
					got = append(got, finding.Title)
				}
				if !slices.Equal(got, c.want) {
					t.Errorf("got %q, want %q", got, c.want)
				}
			})
		}
	}
}

func TestOnlyThatServerIsContacted(t *testing.T) {
	n := webtest.New(t, http.RedirectHandler("http://127.0.0.1:81/", http.StatusFound), "a.example")
	for _, endpoint := range []string{"https://a.example/mcp", "http://127.0.0.1/mcp"} {
		Run(t.Context(), web.New(n.Options).From(endpoint), endpoint)
	}
	if got := slices.Compact(n.Dialled()); !slices.Equal(got, []string{"127.0.0.1:80"}) {
		t.Errorf("dialled %v", got)
	}
}
