// Package hosttest holds scriptable servers and a scriptable model, for tests.
package hosttest

import (
	"path/filepath"
	"runtime"
)

// Root returns the root of the checkout, under which `make setup` installs published servers.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}
