package card

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"foyer/host/web"
)

type files = map[string]string

func TestDiscover(t *testing.T) {
	card := notes("1", endpoint)
	two := `{"servers": [` + notes("1", "/one") + "," + notes("1", "/two") + `]}`
	deep, wide := files{catalogAt: catalog("/0")}, []string{}
	for i := range maxDocuments {
		deep[fmt.Sprint("a.example/", i)] = catalog(fmt.Sprint("/", i+1))
		wide = append(wide, fmt.Sprint("/", i))
	}
	for _, c := range []struct {
		name, typed string
		files       files
		want        string // the endpoints, or part of the error after "!"
	}{
		{"no card", "a.example", files{}, ""},
		{"home page on every path", "a.example/docs", files{"*": "<!doctype html><p>Welcome"}, ""},
		{"JSON home page on every path", "a.example", files{"*": `{"name": "Shop", "url": "https://a.example"}`}, ""},
		{"any URL on the site", "https://A.example/pricing#top", files{cardAt: card}, endpoint},
		{"beside the endpoint", "a.example/v1/mcp/", files{"a.example/v1/mcp/server-card": card}, endpoint},
		{"endpoint left out", "a.example/v1", files{"a.example/v1/server-card": `{"$schema": "server-card.schema.json", "name": "a/b"}`}, "https://a.example/v1"},
		{"card URL", "a.example/cards/notes.json", files{"a.example/cards/notes.json": card}, endpoint},
		{"card URL of any form", "a.example/cards/notes", files{"a.example/cards/notes": card}, endpoint},
		{"pointer", "a.example", files{catalogAt: catalog("https://b.example/c"), "b.example/c": notes("1", "/mcp")}, "https://b.example/mcp"},
		{"merged", "a.example", files{cardAt: card, listAt: notes("1", "https://A.example:443/mcp/")}, endpoint},
		{"typed endpoint first", "a.example/two?key=1", files{listAt: two}, "https://a.example/two https://a.example/one"},
		{"one bad document among good", "a.example", files{cardAt: card, listAt: "{", catalogAt: catalog("https://gone.example")}, endpoint},
		{"intranet", "wiki.corp.example", files{"wiki.corp.example/.well-known/mcp.json": notes("1", "https://10.0.0.2/mcp")}, "https://10.0.0.2/mcp"},
		{"unreachable", "gone.example", files{}, "!was not found"},
		{"broken JSON", "a.example", files{cardAt: "{\n\"name\": }"}, "!Line 2"},
		{"comment", "a.example", files{cardAt: "// ours\n" + card}, "!Line 1"},
		{"too large", "a.example", files{cardAt: card + strings.Repeat(" ", web.MaxDocument)}, "!4 MiB"},
		{"too nested", "a.example", files{cardAt: strings.Repeat("[", 1<<20)}, "!not valid JSON"},
		{"loop", "a.example", files{catalogAt: catalog("/.well-known/mcp.json"), listAt: `{"card": "ai-catalog.json"}`}, "!loop"},
		{"endless chain", "a.example", deep, "!more pointers"},
		{"too many pointers", "a.example", files{catalogAt: catalog(wide...)}, "!more pointers"},
		{"pointer into the intranet", "a.example", files{catalogAt: catalog("https://wiki.corp.example/c"), "wiki.corp.example/c": card}, "!private network"},
		{"endpoint on this computer", "a.example", files{cardAt: notes("1", "http://localhost/mcp")}, "!private network"},
		{"intranet, public, intranet", "wiki.corp.example", files{
			"wiki.corp.example/.well-known/mcp.json": catalog("https://b.example/c"), "b.example/c": catalog("https://wiki.corp.example/c"), "wiki.corp.example/c": card,
		}, "!private network"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found, err := newSites(t, c.files).Discover(t.Context(), c.typed)
			var urls []string
			for _, f := range found {
				urls = append(urls, f.Card.Endpoints[0].URL)
			}
			if problem, ok := strings.CutPrefix(c.want, "!"); ok && !strings.Contains(fmt.Sprint(err), problem) || !ok && (err != nil || strings.Join(urls, " ") != c.want) {
				t.Errorf("got %v, %v; want %s", urls, err, c.want)
			}
		})
	}
}

func TestSlowHost(t *testing.T) {
	s := newSites(t, files{"*": "hang"})
	s.net.Options.DocumentTimeout = 20 * time.Millisecond
	s.Web = web.New(s.net.Options)
	if _, err := s.Discover(t.Context(), "a.example"); !strings.Contains(fmt.Sprint(err), "took too long") {
		t.Error(err)
	}
}

func TestPublicCardLosesThePrivateSitesReach(t *testing.T) {
	s := newSites(t, files{"wiki.corp.example/.well-known/mcp.json": catalog("https://b.example/c"), "b.example/c": notes("1", "https://wiki.corp.example/mcp")})
	found := s.one("wiki.corp.example")
	if _, err := web.New(s.net.Options).Get(t.Context(), found.From, found.Card.Endpoints[0].URL, nil); !strings.Contains(fmt.Sprint(err), "private network") {
		t.Error(err)
	}
}

func TestTypedSecretsGoNowhereElse(t *testing.T) {
	s := newSites(t, files{cardAt: notes("1", "/other")})
	for typed, wantSent := range map[string]int{"a.example/mcp": 0, "a.example/api": 0, cardAt: 1} {
		stored, _ := json.Marshal(s.one("https://secret:secret@" + typed + "?key=secret"))
		asked := s.asked()
		if all := strings.Join(asked, " "); strings.Count(all, "secret") != wantSent || strings.Contains(all, "Basic") || slices.Contains(asked, "a.example/mcp") {
			t.Errorf("%s: asked for %v", typed, asked)
		}
		if bytes.Contains(stored, []byte("secret")) {
			t.Errorf("stored %s", stored)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{notes("1", "https://mcp.a.example"), ""},
		{notes("1", "https://{tenant}.a.example"), ""},
		{notes("1", "https://a.example.b.example"), "The server is on another domain"},
		{notes("1", "https://аpple.a.example"), "The name may be a look-alike"},
		{notes("1", "http://a.example"), "The connection is not encrypted"},
		{notes("1", "{base}/mcp"), "The form decides where the server is"},
		{"-> https://xn--pple-43d.example/c", "The card comes from another domain; The name may be a look-alike"},
	} {
		s := newSites(t, files{cardAt: c.file, "xn--pple-43d.example/c": notes("1", "/mcp")})
		if got := titles(s.one("a.example").Card.Warnings); got != c.want {
			t.Errorf("%s: got %q", c.file, got)
		}
	}
}

func TestIcons(t *testing.T) {
	picture := func(width int) string {
		var b bytes.Buffer
		if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	inline := "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(picture(1)))
	s := newSites(t, files{
		"a.example/i": picture(1), "b.example/i": picture(1), "a.example/away": "-> https://b.example/i", "a.example/svg": "<svg/>",
		"a.example/wide": picture(maxIconPixels + 1), "a.example/heavy": picture(1) + strings.Repeat(" ", maxIconBytes),
	})
	for icons, want := range map[string]string{
		`{"src": "/i"}`: inline, `{"src": "` + inline + `"}`: inline, `{"src": "/svg"}, {"src": "/i", "mimeType": "image/png"}`: inline,
		`{"src": "/i", "mimeType": "image/jpeg"}`: "", `{"src": "https://b.example/i"}`: "", `{"src": "http://a.example/i"}`: "",
		`{"src": "/away"}`: "", `{"src": "/wide"}`: "", `{"src": "/heavy"}`: "", `{"src": "javascript:1"}`: "",
	} {
		s.put(cardAt, `{"endpoint": "/mcp", "icons": [`+icons+`]}`)
		if got := s.one("a.example").Card.Icon; got != want || slices.Contains(s.asked(), "b.example/i") {
			t.Errorf("%s: got %q, or another site was asked", icons, got)
		}
	}
}

func TestTooManyCards(t *testing.T) {
	site, lists := files{}, []string{}
	for i := range maxCards/maxCardsPerDocument + 1 {
		var servers []string
		for j := range maxCardsPerDocument {
			servers = append(servers, notes("1", fmt.Sprintf("/%d/%d", i, j)))
		}
		site[fmt.Sprint("a.example/", i)] = "[" + strings.Join(servers, ",") + "]"
		lists = append(lists, fmt.Sprint("/", i))
	}
	site[catalogAt] = catalog(lists...)
	if found, err := newSites(t, site).Discover(t.Context(), "a.example"); !strings.Contains(fmt.Sprint(err), "over 500 servers") {
		t.Errorf("got %d cards, %v", len(found), err)
	}
}
