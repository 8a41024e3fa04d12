//go:build conformance

// Package conformance runs the official MCP client suite against Foyer's host.
// The suite starts this test binary as its client.
package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"foyer/host/hosttest"
)

var (
	peers = filepath.Join(hosttest.Root(), "build", "peers")
	suite = filepath.Join(peers, "node_modules", "@modelcontextprotocol", "conformance")
)

func TestMain(m *testing.M) {
	if scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO"); scenario != "" {
		if err := drive(scenario, os.Args[len(os.Args)-1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func TestEveryRequiredScenarioPasses(t *testing.T) {
	for revision, count := range map[string]int{"2026-07-28": 32, "2025-11-25": 18} {
		t.Run(revision, func(t *testing.T) {
			scenarios := required(t, revision)
			if len(scenarios) != count {
				t.Fatalf("%d scenarios are required, want %d", len(scenarios), count)
			}
			results := runSuite(t, revision)
			for _, scenario := range scenarios {
				t.Run(scenario, func(t *testing.T) { judge(t, results, scenario) })
			}
		})
	}
}

// required reads the list under "client:" in a revision's requirements.
func required(t *testing.T, revision string) (scenarios []string) {
	text, err := os.ReadFile(filepath.Join(suite, "requirements", revision+".yaml"))
	if err != nil {
		t.Fatalf("%v: run make setup", err)
	}
	list := regexp.MustCompile(`(?ms)^client:$(.*?)^\w`).Find(text)
	for _, item := range regexp.MustCompile(`(?m)^  - (\S+)`).FindAllSubmatch(list, -1) {
		scenarios = append(scenarios, string(item[1]))
	}
	return scenarios
}

// runSuite returns the folder of results.
func runSuite(t *testing.T, revision string) string {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	results := t.TempDir()
	command := exec.CommandContext(t.Context(), filepath.Join(peers, "node_modules", "node", "bin", "node"),
		"-r", filepath.Join(peers, "loopback.cjs"), filepath.Join(suite, "dist", "index.js"),
		"client", "--command", `exec "$FOYER_CLIENT"`, "--requirements", revision, "--timeout", "180000", "--output-dir", results)
	command.Env = append(os.Environ(), "FOYER_CLIENT="+self, "TMPDIR="+t.TempDir())
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("the suite failed: %v\n%s", err, output[max(len(output)-4000, 0):])
	}
	return results
}

func judge(t *testing.T, results, scenario string) {
	folders, _ := filepath.Glob(filepath.Join(results, scenario+"-????-??-??T*"))
	if len(folders) != 1 {
		t.Fatalf("found %d results, want 1", len(folders))
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(folders[0], name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var checks []struct{ ID, Status, Description, ErrorMessage string }
	if err := json.Unmarshal(read("checks.json"), &checks); err != nil {
		t.Fatal(err)
	}

	passed := 0
	for _, check := range checks {
		switch {
		case check.Status == "FAILURE":
			t.Errorf("%s: %s %s", check.ID, check.Description, check.ErrorMessage)
		case check.Status == "WARNING":
			t.Logf("warning from %s: %s %s", check.ID, check.Description, check.ErrorMessage)
		case check.Status == "SUCCESS" && !strings.HasPrefix(check.ID, "wire-schema-"): // every scenario has those
			passed++
		}
	}
	if passed == 0 {
		t.Error("no check of the scenario's own succeeded")
	}
	switch complaint := read("stderr.txt"); {
	case len(complaint) > 0 && !endsInError[scenario]:
		t.Errorf("the client failed: %s", complaint)
	case len(complaint) == 0 && endsInError[scenario]:
		t.Error("the client finished, and should not have been able to")
	default:
		t.Logf("%d checks passed. %s", passed, complaint)
	}
}

// In these the server misbehaves. Some pass a client that fails for any reason,
// so the others are held to finishing without an error.
var endsInError = map[string]bool{
	"auth/iss-supported-missing":    true,
	"auth/iss-wrong-issuer":         true,
	"auth/iss-unexpected":           true,
	"auth/iss-normalized":           true,
	"auth/metadata-issuer-mismatch": true,
	"auth/resource-mismatch":        true,
	"auth/scope-retry-limit":        true,
	"json-schema-ref-no-deref":      true, // it lists a tool, and cannot call it
}
