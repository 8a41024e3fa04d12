package pin

import (
	"maps"
	"regexp"

	"foyer/host/consent"
)

// The settings that only choose a registry or a version. Others, such as NODE_OPTIONS
// or --python, can name a program to run.
var (
	harmlessVariable = regexp.MustCompile(`(?i)^(` +
		`npm_config_(registry|@.+:registry|tag|cache|cafile|strict.ssl|(no|https.)?proxy)|` +
		`uv_(index|index_url|default_index|extra_index_url|no_index|prerelease|exclude_newer|cache_dir|offline|native_tls|system_certs)|` +
		`(https?|all|no)_proxy|ssl_cert_(file|dir)|node_extra_ca_certs)$`)
	harmlessOption = regexp.MustCompile(`^(--registry|--@.+:registry|--tag|--(no|https-)?proxy|--cafile|--(no-)?strict-ssl|` +
		`--index|--default-index|-i|--index-url|--extra-index-url|--index-strategy|--prerelease|--pre|--resolution|--exclude-newer|` +
		`--no-index|--native-tls|--system-certs|--offline)(=|$)|^(-p|--python)=[\d.]+$`)
)

// harmless returns what a look-up may use of a launch that the user has not agreed to yet.
func harmless(l consent.Launch, p Package) (env map[string]string, options []string) {
	env = maps.Clone(l.Env)
	maps.DeleteFunc(env, func(name, _ string) bool { return !harmlessVariable.MatchString(name) })
	for _, option := range p.options {
		if harmlessOption.MatchString(option) && !secretReference.MatchString(option) {
			options = append(options, option)
		}
	}
	return env, options
}

var secretReference = regexp.MustCompile(`\$\{.+\}`)
