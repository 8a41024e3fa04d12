package host_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"foyer/host"
)

// provider returns an address that reports the key of each request that it gets.
func provider(t *testing.T) (address string, keys chan string) {
	keys = make(chan string, 16)
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Authorization")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(s.Close)
	return s.URL + "/v1", keys
}

func TestASavedKeyGoesToItsOwnProviderOnly(t *testing.T) {
	f := newFixture(t)
	first, firstKeys := provider(t)
	second, secondKeys := provider(t)
	t.Setenv("OPENAI_BASE_URL", "")
	t.Setenv("FOYER_MODEL", "")
	t.Setenv("OPENAI_API_KEY", "for-openai")

	id, err := f.SaveProvider(f.ctx, host.Provider{Name: "first", BaseURL: first}, " saved\n")
	f.must(err)
	f.must(f.SetPreferences(f.ctx, host.Preferences{Model: host.ModelRef{Provider: id, Model: "m"}}))
	f.restart()
	if _, err := f.Ask(f.ctx, "hello"); err == nil || <-firstKeys != "Bearer saved" {
		t.Errorf("the saved key was not used: %v", err)
	}

	moved := host.Provider{ID: id, Name: "first", BaseURL: second}
	if _, err := f.FetchModels(f.ctx, moved, ""); err == nil || <-secondKeys != "" {
		t.Errorf("the key followed an edited address: %v", err)
	}
	_, err = f.SaveProvider(f.ctx, moved, "")
	f.must(err)
	if _, err := f.Ask(f.ctx, "hello"); err == nil || <-secondKeys != "" {
		t.Errorf("the key followed a saved address: %v", err)
	}

	t.Setenv("OPENAI_BASE_URL", first)
	if _, err := f.Ask(f.ctx, "hello"); err == nil || <-firstKeys != "Bearer for-openai" {
		t.Errorf("the environment's model was not used: %v", err)
	}
}
