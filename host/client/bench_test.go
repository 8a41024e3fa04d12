package client

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"foyer/host/hosttest"
)

// BenchmarkRead compares a Read of 500 tools with the SDK's bare list calls.
func BenchmarkRead(b *testing.B) {
	tools := manyTools(500)
	server := hosttest.NewServer(b, legacyHTTP, tools)
	b.Run("foyer", func(b *testing.B) {
		c := dial(b, Config{Launch: server.Launch()})
		for b.Loop() {
			read(b, c)
		}
	})
	b.Run("sdk", func(b *testing.B) {
		sdk, err := mcp.NewClient(&mcp.Implementation{}, nil).Connect(b.Context(), &mcp.StreamableClientTransport{Endpoint: server.Launch().URL}, nil)
		if err != nil {
			b.Fatal(err)
		}
		defer sdk.Close()
		for b.Loop() {
			_, toolsErr := sdk.ListTools(b.Context(), nil)
			if _, err := sdk.ListPrompts(b.Context(), nil); err != nil || toolsErr != nil {
				b.Fatal(err, toolsErr)
			}
		}
	})
}
