package client

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"foyer/host/hosttest"
)

func TestAThousandConnectionsLeakNothing(t *testing.T) {
	// A local server costs two processes, so those get fewer of the cycles.
	cycles := map[hosttest.ServerOptions]int{modernHTTP: 250, legacyHTTP: 250, stateless: 150, oldSSE: 150, modernStdio: 100, legacyStdio: 100}
	servers := map[hosttest.ServerOptions]*hosttest.Server{}
	for options := range cycles {
		servers[options] = hosttest.NewServer(t, options, script)
	}
	transport := &http.Transport{}
	goroutines, descriptors := goleak.IgnoreCurrent(), count(t, "/proc/self/fd/*", "")

	for options, server := range servers {
		for range cycles[options] {
			c, err := connect(t.Context(), Config{Launch: server.Launch(), HTTP: &http.Client{Transport: transport}}, patient)
			if err != nil {
				t.Fatal(err)
			}
			call(t, c, echo, "")
			c.Close()
		}
	}

	if left := count(t, "/proc/[0-9]*/stat", fmt.Sprintf(" %d ", os.Getpid())); left != 0 {
		t.Errorf("%d child processes are left", left)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		transport.CloseIdleConnections()
		if goleak.Find(goroutines) == nil {
			break
		}
	}
	goleak.VerifyNone(t, goroutines)
	if now := count(t, "/proc/self/fd/*", ""); now > descriptors {
		t.Errorf("%d descriptors became %d", descriptors, now)
	}
}

// count counts files; if parent is set, the stat files of its children.
func count(t *testing.T, pattern, parent string) (n int) {
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	if parent == "" {
		return len(files)
	}
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		if _, rest, ok := strings.Cut(string(stat), ") "); ok && strings.HasPrefix(rest[1:], parent) {
			n++
		}
	}
	return n
}
