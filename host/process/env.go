package process

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
)

// inherited names all that a child gets of Foyer's own environment, besides PATH and LC_*.
var inherited = strings.Fields(`
	HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR TEMP TMP
	DISPLAY WAYLAND_DISPLAY XAUTHORITY
	XDG_RUNTIME_DIR XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME

	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY NODE_USE_ENV_PROXY
	SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
	NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA UV_NATIVE_TLS UV_SYSTEM_CERTS

	APPDATA LOCALAPPDATA USERPROFILE USERNAME USERDOMAIN HOMEDRIVE HOMEPATH
	SYSTEMDRIVE SYSTEMROOT WINDIR COMSPEC PATHEXT OS PROCESSOR_ARCHITECTURE
	PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432
`)

// environment is what a child runs with: what it inherits, then what its launch names.
func environment(path []string, named map[string]string) []string {
	// Node and uv use the OS's trust store, where a private CA lives, only when told to.
	env := map[string]string{"NODE_USE_SYSTEM_CA": "1", "UV_SYSTEM_CERTS": "1"}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		upper := strings.ToUpper(name)
		if slices.Contains(inherited, upper) || strings.HasPrefix(upper, "LC_") {
			env[envKey(name)] = value
		}
	}
	for name, value := range named {
		env[envKey(name)] = value
	}
	env["PATH"] = strings.Join(path, string(os.PathListSeparator))

	var entries []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}

// envKey is a variable's name as the OS compares it.
func envKey(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}
