package client

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"foyer/host/consent"
	"foyer/host/hosttest"
)

func TestConnectReadAndCall(t *testing.T) {
	each(t, func(t *testing.T, options hosttest.ServerOptions) {
		_, c := pair(t, options)
		if c.Route() != kinds[options] || c.Name() != "scripted" {
			t.Errorf("reached %q by %v", c.Name(), c.Route())
		}
		want := consent.Offer{Version: "1.0", Instructions: "Be kind", Capabilities: []string{"prompts", "tools"}, Tools: script.Tools, Prompts: script.Prompts}
		if diff := cmp.Diff(want, read(t, c)); diff != "" {
			t.Error(diff)
		}
		const arguments = `{"id":12345678901234567890123,"text":"<é>"}`
		result := call(t, c, echo, arguments)
		if result.Blocks[0].Text != arguments || (result.Version == "1.0") == options.Legacy {
			t.Errorf("got %+v", result)
		}
		messages, err := c.GetPrompt(t.Context(), "greet", map[string]string{"who": "you"})
		if err != nil || messages[0].Block.Text != `greet {"who":"you"}` {
			t.Errorf("got %v, %v", messages, err)
		}
		if c.Changed() || c.Err() != nil {
			t.Errorf("changed: %v, error: %v", c.Changed(), c.Err())
		}
		c.Close()
		await(t, c.Done())
	})
}
