package consent

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Reference is how a launch refers to a value that it does not hold.
func Reference(name string) string { return "${" + name + "}" }

// Inline reports whether name stands in the arguments or the URL, and so is neither a variable nor a header.
func (l Launch) Inline(name string) bool {
	refers := func(text string) bool { return strings.Contains(text, Reference(name)) }
	return refers(l.URL) || slices.ContainsFunc(l.Args, refers)
}

// Expand puts secret values where the launch refers to them. It returns the
// rest, which are environment variables or headers. Neither result may be
// stored or shown.
func (l Launch) Expand(secrets map[string]string) (expanded Launch, rest map[string]string, err error) {
	rest = map[string]string{}
	var inArgs, inURL []string
	for _, name := range l.Secrets {
		value, ok := secrets[name]
		if !ok {
			return Launch{}, nil, fmt.Errorf("the secret %s has no value: edit the server and enter it again", name)
		}
		ref := Reference(name)
		if !l.Inline(name) {
			rest[name] = value
			continue
		}
		inArgs = append(inArgs, ref, value)
		inURL = append(inURL, ref, strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
	}

	expanded = l
	expanded.URL = strings.NewReplacer(inURL...).Replace(l.URL)
	// A new secret value never prompts, so it must not be able to move the server.
	if authority(expanded.URL) != authority(l.URL) {
		return Launch{}, nil, errors.New("a secret may stand in an address's path or query, but not in its host")
	}
	expanded.Args = nil
	for _, arg := range l.Args {
		expanded.Args = append(expanded.Args, strings.NewReplacer(inArgs...).Replace(arg))
	}
	return expanded, rest, nil
}

// authority is the URL up to its path. url.Parse would refuse a reference there.
func authority(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}
