//go:build !windows

package trust

import "runtime"

func machinePath() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/Foyer/policy.json"
	}
	return "/etc/foyer/policy.json"
}
