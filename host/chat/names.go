package chat

import (
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"
)

// A tool's wire name is server__tool. It depends on those two names alone, so
// it holds still while other tools come and go. A part that providers would
// refuse is mended, and gains a hash of the original to keep it distinct.

const separator = "__"

var (
	plainServer = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9-]*(_[a-zA-Z0-9-]+)*$`)
	unwanted    = regexp.MustCompile(`[^a-zA-Z0-9-]+`)
	wellFormed  = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
)

func namePrefix(server string) string {
	if len(server) > maxPrefixBytes || !plainServer.MatchString(server) {
		server = mend(server, "server", maxPrefixBytes, 4)
		if !plainServer.MatchString(server) { // it starts with a digit
			server = "_" + server
		}
	}
	return server + separator
}

func wireName(prefix, tool string) string {
	room := maxNameBytes - len(prefix)
	if tool == "" || len(tool) > room || strings.ContainsFunc(tool, notInName) {
		tool = mend(tool, "tool", room, 8)
	}
	return prefix + tool
}

func notInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

func mend(name, fallback string, room, hashLength int) string {
	sum := sha256.Sum256([]byte(name))
	hash := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:10]))[:hashLength]
	readable := strings.Trim(head(unwanted.ReplaceAllString(name, "_"), room-hashLength-1), "_-")
	if readable == "" {
		readable = fallback
	}
	return readable + "_" + hash
}

// echoName is a name that the model made up, in a form that can be sent back to it.
func echoName(name string) string {
	if wellFormed.MatchString(name) {
		return name
	}
	return wireName("unknown"+separator, name)
}
