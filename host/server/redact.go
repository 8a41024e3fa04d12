package server

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"foyer/host/consent"
)

// A redactor blanks out the secrets that a server was given, wherever it repeats
// them, so that they reach neither the database nor the model.
type redactor struct {
	mu       sync.Mutex
	names    map[string]string // by spelling
	replacer atomic.Pointer[strings.Replacer]
}

func newRedactor() *redactor { return &redactor{names: map[string]string{}} }

func (r *redactor) hide(name, value string) {
	if _, token, ok := strings.Cut(value, " "); ok && strings.EqualFold(name, "Authorization") {
		value = token
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, known := r.names[value]; known || len(value) < minSecret {
		return
	}
	for _, spelling := range []string{value, url.QueryEscape(value), inJSON(value, true), inJSON(value, false)} {
		r.names[spelling] = name
	}
	var pairs []string
	for _, spelling := range slices.SortedFunc(maps.Keys(r.names), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, spelling, "[secret "+r.names[spelling]+"]")
	}
	r.replacer.Store(strings.NewReplacer(pairs...))
}

func inJSON(value string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\"\n")[1:]
}

func (r *redactor) text(text string) string {
	if replacer := r.replacer.Load(); replacer != nil {
		return replacer.Replace(text)
	}
	return text
}

// offer redacts definitions, which also keeps a secret's new value from looking like a change.
func (r *redactor) offer(o consent.Offer) consent.Offer {
	if r.replacer.Load() == nil {
		return o
	}
	o.Instructions, o.Tools, o.Prompts = r.text(o.Instructions), slices.Clone(o.Tools), slices.Clone(o.Prompts)
	for i, tool := range o.Tools {
		o.Tools[i].Description, o.Tools[i].InputSchema = r.text(tool.Description), r.schema(tool.InputSchema)
	}
	for i, prompt := range o.Prompts {
		o.Prompts[i].Description = r.text(prompt.Description)
	}
	return o
}

func (r *redactor) schema(schema consent.Schema) consent.Schema {
	// A secret of digits may stand where a number does, and words there would not be JSON.
	if redacted := r.text(string(schema)); redacted != string(schema) && json.Valid([]byte(redacted)) {
		return consent.Schema(redacted)
	}
	return schema
}

// A tokenWatcher lies beneath the sign-in, and learns each token as it is sent.
type tokenWatcher struct {
	next     http.RoundTripper
	redactor *redactor
}

func (w tokenWatcher) RoundTrip(r *http.Request) (*http.Response, error) {
	w.redactor.hide("Authorization", r.Header.Get("Authorization"))
	return w.next.RoundTrip(r)
}
