package importer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"foyer/host/consent"
	"foyer/host/pin"
)

// programName is a command without its folder or Windows ending.
func programName(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// unwrap removes the workarounds that other apps need and Foyer does not.
func (s *settings) unwrap() {
	s.splitCommand()
	isCmdSyntax := func(arg string) bool { return strings.ContainsAny(arg, "&|") && !webAddress.MatchString(arg) }
	if programName(s.command) == "cmd" && len(s.args) > 1 && strings.EqualFold(s.args[0], "/c") && !slices.ContainsFunc(s.args, isCmdSyntax) {
		s.command, s.args = s.args[1], s.args[2:]
		s.splitCommand()
	}
	s.unwrapProxy()
}

// splitCommand handles a whole line given as the command. A path may have spaces.
func (s *settings) splitCommand() {
	first, _, hasSpace := strings.Cut(s.command, " ")
	if !hasSpace || len(s.args) > 0 || strings.ContainsAny(first, `/\<`) && !strings.Contains(s.command, " -") {
		return
	}
	if calls, err := parseCalls(s.command); err == nil && len(calls) == 1 && calls[0].dir == "" {
		s.command, s.args, s.env = calls[0].words[0], calls[0].words[1:], append(s.env, calls[0].env...)
	}
}

// unwrapProxy connects straight to the URL behind mcp-remote, unless it is given
// an option or variable that this would lose.
func (s *settings) unwrapProxy() {
	start := slices.IndexFunc(s.args, func(arg string) bool { return arg == "mcp-remote" || strings.HasPrefix(arg, "mcp-remote@") })
	if p, _ := pin.Of(consent.Launch{Command: s.command, Args: s.args}); p.Name != "mcp-remote" || start < 0 || s.envFile != "" {
		return
	}
	var remote settings
	var own []string
	for _, variable := range s.env {
		ref := consent.Reference(variable.name)
		if !slices.ContainsFunc(s.args, func(arg string) bool { return strings.Contains(arg, ref) }) {
			return
		}
		own = append(own, ref, variable.value)
	}
	expand := strings.NewReplacer(own...).Replace
	for rest := s.args[start+1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--header" && len(rest) > 1:
			rest = rest[1:]
			remote.headers = append(remote.headers, headerPair(expand(rest[0])))
		case arg == "--transport" && len(rest) > 1:
			rest = rest[1:]
		case slices.Contains([]string{"--allow-http", "--debug", "--silent", "mcp-remote"}, arg):
		case remote.url == "" && webAddress.MatchString(expand(arg)):
			remote.url = expand(arg)
		default:
			return
		}
	}
	if remote.url != "" {
		*s = remote
	}
}

func headerPair(line string) pair {
	name, value, _ := strings.Cut(line, ":")
	return pair{strings.TrimSpace(name), strings.TrimSpace(value)}
}

var (
	// Words that say how a server is run, not which one it is.
	generic   = regexp.MustCompile(`^(?:npx|npm|pnpm|bunx?|uvx?|node|deno|python[\d.]*|java|docker|podman|go|sudo|run|exec|dlx|tool|index|main|server|mcp|dist|build|src|bin|\.*|)$`)
	nameNoise = regexp.MustCompile(`^(?:mcp[-_]server[-_]|server[-_]|mcp[-_])|(?:[-_]mcp)?(?:[-_]server)?(?:\.\w+)?(?::[\w.-]+)?$`)
	// Compiling this one takes 2 MB, which a start that imports nothing is spared.
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\d][\pL\d_.-]{0,63}$`) })
)

// nameFor suggests a name for a server that came without one.
func nameFor(l consent.Launch) string {
	if !l.Local() {
		if u, err := url.Parse(variable.ReplaceAllString(l.URL, "0")); err == nil && plainName().MatchString(u.Hostname()) {
			return strings.TrimPrefix(u.Hostname(), "mcp.")
		}
		return "server"
	}
	candidates := []string{programName(l.Command)}
	if p, ok := pin.Of(l); ok {
		candidates = []string{p.Name}
	}
	for i, arg := range l.Args {
		isValue := i > 0 && slices.Contains([]string{"-e", "--env", "-v", "--mount", "--name", "-p", "--network"}, l.Args[i-1])
		if !strings.HasPrefix(arg, "-") && !isValue {
			candidates = append(candidates, arg)
		}
	}
	for _, candidate := range candidates {
		for _, part := range slices.Backward(strings.FieldsFunc(candidate, func(r rune) bool { return strings.ContainsRune(`/\@`, r) })) {
			if name := nameNoise.ReplaceAllString(part, ""); !generic.MatchString(name) && plainName().MatchString(name) {
				return name
			}
		}
	}
	return cmp.Or(plainName().FindString(programName(l.Command)), "server")
}
