package web_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"foyer/host/web"
	"foyer/host/web/webtest"
)

// newNet has two public hosts and two private ones.
func newNet(t *testing.T) *webtest.Net {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Header, string(body))
	})
	mux.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
	})
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/full", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, web.MaxDocument)) })
	mux.HandleFunc("/over", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zip := gzip.NewWriter(w)
		_, _ = zip.Write(make([]byte, web.MaxDocument+1))
		zip.Close()
	})
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	n := webtest.New(t, mux, "a.example", "b.example", "wiki.corp.example", "login.corp.example")
	n.Point("wiki.corp.example", webtest.Private)
	n.Point("login.corp.example", webtest.Private)
	return n
}

func via(origin, to string) string { return origin + "/go?to=" + url.QueryEscape(to) }

func TestWhoMayReachWhat(t *testing.T) {
	const a, wiki, login = "https://a.example", "https://wiki.corp.example", "https://login.corp.example"
	for _, c := range []struct{ name, typed, target, refusal string }{
		{"public to public", "a.example", "https://b.example", ""},
		{"typed intranet", wiki, wiki, ""},
		{"intranet to intranet", wiki, login, ""},
		{"typed loopback", "http://localhost", "http://127.0.0.1", ""},
		{"typed http", "http://a.example", "http://a.example/mcp", ""},
		{"public to intranet", a, wiki, "private network"},
		{"public to loopback", a, "http://localhost", "private network"},
		{"public redirect to intranet", a, via(a, wiki), "private network"},
		{"intranet through public to intranet", wiki, via(wiki, via(a, login)), "private network"},
		{"nothing typed", "", wiki, "private network"},
		{"typed host unknown", "gone.example", wiki, "private network"},
		{"http not typed", a, "http://a.example", "unencrypted"},
		{"http typed for another host", "http://a.example", "http://b.example", "unencrypted"},
		{"redirect to http", a, via(a, "http://a.example"), "unencrypted"},
		{"another scheme", a, via(a, "ftp://a.example"), "https://"},
		{"redirect loop", a, a + "/loop", "loop"},
		{"largest document", a, a + "/full", ""},
		{"too large once unpacked", a, a + "/over", "4 MiB"},
		{"an event stream is not waited for", a, a + "/stream", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := web.New(newNet(t).Options).Get(t.Context(), c.typed, c.target, nil)
			if c.refusal == "" && err != nil || c.refusal != "" && (!errors.Is(err, web.ErrRefused) || !strings.Contains(err.Error(), c.refusal)) {
				t.Errorf("got %v, want refusal %q", err, c.refusal)
			}
		})
	}
}

func TestPrivateAddressesAreNeverDialled(t *testing.T) {
	n := newNet(t)
	client := web.New(n.Options)
	for _, ip := range []string{"127.0.0.2", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1",
		"::1", "::", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"} {
		n.Point("b.example", ip)
		if _, err := client.Get(t.Context(), "a.example", "https://b.example", nil); !errors.Is(err, web.ErrRefused) {
			t.Errorf("%s: got %v", ip, err)
		}
	}
	n.Point("b.example", webtest.Private, webtest.Public)
	if _, err := client.Get(t.Context(), "b.example", "https://b.example", nil); err != nil {
		t.Error(err)
	}
	if got := n.Dialled(); !slices.Equal(got, []string{webtest.Public + ":443"}) {
		t.Errorf("dialled %v", got)
	}
}

func TestRebindingAndPooledConnections(t *testing.T) {
	n := newNet(t)
	client := web.New(n.Options)
	for _, typed := range []string{"https://a.example", "https://wiki.corp.example"} {
		if _, err := client.Get(t.Context(), typed, typed, nil); err != nil {
			t.Fatal(err)
		}
	}
	n.Point("a.example", webtest.Private)
	if _, err := client.Get(t.Context(), "a.example", "https://wiki.corp.example", nil); !errors.Is(err, web.ErrRefused) {
		t.Errorf("reusing the intranet's connection: %v", err)
	}
	steered := web.SteeredBy(t.Context(), "https://a.example/card.json")
	if _, err := client.Get(steered, "wiki.corp.example", "https://wiki.corp.example", nil); !errors.Is(err, web.ErrRefused) {
		t.Errorf("steered by a public document: %v", err)
	}
	client.CloseIdle()
	if _, err := client.Get(t.Context(), "A.example.", "https://A.example./", nil); !errors.Is(err, web.ErrRefused) {
		t.Errorf("rebound name: %v", err)
	}
}

func TestProxyMayBePrivateButItsTargetMayNot(t *testing.T) {
	n := newNet(t)
	n.Options.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: webtest.Private + ":80"})
	client := web.New(n.Options)
	const typed = "http://known-only-to-the-proxy.example"
	if _, err := client.Get(t.Context(), typed, typed, nil); err != nil {
		t.Fatal(err)
	}
	for _, host := range []string{"wiki.corp.example", webtest.Private, "0xa.1", "167772161", "printer", "nas.local", "app.localhost"} {
		if _, err := client.Get(t.Context(), typed, "https://"+host, nil); !errors.Is(err, web.ErrRefused) {
			t.Errorf("%s: got %v", host, err)
		}
	}
	if got := n.Dialled(); !slices.Equal(got, []string{webtest.Private + ":80"}) {
		t.Errorf("dialled %v", got)
	}
}

type addsKey struct{ next http.RoundTripper }

func (a addsKey) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Key", "secret")
	return a.next.RoundTrip(r)
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	const a, b = "https://a.example", "https://b.example"
	client := &http.Client{Transport: addsKey{web.New(newNet(t).Options).From(a).Transport}}
	for _, c := range []struct {
		target, body string
		secrets      int
	}{
		{via(a, "/moved"), "secret", 3},
		{via(a, b) + "&key=secret", "", 0},
		{via(a, via(b, a)), "", 0},
		{via(a, b), "secret", -1},
	} {
		req, _ := http.NewRequest(http.MethodPost, c.target, strings.NewReader(c.body))
		req.Header.Set("Authorization", "secret")
		got := -1
		resp, err := client.Do(req)
		if err == nil {
			echo, _ := io.ReadAll(resp.Body)
			resp.Body.Close()
			got = strings.Count(string(echo), "secret")
		}
		if got != c.secrets {
			t.Errorf("%s: %d secrets arrived, want %d (%v)", c.target, got, c.secrets, err)
		}
	}
}

func TestErrorsAreInPlainWordsWithoutSecrets(t *testing.T) {
	n := newNet(t)
	n.Point("uncertified.example", webtest.Public)
	for address, want := range map[string]string{
		"gone.example/":        "was not found",
		"a.example:81/":        "cannot be reached",
		"a.example:80/":        "does not speak HTTPS",
		"uncertified.example/": "is not trusted",
		"a.example/slow":       "took too long",
		"a.example:port/":      "invalid port",
	} {
		options := n.Options
		if strings.HasSuffix(address, "slow") {
			options.DocumentTimeout = 20 * time.Millisecond
		}
		_, err := web.New(options).Get(t.Context(), "a.example", "https://secret:secret@"+address+"?key=secret", nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestInsecure(t *testing.T) {
	for address, want := range map[string]bool{
		"http://a.example": true, "http://localhost.a.example": true, "http://10.0.0.1": true,
		"https://a.example": false, "http://LOCALHOST:3000/mcp": false, "http://[::1]": false, "http://127.0.0.9": false,
	} {
		if web.Insecure(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
