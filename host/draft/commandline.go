package draft

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"foyer/host/consent"
)

// The shell's own quoting would also wrap --flag=value, which needs none.
var plainArg = regexp.MustCompile(`^[\w@%+,./-][\w@%+=:,./-]*$`)

// CommandLine is the exact, uncut command, quoted as for a shell, with
// invisible characters spelled out. For a remote server it is the URL.
func CommandLine(l consent.Launch) string {
	if !l.Local() {
		return l.URL
	}
	words := []string{quote(l.Command)}
	for _, arg := range l.Args {
		if !plainArg.MatchString(arg) {
			arg = quote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil { // a NUL, which Validate refuses
		return strconv.Quote(word)
	}
	return quoted
}
